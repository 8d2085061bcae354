# Snakemake reads this by itself, also beside another --profile.
keep-going: true
rerun-incomplete: true
scheduler: greedy

# The results folder has its own stamps and its own lock: see docs/workflow.md.
rerun-triggers: mtime
nolock: true
