from truepath.simulation.example import example_fixes
from truepath.writing.tables import write_csv

write_csv(example_fixes(), snakemake.output.fixes)
