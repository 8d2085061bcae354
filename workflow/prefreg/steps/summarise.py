"""Summarise a fit's draws."""

from pathlib import Path

from prefreg.inference.summary import summarise
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import read_fit
from prefreg.reporting.store import load_posterior

PRELOAD = ("arviz_stats.base",)


def run(summary: Path) -> None:
    folder = summary.parent
    write_csv(summarise(load_posterior(folder)), summary, read_fit(folder).simulated)
