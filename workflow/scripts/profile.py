import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import profile

fixes = read_table(snakemake.input.fixes)
write_csv(profile(fixes, snakemake.params.fit, **snakemake.params.settings), snakemake.output.profile)
