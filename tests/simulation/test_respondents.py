"""Simulated answers have the noise, errors and carelessness that the truth states."""

import numpy as np
import pytest
from scipy.special import expit

from prefreg.simulation.experiment import simulate
from prefreg.simulation.respondents import true_reliabilities
from prefreg.study.load import study_from

TRUTH = {"r": 1, "sigma": 1, "mean(r)": 0.3, "sd(r)": 0.4}
BOUNDS = {"task": "interval", "lower": "low", "upper": "high"}


def simulated(preference, truth, people=8000):
    study = study_from({"formula": "y ~ r", "family": "linear", "preferences": {"r": preference}})
    experiment = simulate(study, TRUTH | truth, people, np.random.default_rng(0))
    return study, experiment.data, experiment.preferences["r"]


def test_a_stated_reliability_is_the_share_of_the_variance_that_is_the_preference():
    _, data, r = simulated(BOUNDS | {"reliability": 0.6}, {"sd(r)": 20})
    assert np.corrcoef(data["low"], r)[0, 1] ** 2 == pytest.approx(0.6, abs=0.02)


def test_each_measure_has_its_own_line_and_noise_on_its_own_scale():
    measures = {
        "list": {"task": "holt_laury", "column": "safe", "coding": "safe_count"},
        "item": {"task": "survey", "column": "willing"},
        "bomb": {"task": "bret", "column": "boxes"},
    }
    truth = {"shift(r,item)": 50, "loading(r,item)": -30, "noise(r,item)": 16}
    truth |= {"loading(r,bomb)": -1, "noise(r,bomb)": 0.3}
    study, data, r = simulated({"measures": measures}, truth, 3000)
    reliabilities = true_reliabilities(study, TRUTH | truth)
    assert reliabilities == pytest.approx(
        {"reliability(r,item)": 0.36, "reliability(r,bomb)": 0.64}
    )
    # The best number of boxes has odds of 1 - r.
    log_odds = np.log(data["boxes"] / (100 - data["boxes"]))
    for shown, line, noise in [(data["willing"], [-30, 50], 16), (log_odds, [-1, 0], 0.3)]:
        assert np.polyfit(r, shown, 1) == pytest.approx(line, abs=noise / 6)
        assert np.std(shown - np.polyval(line, r)) == pytest.approx(noise, rel=0.05)
    assert data["safe"].iloc[np.argsort(r)].is_monotonic_increasing


def test_careless_stakes_ignore_the_preference():
    stake = {"task": "gneezy_potters", "column": "x", "endowment": 2, "step": 0.5}
    shares = {"careless(r):lowest": 0.1, "careless(r):highest": 0.2, "careless(r):random": 0.25}
    truth = {"mean(r)": 0.5, "sd(r)": 0.001, **shares}  # everyone else stakes half
    _, data, _ = simulated(stake | {"multiple": 3, "win_chance": 0.5}, truth)
    found = data["x"].value_counts(normalize=True).to_dict()
    assert found == pytest.approx({0: 0.15, 0.5: 0.05, 1: 0.5, 1.5: 0.05, 2: 0.25}, abs=0.015)


def test_errors_in_a_list_are_logistic_and_independent_and_some_people_toss_a_coin():
    rows = {"chances": [0.5, 0.6, 0.7, 1], "columns": list("abcd")}
    listed = {"task": "holt_laury", "codes": {"safe": 1, "risky": 0}, **rows}
    truth = {"sd(r)": 0.001, "error_scale(r)": 0.2, "careless(r):random": 0.2}
    _, data, _ = simulated(listed, truth)
    safe = expit((0.3 - np.array([0.146363, 0.411456, 0.676180, np.inf])) / 0.2)
    assert data[list("abcd")].mean().to_numpy() == pytest.approx(0.8 * safe + 0.1, abs=0.015)
    both = 0.8 * safe[0] * safe[1] + 0.2 / 4
    assert (data["a"] * data["b"]).mean() == pytest.approx(both, abs=0.015)
