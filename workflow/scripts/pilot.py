from truepath.studies.pilot import fit_pilot
from truepath.workflow import plain_errors
from truepath.writing.tables import write_csv

with plain_errors():
    write_csv(fit_pilot(**snakemake.params.settings), snakemake.output.parameters)
