import truepath.workflow.plain_errors
from truepath.outputs.formats import write_csv
from truepath.simulation.example import example_fixes

write_csv(example_fixes(), snakemake.output.fixes)
