from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import profile
from truepath.workflow import plain_errors

with plain_errors():
    fixes = read_table(snakemake.input.fixes)
    write_csv(profile(fixes, snakemake.params.fit, **snakemake.params.settings), snakemake.output.profile)
