"""Whole fits: the two methods against each other, and both against known answers."""

import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import psutil
import pytest
from scipy import stats

from prefreg.chapter.catalogue import STUDIES
from prefreg.chapter.cleaning import clean
from prefreg.chapter.stand_in import write_stand_in
from prefreg.data.selection import build_sample
from prefreg.errors import AccidentError
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.model.problem import Prior
from prefreg.study.load import load_study
from prefreg.study.sampling import Sampling

ESS = 500


def fit(problem, by_person=False, parallel=2, **keys):
    posterior = fit_problem(problem, Sampling(**{"ess": ESS} | keys), parallel, by_person)
    assert posterior.diagnostics.failure is None
    return posterior


def assert_same(first, second):
    """Means and quartiles within 4.5 Monte Carlo errors."""
    assert first.draws.keys() == second.draws.keys()
    for name, draws in first.draws.items():
        other = second.draws[name]
        if not name.endswith("|share"):  # a ratio, which has no mean
            assert abs(draws.mean() - other.mean()) <= 4.5 * draws.std() * np.sqrt(2 / ESS), name
        for level in (0.25, 0.75):
            share = np.mean(other <= np.quantile(draws, level))
            assert abs(share - level) <= 4.5 * np.sqrt(2 * 0.25 * 0.75 / ESS), name


BOTH_WAYS = {
    "Student-t": {"family": "ordered_probit", "people": 120, "df_prior": Prior(scale=5)},
    "two preferences and a random effect": {
        "people": 40,
        "rounds": 5,
        "effect_sd": 1,
        "preferences": [{}, {"scale": "log", "jacobian": False, "edges": [0, 0.5, 1, 2, 4, 30]}],
    },
    "a short panel": {"family": "ordered_logit", "people": 50, "rounds": 3, "effect_sd": 1},
    "ten participants": {"family": "linear", "people": 10},
}


@pytest.mark.parametrize("case", BOTH_WAYS)
def test_integrating_and_sampling_give_one_posterior(simulated, case):
    problem = simulated(**BOTH_WAYS[case])
    integrated = fit(problem, by_person=True)
    sampled = fit(problem, by_person=True, method="sampled")
    assert sampled.diagnostics.method == "sampled"
    assert_same(integrated, sampled)
    # Medians, since an open interval of a Student-t population may have no mean.
    gap = (integrated.people["q50"] - sampled.people["q50"]).abs()
    assert (gap < 0.35 * (sampled.people["q97.5"] - sampled.people["q2.5"]) / 4).all()
    pointwise = [p.log_likelihood.mean(axis=(0, 1)) for p in (integrated, sampled)]
    assert pointwise[0] == pytest.approx(pointwise[1], abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in STUDIES if "published" not in name])
def test_each_corrected_study_is_the_same_by_both_methods(tmp_path, name):
    study = load_study(STUDIES[name])
    data_set = study.data_files()[0].stem
    write_stand_in(data_set, tmp_path / "raw", size=50 if data_set == "cooperation" else 200)
    data = clean(data_set, tmp_path / "raw").data
    if data_set == "cooperation":  # sampling cannot cross the funnel that an unbounded delta makes
        data = data[data["n_patient"] > 0]
    problem = build_problem(study, build_sample(study, data))
    assert_same(fit(problem, method="integrated"), fit(problem, method="sampled"))


def test_a_large_sample_recovers_the_truth_and_its_effects(simulated):
    posterior = fit(simulated("probit", people=20_000, slope=0.8))
    rng = np.random.default_rng(1)
    female, x = rng.integers(0, 2, 10**6), rng.integers(-1, 2, 10**6)
    rest = 0.4 * x + 0.8 * rng.normal(0.3 + 0.3 * female, 0.7)
    truth = {"r": 0.8, "female": -0.5, "x": 0.4, "Intercept": 0}
    truth |= {"mean(r)": 0.3, "mean(r):female": 0.3, "sd(r)": 0.7}
    truth["mfx:r"] = 0.8 * stats.norm.pdf(rest - 0.5 * female).mean()
    truth["mfx:female"] = (stats.norm.cdf(rest - 0.5) - stats.norm.cdf(rest)).mean()
    for name, value in truth.items():
        assert abs(posterior.draws[name].mean() - value) < 4 * posterior.draws[name].std(), name


