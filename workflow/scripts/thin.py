from truepath.tutorials.cache import read_track
from truepath.tutorials.data import thin
from truepath.writing.tables import write_csv

fixes = thin(read_track(snakemake.input.fixes), **snakemake.params.settings)
write_csv(fixes.table(), snakemake.output.fixes)
