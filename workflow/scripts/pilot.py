import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.studies.pilot import fit_pilot

write_csv(fit_pilot(**snakemake.params.settings), snakemake.output.parameters)
