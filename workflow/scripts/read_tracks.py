import truepath.workflow.preamble

from pathlib import Path

from truepath.workflow.stages import read_stage

plan, jobs = Path(snakemake.output.plan), Path(snakemake.output.jobs)
print(read_stage(snakemake.params.settings, plan, jobs, Path(snakemake.params.fits)))
