from pathlib import Path

from truepath.workflow import plain_errors
from truepath.workflow.stages import fit_stage

with plain_errors():
    fit_stage(Path(snakemake.input.jobs), Path(snakemake.output.finished).parent, Path(snakemake.input.code))
