import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.posterior import sample

posterior = sample(read_table(snakemake.input.fixes), **snakemake.params.settings)
for name, table in posterior._asdict().items():
    write_csv(table, snakemake.output[name])
