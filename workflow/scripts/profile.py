from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import profile

with plain_errors():
    fixes = read_table(snakemake.input.fixes)
    write_csv(profile(fixes, snakemake.params.fit, **snakemake.params.settings), snakemake.output.profile)
