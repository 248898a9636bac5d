import truepath.workflow.plain_errors
from truepath.workflow.notebooks import run_notebook

run_notebook(snakemake.input.text, snakemake.params.parameters, **snakemake.output)
