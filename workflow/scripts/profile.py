from truepath.tutorials.cache import read_table
from truepath.tutorials.likelihood import profile
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    fixes = read_table(snakemake.input.fixes)
    write_csv(profile(fixes, snakemake.params.fit, **snakemake.params.settings), snakemake.output.profile)
