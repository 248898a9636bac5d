import truepath.workflow.preamble

from pathlib import Path

from truepath.workflow.stages import fit_stage

fit_stage(Path(snakemake.input.jobs), Path(snakemake.output.finished).parent, Path(snakemake.input.code))
