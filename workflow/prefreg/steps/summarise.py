"""Summarise a fit's draws."""

from pathlib import Path

from prefreg.results.csv_files import write_csv
from prefreg.results.records import read_fit
from prefreg.results.store import load_posterior
from prefreg.results.summary import summarise

PRELOAD = ("arviz_stats.base",)


def run(summary: Path) -> None:
    folder = summary.parent
    write_csv(summarise(load_posterior(folder)), summary, read_fit(folder).simulated)
