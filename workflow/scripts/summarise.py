from truepath.tutorials.cache import read_tables
from truepath.tutorials.summary import summarise
from truepath.writing.tables import write_csv

tables = {analysis: read_tables(files) for analysis, files in snakemake.params.tables.items()}
write_csv(summarise(tables, snakemake.params.printed), snakemake.output.summary)
