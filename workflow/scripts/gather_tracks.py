import truepath.workflow.preamble

import os
from pathlib import Path

from truepath.run.workers import ONE_THREAD

# Snakemake offers the job's threads to numpy too, which reads this as it loads.
os.environ.update(ONE_THREAD)

from truepath.workflow.stages import gather_stage

folder = Path(snakemake.output[0]).parent
print(gather_stage(Path(snakemake.input.plan), Path(snakemake.params.fits), folder, snakemake.threads))
