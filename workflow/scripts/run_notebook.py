from truepath.workflow import plain_errors
from truepath.workflow.notebooks import run_notebook

with plain_errors():
    run_notebook(snakemake.input.text, snakemake.params.parameters, **snakemake.output)
