from pathlib import Path

from truepath.workflow.jobs import run_bundle

run_bundle(Path(snakemake.input.jobs), Path(snakemake.output.finished).parent)
