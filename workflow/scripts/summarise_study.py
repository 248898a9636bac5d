from truepath.studies.tables import summary, write_replicates, write_settings
from truepath.writing.tables import write_csv

write_replicates(snakemake.params.cells, snakemake.output.replicates)
write_settings(snakemake.params.cells, snakemake.output.settings)
write_csv(summary(snakemake.params.cells), snakemake.output.summary)
