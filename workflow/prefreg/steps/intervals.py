"""Build a study's sample, its intervals and the problem that the model fits."""

import json
from pathlib import Path
from typing import Any

from prefreg.atomic import write_text
from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.model.prior_table import prior_table
from prefreg.pipeline.studies import located_study
from prefreg.reporting.csv_files import write_csv


def run(study_keys: dict[str, Any], data: list[Path], simulated: bool, flow: Path) -> None:
    folder = flow.parent
    study = located_study(study_keys, data)
    sample = build_sample(study)
    problem = build_problem(study, sample)
    write_csv(interval_table(sample), folder / "intervals.csv", simulated)
    write_csv(sample.flow, flow, simulated)
    write_csv(prior_table(problem), folder / "priors.csv", simulated)
    write_text(folder / "notes.json", json.dumps(sample.notes))
    write_text(folder / "choices.json", raw_choices(study, sample).model_dump_json())
    write_text(folder / "problem.json", problem.model_dump_json())
