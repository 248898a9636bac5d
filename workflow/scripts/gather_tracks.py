from pathlib import Path

from truepath.workflow import plain_errors
from truepath.workflow.stages import gather_stage

with plain_errors():
    folder = Path(snakemake.output[0]).parent
    print(gather_stage(Path(snakemake.input.plan), Path(snakemake.params.fits), folder))
