"""A study file and its fit as format 1 stored them. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.estimand import Estimand
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.migrations import upgraded
from prefreg.reporting.records import read_problem
from prefreg.reporting.report.page import write_report
from prefreg.study.load import load_study

STORED = Path(__file__).with_name("format_1")


def test_the_study_file_still_means_the_same_model():
    study = load_study(STORED / "study.yaml")
    now = build_problem(study, build_sample(study))
    then = read_problem(STORED / "fit")
    assert now.regression.terms == then.regression.terms
    assert now.preferences[0].measures[0].lower == pytest.approx(
        then.preferences[0].measures[0].lower
    )
    scales = [[prior.scale for prior in problem.regression.priors] for problem in (now, then)]
    assert scales[0] == pytest.approx(scales[1])


def test_the_fit_still_opens_whole(tmp_path):
    fit = load_fit(STORED / "fit")
    summary = pd.read_csv(STORED / "fit/summary.csv")
    assert fit.estimates["term"].tolist() == summary["term"].tolist()
    assert fit.estimates["mean"].to_numpy() == pytest.approx(summary["mean"].to_numpy())
    assert fit.posterior.estimands == {"mfx:r": Estimand(variable="r")}
    write_report(tmp_path / "report.html", [fit.folder])
    assert "1.508" in (tmp_path / "report.html").read_text()


def test_a_log_populations_rows_open_with_their_scale_named(tmp_path):
    folder = shutil.copytree(STORED / "fit", tmp_path / "fit")
    problem = json.loads((folder / "problem.json").read_text())
    problem["preferences"][0]["scale"] = "log1m"
    (folder / "problem.json").write_text(json.dumps(problem))
    expected = ["Intercept", "r", "sigma", "mean(log(1 - r))", "sd(log(1 - r))"]
    assert load_fit(folder).estimates["term"].tolist()[:5] == expected
    for name in ("summary.csv", "priors.csv"):
        assert upgraded(folder, name, pd.read_csv(folder / name)).iloc[:5, 0].tolist() == expected


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("mfx:I(a|b)", {"variable": "I(a|b)"}),
        ("mfx:arm[T.a|b]", {"variable": "arm", "level": "a|b"}),
        ("mfx:r|female=1", {"variable": "r", "by": "female", "group": "1"}),
        ("mfx:r|y=low", {"variable": "r", "outcome": "y", "category": "low"}),
        ("gap:female", {"variable": "female", "gap": "whole"}),
        ("gap:female|share", {"variable": "female", "gap": "share"}),
    ],
)
def test_an_effects_name_becomes_its_record(tmp_path, name, fields):
    study = {"formula": "y ~ r", "study": {"effects_by": "female"}}
    (tmp_path / "study.json").write_text(json.dumps(study))
    (tmp_path / "fit.json").write_text('{"format_version": 1}')
    problem = json.loads((STORED / "fit/problem.json").read_text())
    problem["effects"][0]["name"] = name
    assert upgraded(tmp_path, "problem.json", problem)["effects"][0]["estimand"] == fields
    assert Estimand(**fields).name == name
