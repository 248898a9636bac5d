import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_stream, read_trajectory
from truepath.studies.tutorials.data import observe

truth, stream = read_trajectory(snakemake.input.truth), read_stream(snakemake.input.stream)
fixes = observe(truth, stream, **snakemake.params.settings)
write_csv(fixes.table(), snakemake.output.fixes)
