"""Summarise a fit's draws."""

from pathlib import Path

from prefreg_job import job

from prefreg.inference.summary import summarise
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import read_fit
from prefreg.reporting.store import load_posterior

with job(snakemake):
    summary = Path(snakemake.output.summary)
    folder = summary.parent
    write_csv(summarise(load_posterior(folder)), summary, read_fit(folder).simulated)
