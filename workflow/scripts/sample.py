from truepath.tutorials.cache import read_table
from truepath.tutorials.posterior import sample
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    posterior = sample(read_table(snakemake.input.fixes), **snakemake.params.settings)
    for name, table in posterior._asdict().items():
        write_csv(table, snakemake.output[name])