def test_a_linear_model_without_preferences_is_least_squares(simulated):
    problem = simulated("linear", people=400, preferences=[], prior_scale=100)
    posterior = fit(problem, by_person=True)
    x, y = problem.regression.x, problem.outcome.lower
    estimate, squares = np.linalg.lstsq(x, y)[:2]
    errors = np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * squares / (len(y) - 3))
    draws = np.array(list(posterior.coefficients.values()))
    assert np.all(np.abs(draws.mean(axis=(1, 2)) - estimate) < 4.5 * errors / np.sqrt(ESS))
    assert draws.std(axis=(1, 2)) == pytest.approx(errors, rel=0.15)
    assert posterior.effects["mfx:female"] == pytest.approx(posterior.coefficients["female"])
    chain, kept = 2, 5
    draw = posterior.likelihood_draws[kept]
    sigma = posterior.parameters["sigma"][chain, draw]
    expected = stats.norm.logpdf(y, x @ draws[:, chain, draw], sigma)
    assert posterior.log_likelihood[chain, kept] == pytest.approx(expected, abs=1e-4)


def test_without_the_outcome_a_person_has_the_populations_truncated_normal(simulated):
    problem = simulated(people=3000)
    posterior = fit(problem.without_outcome(), by_person=True)
    (r,), mean = problem.preferences, {k: v.mean() for k, v in posterior.parameters.items()}
    centre, sd = mean["mean(r)"] + mean["mean(r):female"] * r.mean.x[:, 1], mean["sd(r)"]
    (task,) = r.measures
    ends = [(end[task.answer] - centre) / sd for end in (task.lower, task.upper)]
    expected = stats.truncnorm(*ends, centre, sd)
    people = posterior.people
    assert people["mean"].to_numpy() == pytest.approx(expected.mean(), abs=0.005)
    assert people["sd"].to_numpy() == pytest.approx(expected.std(), abs=0.005)
    for level in (2.5, 50, 97.5):
        assert people[f"q{level}"].to_numpy() == pytest.approx(expected.ppf(level / 100), abs=0.02)


def test_with_no_information_three_preferences_have_the_lkj_prior(simulated):
    blind = {"edges": [-np.inf, np.inf]}
    problem = simulated(people=2, preferences=[blind] * 3, lkj_shape=3).without_outcome()
    posterior = fit(problem, ess=1500)
    for pair in ("r,d", "r,q", "d,q"):
        # Each correlation of LKJ(3) in three dimensions is Beta(3.5, 3.5) on (-1, 1).
        assert posterior.parameters[f"cor({pair})"].std() == pytest.approx(8**-0.5, rel=0.08)


def test_everyone_making_the_same_choice_gives_the_reweighted_prior(simulated):
    problem = simulated(people=30, preferences=[{"edges": [-5, 5], "sd": 0.1}]).without_outcome()
    posterior = fit(problem)
    rng = np.random.default_rng(2)
    mean, shift = rng.normal(size=(2, 400_000))
    sd = np.abs(rng.standard_t(3, len(mean)))
    inside = [stats.norm.cdf(5, m, sd) - stats.norm.cdf(-5, m, sd) for m in (mean, mean + shift)]
    expected = np.average(sd, weights=(inside[0] * inside[1]) ** 15)
    draws = posterior.parameters["sd(r)"]
    assert abs(draws.mean() - expected) < 4.5 * draws.std() / np.sqrt(ESS)


def test_perfect_separation_is_bounded_by_the_prior(simulated):
    problem = simulated(people=60, preferences=[])
    y = problem.regression.x[:, 0]
    outcome = problem.outcome.model_copy(update={"lower": y, "upper": y})
    draws = fit(problem.model_copy(update={"outcome": outcome})).coefficients["female"]
    prior = np.random.default_rng(3).normal(0, 2, (3, 600_000))
    log_weight = sum(
        stats.logistic.logcdf((2 * outcome - 1) * (row @ prior)) * count
        for (*row, outcome), count in zip(
            *np.unique(np.c_[problem.regression.x, y], axis=0, return_counts=True), strict=True
        )
        for row in [np.array(row)]
    )
    expected = np.average(prior[0], weights=np.exp(log_weight))
    assert abs(draws.mean() - expected) < 4.5 * draws.std() / np.sqrt(ESS / 2)


