import truepath.workflow.preamble
from truepath.outputs.formats import write_csv
from truepath.simulation.projects import fixes_of

write_csv(fixes_of(snakemake.wildcards.kind), snakemake.output.fixes)
