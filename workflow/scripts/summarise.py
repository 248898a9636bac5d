import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.tutorials.cache import read_tables
from truepath.studies.tutorials.summary import summarise

tables = {analysis: read_tables(files) for analysis, files in snakemake.params.tables.items()}
write_csv(summarise(tables, snakemake.params.printed), snakemake.output.summary)
