# What slurm.sh runs, once locally and once on the cluster.
study: metrics
studies:
  metrics:
    seeds: 40
    batch: 20
    observe: {tau: [2, 6]}
tracks:
  files: [../example.csv]
  step: 6h
  draws: 2
  ranges: true
  trips: true
  encounters: 20km
  by: all
