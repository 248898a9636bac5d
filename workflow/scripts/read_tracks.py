from pathlib import Path

from truepath.workflow import plain_errors
from truepath.workflow.stages import read_stage

with plain_errors():
    print(read_stage(snakemake.params.settings, Path(snakemake.output.plan), Path(snakemake.output.jobs)))
