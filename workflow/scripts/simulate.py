from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.tutorials.cache import write_stream
from truepath.studies.tutorials.data import simulate

with plain_errors():
    truth, stream = simulate(**snakemake.params.settings)
    write_csv(truth.table(), snakemake.output.truth)
    write_stream(stream, snakemake.output.stream)
