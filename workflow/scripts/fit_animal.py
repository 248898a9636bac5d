from pathlib import Path

from truepath.workflow.jobs import run_saved_job

run_saved_job(Path(snakemake.input.job), Path(snakemake.output.fit))
