# Snakemake reads this on every run. Anything given on the command line wins.
cores: all

# A killed run resumes by itself. Snakemake's lock file would outlive it, so common.smk takes a lock that cannot.
rerun-incomplete: true
nolock: true
