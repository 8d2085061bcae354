# Override any key with `--config key=value`. Paths are relative to the working directory.

results_dir: results

# The authors' raw files, all of which must be there. Empty means data/raw, with a simulated
# stand-in for each study that is absent.
raw_dir:

# Study files of your own, to fit instead of the chapter's.
studies: []

# A plan file to run instead: see docs/planning.md.
plan:

# Simulated data sets for each calibration study (200 by default), or for each of a plan's candidates.
replications:

# Set one of these to replace its value under `sampling` in every study.
ess:
seed:
chains:
max_draws:
