"""Summarise each fit's draws."""

from pathlib import Path

from prefreg_job import job

from prefreg.inference.summary import summarise
from prefreg.jobs.attempts import attempt, require
from prefreg.reporting.contrasts import with_contrasts
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import read_fit
from prefreg.reporting.store import load_posterior

with job(snakemake, despite_failures=True):
    for summary, stated in zip(
        map(Path, snakemake.output), snakemake.params.contrasts, strict=True
    ):
        with attempt([summary]):
            folder = summary.parent
            require([folder / "fit.json"])
            posterior = with_contrasts(load_posterior(folder), stated)
            write_csv(summarise(posterior), summary, read_fit(folder).simulated)
