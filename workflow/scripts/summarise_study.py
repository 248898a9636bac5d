import truepath.workflow.preamble
from truepath.outputs.formats import write_csv, write_csv_parts
from truepath.studies.tables import Replicates, summary, write_settings

write_csv_parts(Replicates(snakemake.params.cells), snakemake.output.replicates)
write_settings(snakemake.params.cells, snakemake.output.settings)
write_csv(summary(snakemake.params.cells), snakemake.output.summary)
