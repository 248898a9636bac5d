import truepath.workflow.preamble

import pandas as pd

from truepath.outputs.figures.style import save_figure
from truepath.studies.figures import plot

save_figure(plot(pd.read_csv(snakemake.input.summary), **snakemake.params.settings), *snakemake.output)
