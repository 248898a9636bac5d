import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import smooth

fixes, fitted = read_table(snakemake.input.fixes), read_table(snakemake.input.fit)
smoothed = smooth(fixes, snakemake.params.fit, fitted, **snakemake.params.settings)
write_csv(smoothed, snakemake.output.smoothed)