def test_an_empty_category_changes_little_else(simulated):
    problem = simulated("ordered_logit", people=300)
    moved = problem.outcome.lower + (problem.outcome.lower >= 2)
    gap = {"lower": moved, "upper": moved, "levels": list("01x23"), "scores": [0, 1, 1.5, 2, 3]}
    outcome = problem.outcome.model_copy(update=gap)
    with_gap, plain = fit(problem.model_copy(update={"outcome": outcome})), fit(problem)
    assert np.mean(with_gap.draws["cut[3]"] - with_gap.draws["cut[2]"]) < 0.05
    assert abs(with_gap.draws["r"].mean() - plain.draws["r"].mean()) < 0.3 * plain.draws["r"].std()
    total = sum(draws for name, draws in with_gap.effects.items() if name.startswith("mfx:r|"))
    assert total == pytest.approx(0, abs=1e-9)


def test_the_units_of_a_covariate_change_nothing_else(simulated):
    plain, millions = fit(simulated(people=200)), fit(simulated(people=200, unit=1e6))
    millions.coefficients["x"] *= 1e6
    assert_same(plain, millions)


def test_the_number_of_cores_changes_no_digit(simulated):
    one, two = (fit(simulated(people=50), parallel=cores) for cores in (1, 2))
    for name, draws in one.draws.items():
        np.testing.assert_array_equal(draws, two.draws[name])


def test_a_spent_budget_is_retried_and_then_fails_with_advice(simulated):
    posterior = fit_problem(simulated(people=50), Sampling(max_draws=200))
    assert posterior.diagnostics.attempts > 1
    assert posterior.diagnostics.draws <= 200
    assert "bulk ESS" in posterior.diagnostics.failure
    assert "max_draws" in posterior.diagnostics.failure
    assert not posterior.draws


@pytest.mark.slow
def test_an_outlier_beyond_the_nodes_gets_the_sampled_answer(simulated):
    problem = simulated("linear", people=200, slope=8, prior_scale=20)
    (r,), y = problem.preferences, problem.outcome.lower.copy()
    outlier = np.flatnonzero(np.isinf(r.measures[0].upper[r.measures[0].answer]))[0]
    y[outlier] = 120  # which only an r some twenty population sds out explains
    outcome = problem.outcome.model_copy(update={"lower": y, "upper": y})
    problem = problem.model_copy(update={"outcome": outcome})
    assert_same(fit(problem), fit(problem, method="sampled", seed=1))


@pytest.mark.parametrize("stage", ["method=optimize", "log_prob", "method=sample"])
def test_a_killed_process_is_an_accident_and_not_a_retry(simulated, stage):
    with ThreadPoolExecutor() as pool:
        fitting = pool.submit(fit, simulated(people=2000, rounds=3, effect_sd=1), parallel=1)
        while not fitting.done():
            for child in psutil.Process().children():
                with suppress(psutil.Error):
                    if stage in child.cmdline():
                        child.kill()
    with pytest.raises(AccidentError, match="killed"):
        fitting.result()


@pytest.mark.parametrize("kilobytes", [8, 100, 200])
def test_a_full_temporary_folder_is_an_accident(simulated, tmp_path, monkeypatch, kilobytes):
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    try:
        with pytest.raises(AccidentError, match="TMPDIR"):
            fit(simulated(people=400), ess=2000)
    finally:
        subprocess.run(["umount", tmp_path], check=True)


@pytest.mark.parametrize(("family", "effect_sd"), [("linear", 20), ("probit", 4)])
def test_a_dominant_random_effect_is_fitted_within_a_small_budget(simulated, family, effect_sd):
    problem = simulated(family, people=60, rounds=8, effect_sd=effect_sd)
    person = problem.groupings[0].model_copy(update={"sd_priors": [Prior(scale=effect_sd)]})
    problem = problem.model_copy(update={"groupings": [person]})
    posterior = fit(problem, max_draws=6000)
    for name, value in {"sd(person)": effect_sd, "x": 0.4}.items():
        assert abs(posterior.draws[name].mean() - value) < 4 * posterior.draws[name].std(), name
