from truepath.tutorials.cache import read_table
from truepath.tutorials.likelihood import fit
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    write_csv(fit(read_table(snakemake.input.fixes), snakemake.params.fit), snakemake.output.fit)
