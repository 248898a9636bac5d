from truepath.tutorials.cache import write_stream
from truepath.tutorials.data import simulate
from truepath.writing.tables import write_csv

truth, stream = simulate(**snakemake.params.settings)
write_csv(truth.table(), snakemake.output.truth)
write_stream(stream, snakemake.output.stream)
