"""Simulate and fit some of a plan's experiments."""

from pathlib import Path

from prefreg.reporting.csv_files import write_csv
from prefreg.simulation.trials import run_trials
from prefreg.study.schema import Study


def run(
    study_keys: Study,
    truth: dict[str, float],
    term: str,
    people: int,
    first: int,
    last: int,
    rows: Path,
) -> None:
    trials = run_trials(study_keys, truth, term, people, range(first, last + 1))
    write_csv(trials, rows, simulated=True)
