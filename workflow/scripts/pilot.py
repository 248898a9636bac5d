import truepath.workflow.plain_errors
from truepath.outputs.formats import write_csv
from truepath.studies.pilot import fit_pilot

write_csv(fit_pilot(**snakemake.params.settings), snakemake.output.parameters)
