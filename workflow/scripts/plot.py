import truepath.workflow.preamble
from truepath.outputs.figures.style import save_figure
from truepath.studies.tutorials.cache import read_tables
from truepath.studies.tutorials.figures import FIGURES

draw = FIGURES[snakemake.wildcards.figure]
save_figure(draw(**read_tables(snakemake.input), **snakemake.params.settings), *snakemake.output)
