from truepath.tutorials.cache import write_stream
from truepath.tutorials.data import simulate
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    truth, stream = simulate(**snakemake.params.settings)
    write_csv(truth.table(), snakemake.output.truth)
    write_stream(stream, snakemake.output.stream)
