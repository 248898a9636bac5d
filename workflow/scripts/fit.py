import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_table
from truepath.studies.tutorials.likelihood import fit

write_csv(fit(read_table(snakemake.input.fixes), snakemake.params.fit), snakemake.output.fit)
