import truepath.workflow.preamble
from truepath.workflow.notebooks import run_notebook

run_notebook(snakemake.input.text, snakemake.params.parameters, **snakemake.output)
