# snakemake --profile profiles/slurm. Account and partition are yours to set: docs/cluster.md.
executor: slurm
jobs: 100
# Rules ask for more memory and time at each attempt.
retries: 2
# Small rules run on the login node, which other people share.
local-cores: 2
# Seconds for a network file system to show a finished job's output.
latency-wait: 60
# Most fits take seconds, and the plugin would wait 40 before it looks.
slurm-init-seconds-before-status-checks: 10
