import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import write_stream
from truepath.studies.tutorials.data import simulate

truth, stream = simulate(**snakemake.params.settings)
write_csv(truth.table(), snakemake.output.truth)
write_stream(stream, snakemake.output.stream)
