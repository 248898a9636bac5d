from pathlib import Path

from truepath.batch.stages import gather_stage
from truepath.workflow import plain_errors

with plain_errors():
    print(
        gather_stage(
            Path(snakemake.input.plan), Path(snakemake.params.fits), Path(snakemake.output[0]).parent
        )
    )
