from pathlib import Path

# Named here so that a change to the drawing reruns this, and refits nothing.
import truepath.batch.report
import truepath.figures.checks  # noqa: F401
from truepath.workflow import plain_errors
from truepath.workflow.stages import gather_stage

with plain_errors():
    folder = Path(snakemake.output[0]).parent
    print(gather_stage(Path(snakemake.input.plan), Path(snakemake.params.fits), folder))
