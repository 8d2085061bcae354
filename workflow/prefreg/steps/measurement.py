"""Judge whether the measurement carries a study's result."""

from dataclasses import replace
from pathlib import Path

from prefreg.atomic import write_text
from prefreg.checks.assess import assess
from prefreg.model.choices import RawChoices
from prefreg.model.problem import Problem
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.records import write_record
from prefreg.reporting.store import load_posterior
from prefreg.study.sampling import Sampling


def run(
    problem: Path, choices: Path, people: Path, sampling: Sampling, assessment: Path, threads: int
) -> None:
    posterior = load_posterior(people.parent)
    if not posterior.diagnostics.attempts:  # it crashed, and these fits might crash alike
        write_text(assessment, "null\n")
        return
    by_person = read_csv(people, text=("id", "preference"))
    assessed = assess(
        Problem.model_validate_json(problem.read_bytes()),
        RawChoices.model_validate_json(choices.read_bytes()),
        replace(posterior, people=by_person),
        sampling,
        threads,
    )
    write_record(assessed, assessment)
