"""`prefreg.fit`, against a maximum-likelihood fit and against the same data in files."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

import prefreg

PEOPLE = 300
STUDY = {
    "title": "<b>Pay</b>",
    "formula": "pay ~ r + female",
    "family": "linear",
    "id": "id",
    "preferences": {"r": {"task": "interval", "lower": "low", "upper": "high"}},
    "sampling": {"ess": 400},
}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(3)
    r, female = rng.normal(0.4, 0.5, PEOPLE), rng.integers(0, 2, PEOPLE)
    low = np.floor(r * 50) / 50
    pay = 1 + 2 * r - female + rng.normal(0, 1, PEOPLE)
    pay[0] = np.nan
    ids = [f"{number:04d}" for number in range(PEOPLE)]
    return pd.DataFrame({"id": ids, "low": low, "high": low + 0.02, "female": female, "pay": pay})


@pytest.fixture(scope="module")
def result(frame):
    return prefreg.fit(STUDY, data=frame)


def test_with_narrow_intervals_the_estimates_are_those_of_least_squares(frame, result):
    used = frame.dropna()
    x = np.column_stack([np.ones(len(used)), used["low"] + 0.01, used["female"]])
    expected, squares, *_ = np.linalg.lstsq(x, used["pay"])
    errors = np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * squares / (len(used) - 3))
    found = result.coefficients.set_index("term").loc[["Intercept", "r", "female"]]
    assert (np.abs(found["mean"] - expected) < 0.25 * errors).all()
    np.testing.assert_allclose(found["sd"], errors, rtol=0.15)


def test_the_tables_and_the_draws_agree(frame, result):
    draws = result.datatree.posterior["effect"].sel(effect_term="mfx:r")
    assert draws.dims == ("chain", "draw")
    assert result.effects.set_index("term").at["mfx:r", "mean"] == pytest.approx(
        float(draws.mean())
    )
    people = result.people.merge(frame, on="id")
    assert len(people) == result.intervals["people"].sum() == PEOPLE - 1
    assert people["mean"].between(people["low"], people["high"]).all()
    assert result.flow["dropped"].sum() == 1
    assert "sigma" in set(result.priors["parameter"]) & set(result.parameters["term"])


def test_a_study_file_and_a_data_file_give_the_same_numbers(frame, result, tmp_path):
    frame.to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(STUDY | {"data": "d.csv"}))
    from_files = prefreg.fit(tmp_path / "s.yaml", cores=1)
    pd.testing.assert_frame_equal(from_files.summary, result.summary)


def test_it_prints_as_text_and_as_html(result):
    slope = f"{result.coefficients.set_index('term').at['r', 'mean']:.3f}"
    assert slope in repr(result)
    page = result._repr_html_()
    assert f"{slope}</td>" in page
    assert "&lt;b&gt;Pay" in page
    assert "<b>" not in page


def test_a_failed_fit_raises_with_its_diagnostics(frame):
    sampling = {"ess": 5000, "max_draws": 200, "method": "integrated"}
    with pytest.raises(prefreg.FitError, match="max_draws") as caught:
        prefreg.fit(STUDY | {"sampling": sampling}, frame)
    assert caught.value.diagnostics.min_ess_bulk < 5000


def test_bad_input_is_named(frame):
    with pytest.raises(prefreg.InputError, match="Did you mean 'female'"):
        prefreg.fit(STUDY | {"formula": "pay ~ r + femle"}, frame)
    with pytest.raises(prefreg.InputError, match="first argument"):
        prefreg.fit(frame, STUDY)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, prefreg; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
