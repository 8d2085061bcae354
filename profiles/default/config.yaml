# Snakemake reads this by itself, also beside another --profile.
keep-going: true # one failed fit leaves the others to finish
rerun-incomplete: true
scheduler: greedy

# The results folder has its own receipts and its own lock: see docs/workflow.md.
rerun-triggers: mtime
nolock: true
