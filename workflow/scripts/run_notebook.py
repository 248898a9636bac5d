from truepath.run.workflow import plain_errors
from truepath.run.workflow.notebooks import run_notebook

with plain_errors():
    run_notebook(snakemake.input.text, snakemake.params.parameters, **snakemake.output)
