import truepath.workflow.preamble

from pathlib import Path

from truepath.workflow.stages import gather_stage

folder = Path(snakemake.output[0]).parent
print(gather_stage(Path(snakemake.input.plan), Path(snakemake.params.fits), folder, snakemake.threads))
