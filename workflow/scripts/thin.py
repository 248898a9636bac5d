from truepath.tutorials.cache import read_trajectory
from truepath.tutorials.data import thin
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    fixes = thin(read_trajectory(snakemake.input.fixes), **snakemake.params.settings)
    write_csv(fixes.table(), snakemake.output.fixes)
