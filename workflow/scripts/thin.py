from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.tutorials.cache import read_trajectory
from truepath.studies.tutorials.data import thin

with plain_errors():
    fixes = thin(read_trajectory(snakemake.input.fixes), **snakemake.params.settings)
    write_csv(fixes.table(), snakemake.output.fixes)
