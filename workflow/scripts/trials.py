"""Simulate and fit some of a plan's experiments."""

from pathlib import Path

from prefreg_job import job

from prefreg.reporting.csv_files import write_csv
from prefreg.simulation.trials import run_trials
from prefreg.study.schema import Study

with job(snakemake):
    params, wildcards = snakemake.params, snakemake.wildcards
    study = Study.model_validate(params.study_keys)
    replications = range(int(wildcards.first), int(wildcards.last) + 1)
    trials = run_trials(study, params.truth, params.term, int(wildcards.people), replications)
    write_csv(trials, Path(snakemake.output.rows), simulated=True)
