from truepath.studies.tables import Replicates, summary, write_settings
from truepath.writing.tables import write_csv, write_csv_parts

write_csv_parts(Replicates(snakemake.params.cells), snakemake.output.replicates)
write_settings(snakemake.params.cells, snakemake.output.settings)
write_csv(summary(snakemake.params.cells), snakemake.output.summary)
