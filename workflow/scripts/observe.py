from truepath.tutorials.cache import read_stream, read_track
from truepath.tutorials.data import observe
from truepath.writing.tables import write_csv

fixes = observe(
    read_track(snakemake.input.truth), read_stream(snakemake.input.stream), **snakemake.params.settings
)
write_csv(fixes.table(), snakemake.output.fixes)
