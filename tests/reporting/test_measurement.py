import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm, t

import prefreg
from prefreg.checks.assess import assess, prior_sensitivity, refit_with_noise
from prefreg.checks.assessment import Assessment, Estimate, MeasureQuality, Resolution
from prefreg.checks.fineness import Shown, interval_moments
from prefreg.checks.judgement import extremes, fineness, headline, judge
from prefreg.checks.resolution import resolution
from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Posterior
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.study.load import study_from

PEOPLE = 400
CUTS = [-1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.67618, 0.970581, 1.368391]
LISTS = {name: {"task": "holt_laury", "column": name, "coding": "safe_count"} for name in "ab"}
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
    keys = {"formula": formula, "family": family, "preferences": {"r": task}}
    study = study_from(keys | {"sampling": {"ess": 200, "chains": 2}})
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


def test_a_fine_task_agrees_with_its_midpoints_and_its_reliability_is_unknown(fine):
    found = assess(*fine)
    assert found.well_measured is None
    assert headline(found) == "Fine intervals, unknown reliability"
    assert "reliability is unknown" in found.verdict and "do not carry" in found.verdict
    assert found.preferences[0].resolved_share > 0.99
    assert not found.prior_sensitive
    joint, midpoint, raw, left_out = found.comparisons
    shared = [each for each in joint.estimates if each.term != "mfx:r[sd]"]
    for full, short in zip(shared, midpoint.estimates, strict=True):
        assert short.mean == pytest.approx(full.mean, abs=0.3 * full.sd)
    assert raw.estimates[0].upper < 0
    assert [estimate.term for estimate in left_out.estimates] == ["mfx:female"]
    assert Assessment.model_validate_json(found.model_dump_json()) == found


def test_when_nobody_invests_the_intervals_are_too_coarse(investors):
    task = STAKE | {"rounding": "heaped_units", "reliability": 1}
    found = assess(*fitted(investors.assign(invested=0), task))
    assert found.well_measured is False
    assert "too coarse" in found.verdict
    assert found.preferences[0].open_share == 1
    assert found.preferences[0].resolved_share < 0.05
    assert "same choice" in found.comparisons[1].failure
    assert found.comparisons[3].estimates
    assert found.with_noise is None


@pytest.mark.parametrize("reliability", [1, 0.7])
def test_fineness_is_that_of_a_normal_cut_in_three_whatever_the_noise(reliability):
    rng, people, cut = np.random.default_rng(4), 1000, 0.5
    shown = rng.permutation(norm.ppf(np.arange(0.5, people) / people))
    cell, edges = np.searchsorted([-cut, cut], shown), np.array([np.nan, -cut, cut, np.nan])
    y = 0.5 * shown + rng.normal(size=people)
    data = pd.DataFrame({"y": y, "a": edges[cell], "b": edges[cell + 1]})
    task = {"task": "interval", "lower": "a", "upper": "b", "reliability": reliability}
    problem, _, posterior, _ = fitted(data, task, "y ~ r", "linear")
    found = resolution(problem, 0, posterior)
    assert found.open_share == np.mean(cell != 1)
    assert found.resolved_share == pytest.approx(2 * norm.pdf(cut) ** 2 / norm.sf(cut), abs=0.01)


@pytest.mark.parametrize("df", [np.inf, 3, 0.9])
def test_moments_within_an_interval_are_scipys(df):
    ends = np.array([[-0.3, 0.1], [4, 1000], [-1000, 0.5], [9, 9.001]])
    found = interval_moments(Shown(np.full(4, 0.2), 1.5, df), *ends.T, np.positive)
    population = t(df, 0.2, 1.5)
    for (lower, upper), chance, mean, variance in zip(ends, *found, strict=True):
        within = partial(population.expect, lb=lower, ub=upper, conditional=True)
        assert chance == pytest.approx(population.sf(lower) - population.sf(upper), rel=1e-3)
        assert mean == pytest.approx(within(), rel=1e-3)
        assert variance == pytest.approx(within(lambda x, m=mean: (x - m) ** 2), rel=1e-2)


