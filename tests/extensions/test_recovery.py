"""Each extension recovers a known truth where the simpler treatment does not.

With -s, these print the figures in docs/tasks.md.
"""

import numpy as np
import pytest
from scipy.special import expit

import prefreg
from prefreg.simulation.experiment import simulate
from prefreg.study.load import load_study
from prefreg.study.scale_names import with_scales

MISTAKES = """
formula: y ~ r
family: linear
preferences:
  r:
    task: holt_laury
    columns: [q1, q2, q3, q4, q5, q6, q7, q8, q9, q10]
    codes: {safe: A, risky: B}
    inconsistent: mistakes
"""
ATTRITION = """
formula: y ~ r
family: linear
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count, missing: keep}
"""
MOVING_BOUNDS = """
formula: y ~ r + log(delta)
family: logit
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count, wealth: 1}
  delta:
    task: time_list
    column: patient
    coding: later_count
    sooner: 18
    later: [18.5, 19, 20, 22, 25, 30]
    risk: r
    wealth: 1
"""
CHANCE = 3.5  # posterior sds, which one of these 20 estimates would exceed once in 100 trials
LINEAR = {"Intercept": 0.0, "r": 1.0, "sigma": 0.4, "mean(r)": 0.5, "sd(r)": 0.45}


class Trial:
    """A study file and simulated data, fitted as written or with another treatment."""

    def __init__(self, folder, study, truth, people):
        self.folder, self.rng = folder, np.random.default_rng(1)
        (folder / "base.yaml").write_text(study + "data: data.csv\nsampling: {ess: 200, chains: 2}")
        loaded = load_study(folder / "base.yaml")
        self.data = simulate(loaded, truth, people, self.rng).data
        self.truth = with_scales(truth, loaded.preferences)

    def fit(self, preferences="{}"):
        """Each parameter's mean and sd, and `z`: its distance from the truth in posterior sds."""
        self.data.to_csv(self.folder / "data.csv", index=False)
        (self.folder / "study.yaml").write_text(f"based_on: base.yaml\npreferences: {preferences}")
        result = prefreg.fit(self.folder / "study.yaml", cores=1)
        table = result.summary.set_index("term").loc[list(self.truth), ["mean", "sd"]]
        table["truth"] = self.truth
        table["z"] = (table["mean"] - table["truth"]) / table["sd"]
        print(f"\n{preferences}: {result.diagnostics.people} people\n{table.round(3)}")
        return table, result.diagnostics.people


@pytest.fixture
def trial(tmp_path):
    return lambda *arguments, people: Trial(tmp_path, *arguments, people)


def test_mistakes_recover_what_counting_and_dropping_attenuate(trial):
    errors = {"error_scale(r)": 0.15, "careless(r):random": 0.15}
    study = trial(MISTAKES, LINEAR | errors, people=600)
    modelled, kept = study.fit()
    study.truth = LINEAR
    counted, _ = study.fit("{r: {inconsistent: count, dominated: keep}}")
    dropped, left = study.fit("{r: {inconsistent: drop, dominated: drop}}")

    assert kept == 600 and left < 0.85 * kept  # nearly all who answer at random switch back
    assert modelled["z"].abs().max() < CHANCE
    assert counted["z"]["r"] < -3 and counted["z"]["sigma"] > 3
    assert counted["mean"]["r"] < dropped["mean"]["r"] < modelled["mean"]["r"]


def test_keeping_people_with_no_answer_removes_the_bias_of_dropping_them(trial):
    study = trial(ATTRITION, LINEAR, people=1000)
    leaves = study.rng.random(1000) < expit(4 * (study.data["y"] - 0.8))
    study.data.loc[leaves, "safe"] = np.nan
    kept, everyone = study.fit()
    dropped, left = study.fit("{r: {missing: drop}}")

    assert (everyone, left) == (1000, 1000 - leaves.sum())
    assert kept["z"].abs().max() < CHANCE
    assert dropped["z"]["r"] < -3 and dropped["z"]["mean(r)"] < -3


def test_moving_bounds_recover_the_discount_rate_that_fixed_ones_overstate(trial):
    truth = {"Intercept": 2.5, "r": 0.0, "log(delta)": 1.0, "cor(r,delta)": 0.0}
    truth |= {"mean(r)": 0.5, "sd(r)": 0.4, "mean(delta)": -2.5, "sd(delta)": 0.7}
    study = trial(MOVING_BOUNDS, truth, people=1000)
    moving, _ = study.fit()
    fixed, _ = study.fit("{delta: {risk: null, wealth: null}}")

    assert moving["z"].abs().max() < CHANCE
    assert fixed["z"]["mean(log(delta))"] > 3 and fixed["z"]["cor(r,log(delta))"] > 3
