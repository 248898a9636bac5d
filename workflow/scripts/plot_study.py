import pandas as pd

from truepath.outputs.figures.style import save_figure
from truepath.studies.figures import plot
from truepath.workflow import plain_errors

with plain_errors():
    save_figure(plot(pd.read_csv(snakemake.input.summary), **snakemake.params.settings), *snakemake.output)
