from pathlib import Path

from truepath.batch.cache import run_saved_job

run_saved_job(Path(snakemake.input.job), Path(snakemake.output.fit))
