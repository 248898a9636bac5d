import truepath.workflow.preamble
from truepath.studies.pilot import with_pilot
from truepath.studies.replicate import batch, write_batch

settings = with_pilot(snakemake.params.settings, *snakemake.input.pilot)
seeds = range(int(snakemake.wildcards.first), int(snakemake.wildcards.last) + 1)
write_batch(batch(settings, seeds), snakemake.output.rows)