def test_answers_at_the_bombs_ends_carry_the_effect_unless_they_may_be_careless():
    rng = np.random.default_rng(6)
    z = rng.normal(-0.25, 0.5, PEOPLE)
    boxes = np.where(np.arange(PEOPLE) < 12, [0, 100] * (PEOPLE // 2), np.round(100 * expit(z)))
    data = pd.DataFrame({"x": boxes, "y": z + 0.5 * rng.normal(size=PEOPLE)})
    found = {}
    for careless in (False, True):
        task = {"task": "bret", "column": "x", "dominated": "keep", "careless": careless}
        problem, _, posterior, _ = fitted(data, task, "y ~ log(1 - r)", "linear")
        found[careless] = resolution(problem, 0, posterior)
    assert extremes(found[False]).passed is False
    assert extremes(found[True]).passed and fineness(found[True]).passed
    shares = found[True].measures[0].careless
    assert shares["lowest"].lower < 6 / PEOPLE < shares["lowest"].upper


def two_lists(correlation, people=300):
    rng = np.random.default_rng(7)
    r, *noise = rng.normal(size=(3, people))
    shown = 0.4 + 0.4 * (np.sqrt(correlation) * r + np.sqrt(1 - correlation) * np.array(noise))
    counts = np.searchsorted(CUTS, shown).astype(float)
    return pd.DataFrame({"a": counts[0], "b": counts[1], "y": r + rng.normal(size=people)})


def test_two_lists_that_agree_are_well_measured_though_some_people_lack_the_first():
    data = two_lists(0.75)
    data.loc[:49, "a"] = np.nan
    found = assess(*fitted(data, {"measures": LISTS}, "y ~ r", "linear"))
    assert found.well_measured and found.with_noise is None
    (each,) = found.preferences
    assert each.agreement.lower < 0.75 < each.agreement.upper
    assert [measure.people for measure in each.measures] == [250, 300]
    assert [comparison.people for comparison in found.comparisons[:3]] == [300, 250, 250]


def test_columns_of_random_numbers_are_never_well_measured():
    rng = np.random.default_rng(8)
    low, high = np.sort(rng.normal(size=(2, 200)) * 0.01, axis=0) + rng.normal(size=200)
    data = pd.DataFrame({"a": low, "b": high, "y": rng.normal(size=200)})
    task = {"task": "interval", "lower": "a", "upper": "b"}
    problem, _, posterior, _ = fitted(data, task, "y ~ r", "linear")
    assert judge([resolution(problem, 0, posterior)], [])[0] is None


def test_measures_that_share_little_get_a_plain_statement():
    weak = Estimate.of("b", np.linspace(0.02, 0.25))
    measures = [MeasureQuality(name=name, people=9, open_share=0) for name in "ab"]
    figures = {"open_share": 0, "resolved_share": 1, "extreme_share": 0.3, "agreement": weak}
    passed, verdict = judge(
        [Resolution(preference="r", term="r", measures=measures, **figures)], []
    )
    assert passed is False and "share little" in verdict


def test_the_effects_at_a_reliability_of_six_tenths_stand_beside_those_as_recorded():
    rng, people = np.random.default_rng(9), 1500
    female = np.arange(people) % 2
    r = 0.3 + 0.2 * female + 0.3 * rng.normal(size=people)
    safe = np.searchsorted(CUTS, r + 0.3 * np.sqrt(1 / 0.6 - 1) * rng.normal(size=people))
    data = pd.DataFrame({"a": safe, "female": female, "y": r + 0.3 * rng.normal(size=people)})
    keys = {"formula": "y ~ r + female", "family": "linear", "explain_gap": "female"}
    keys |= {"preferences": {"r": LISTS["a"]}, "sampling": {"ess": 200, "chains": 2}}
    result = prefreg.fit(keys, data, cores=1)
    recorded = result.effects.set_index("term")["mean"]
    noisy = {each.term: each for each in result.with_noise.estimates}
    # With all of the gap due to r, noise leaves it 0.6 of its effect and gives gender the rest.
    assert recorded["mfx:r"] == pytest.approx(0.6, abs=0.08)
    assert noisy["mfx:r"].mean == pytest.approx(1, abs=0.12)
    assert recorded["gap:female|explained"] / recorded["gap:female"] < 0.75
    assert noisy["gap:female|share"].median == pytest.approx(1, abs=0.25)
    shown = repr(result)
    assert "with r as this task records it" in shown
    assert f"{noisy['mfx:r'].mean:.3f}" in shown.partition("At 0.6")[2]


def test_an_outcome_that_follows_the_task_too_closely_is_not_refitted_with_noise():
    rng = np.random.default_rng(10)
    r = rng.normal(size=300)
    data = pd.DataFrame({"a": r - 0.01, "b": r + 0.01, "y": r + 0.5 * rng.normal(size=300)})
    task = {"task": "interval", "lower": "a", "upper": "b"}
    problem, _, posterior, sampling = fitted(data, task, "y ~ r", "linear")
    found = refit_with_noise(problem, posterior, sampling)
    explained = int(re.search(r"explain up to (\d+)%", found.failure)[1]) / 100
    assert 0 < explained - data["a"].corr(data["y"]) ** 2 < 0.06


def test_sensitivity_tells_a_tight_prior_from_a_weak_one(fine):
    problem, _, posterior, _ = fine
    draws = np.random.default_rng(5).normal(size=(2, 4, 1000))
    # Both posteriors are standard normal: one is all prior, the other has a prior 10 times as wide.
    exact = replace(
        posterior,
        effects={"mfx:r": draws[0], "mfx:r[sd]": draws[0], "mfx:female": draws[1]},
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
    assert found.with_noise.failure == "R-hat is 2."
