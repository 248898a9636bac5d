import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_trajectory
from truepath.studies.tutorials.data import thin

fixes = thin(read_trajectory(snakemake.input.fixes), **snakemake.params.settings)
write_csv(fixes.table(), snakemake.output.fixes)
