from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from prefreg.checks.assess import assess, prior_sensitivity
from prefreg.checks.assessment import Assessment
from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Posterior
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.study.load import study_from

PEOPLE = 400
STAKE = {
    "task": "gneezy_potters",
    "column": "invested",
    "endowment": 100,
    "multiple": 3,
    "win_chance": 0.5,
    "careless": False,
    "population": {"scale": "log"},
}


def fitted(data, task, formula="y ~ r + female", family="logit"):
    study = study_from(
        {"formula": formula, "family": family, "preferences": {"r": task}, "sampling": {"ess": 400}}
    )
    sample = build_sample(study, data)
    problem = build_problem(study, sample)
    return problem, raw_choices(study, sample), fit_problem(problem, study.sampling), study.sampling


@pytest.fixture(scope="module")
def investors():
    rng = np.random.default_rng(3)
    r, female = rng.lognormal(-0.3, 0.4, PEOPLE), rng.integers(0, 2, PEOPLE)
    ratio = 2 ** (1 / r)  # of wealth after a win to wealth after a loss, at the best stake
    invested = np.round(100 * (ratio - 1) / (ratio + 2))
    y = 1.5 - 2 * r + 0.5 * female + rng.logistic(size=PEOPLE) > 0
    return pd.DataFrame({"y": y, "female": female, "invested": invested})


@pytest.fixture(scope="module")
def fine(investors):
    return fitted(investors, STAKE)


def test_a_fine_task_is_well_measured_and_agrees_with_its_midpoints(fine):
    found = assess(*fine)
    assert found.well_measured
    assert "r is well measured" in found.verdict
    assert found.preferences[0].resolved_share > 0.99
    assert not found.prior_sensitive
    joint, midpoint, raw, left_out = found.comparisons
    for full, short in zip(joint.estimates, midpoint.estimates, strict=True):
        assert short.mean == pytest.approx(full.mean, abs=0.3 * full.sd)
    assert raw.estimates[0].upper < 0
    assert [estimate.term for estimate in left_out.estimates] == ["mfx:female"]
    assert Assessment.model_validate_json(found.model_dump_json()) == found


def test_when_nobody_invests_it_is_not(investors):
    found = assess(
        *fitted(
            investors.assign(invested=0), STAKE | {"rounding": "heaped_units"}, "y ~ r + female"
        )
    )
    assert found.well_measured is False
    assert "not well measured" in found.verdict
    assert found.preferences[0].open_share == 1
    assert found.preferences[0].resolved_share < 0.05
    assert "same choice" in found.comparisons[1].failure
    assert found.comparisons[3].estimates


def test_shares_and_movement_match_a_normal_cut_in_three():
    rng, people, cut = np.random.default_rng(4), 3000, 0.5
    r = rng.normal(size=people)
    cell, edges = np.searchsorted([-cut, cut], r), np.array([np.nan, -cut, cut, np.nan])
    data = pd.DataFrame({"y": r + rng.normal(size=people), "a": edges[cell], "b": edges[cell + 1]})
    task = {"task": "interval", "lower": "a", "upper": "b"}
    found = assess(*fitted(data, task, "y ~ r", "linear"))
    resolved = 2 * norm.pdf(cut) ** 2 / norm.sf(cut)
    assert found.preferences[0].open_share == np.mean(cell != 1)
    assert found.preferences[0].resolved_share == pytest.approx(resolved, abs=0.02)
    # A linear update of what the task leaves unknown, by an outcome with noise of variance 1
    moved = (1 - resolved) / np.sqrt(2 - resolved)
    assert found.preferences[0].moved_rms == pytest.approx(moved, abs=0.03)
    assert "no raw choice" in found.comparisons[2].failure


def test_sensitivity_tells_a_tight_prior_from_a_weak_one(fine):
    problem, _, posterior, _ = fine
    draws = np.random.default_rng(5).normal(size=(2, 4, 1000))
    # Both posteriors are standard normal: one is all prior, the other has a prior 10 times as wide.
    exact = replace(
        posterior,
        effects={"mfx:r": draws[0], "mfx:female": draws[1]},
        log_prior=norm.logpdf(draws[0]) + norm.logpdf(draws[1], scale=10),
    )
    found = prior_sensitivity(problem, exact)
    assert found["mfx:female"] < 0.05 < found["mfx:r"]


def test_failed_fits_are_reported(fine, monkeypatch):
    problem, choices, posterior, sampling = fine
    failed = Posterior(posterior.diagnostics.model_copy(update={"failure": "R-hat is 2."}))
    assert assess(problem, choices, failed, sampling).well_measured is None

    monkeypatch.setattr("prefreg.checks.assess.fit_problem", lambda *_, **__: failed)
    found = assess(*fine)
    assert found.well_measured is None
    assert [each.failure for each in found.comparisons] == [None, *["R-hat is 2."] * 3]
