from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.posterior import sample

with plain_errors():
    posterior = sample(read_table(snakemake.input.fixes), **snakemake.params.settings)
    for name, table in posterior._asdict().items():
        write_csv(table, snakemake.output[name])
