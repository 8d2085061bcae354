"""A study file and its fit as format 1 stored them. Never regenerate these files."""

from pathlib import Path

import pandas as pd
import pytest

from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.problem import Problem
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.report.page import write_report
from prefreg.study.load import load_study

STORED = Path(__file__).with_name("format_1")


def test_the_study_file_still_means_the_same_model():
    study = load_study(STORED / "study.yaml")
    now = build_problem(study, build_sample(study))
    then = Problem.model_validate_json((STORED / "fit/problem.json").read_text())
    assert now.regression.terms == then.regression.terms
    assert now.preferences[0].lower == pytest.approx(then.preferences[0].lower)
    scales = [[prior.scale for prior in problem.regression.priors] for problem in (now, then)]
    assert scales[0] == pytest.approx(scales[1])


def test_the_fit_still_opens_whole(tmp_path):
    fit = load_fit(STORED / "fit")
    summary = pd.read_csv(STORED / "fit/summary.csv")
    assert fit.estimates["term"].tolist() == summary["term"].tolist()
    assert fit.estimates["mean"].to_numpy() == pytest.approx(summary["mean"].to_numpy())
    write_report(tmp_path / "report.html", [fit.folder])
    assert "1.508" in (tmp_path / "report.html").read_text()
