from pathlib import Path

from truepath.batch.stages import read_stage
from truepath.workflow import plain_errors

with plain_errors():
    print(read_stage(snakemake.params.settings, Path(snakemake.output.plan), Path(snakemake.output.jobs)))
