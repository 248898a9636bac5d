from truepath.outputs.formats import write_csv
from truepath.studies.pilot import fit_pilot
from truepath.workflow import plain_errors

with plain_errors():
    write_csv(fit_pilot(**snakemake.params.settings), snakemake.output.parameters)
