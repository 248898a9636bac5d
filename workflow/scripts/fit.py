from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import fit

with plain_errors():
    write_csv(fit(read_table(snakemake.input.fixes), snakemake.params.fit), snakemake.output.fit)
