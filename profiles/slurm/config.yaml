# For a SLURM cluster: `snakemake studies --workflow-profile slurm`, with truepath's `slurm` extra installed.
# The heavy rules state their own threads, memory and run time, and ask for more on each retry.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60 # seconds for a shared file system to show a finished job's files

default-resources:
  mem_mb: 2000
  runtime: 30 # minutes
  # Your cluster may also need these. Or give them as `--default-resources slurm_partition=short ...`.
  # slurm_account: my_project
  # slurm_partition: short

# As in the default profile, which this one replaces.
rerun-incomplete: true
nolock: true
