from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_trajectory
from truepath.studies.tutorials.data import thin
from truepath.workflow import plain_errors

with plain_errors():
    fixes = thin(read_trajectory(snakemake.input.fixes), **snakemake.params.settings)
    write_csv(fixes.table(), snakemake.output.fixes)
