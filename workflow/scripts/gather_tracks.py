from pathlib import Path

import truepath.report.run  # noqa: F401 (so that a change to the report reruns this, and refits nothing)
from truepath.batch.stages import gather_stage
from truepath.workflow import plain_errors

with plain_errors():
    print(
        gather_stage(
            Path(snakemake.input.plan), Path(snakemake.params.fits), Path(snakemake.output[0]).parent
        )
    )
