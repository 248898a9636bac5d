from truepath.outputs.writing.tables import write_csv
from truepath.run.workflow import plain_errors
from truepath.studies.pilot import fit_pilot

with plain_errors():
    write_csv(fit_pilot(**snakemake.params.settings), snakemake.output.parameters)
