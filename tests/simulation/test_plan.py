import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from prefreg.cli.main import main
from prefreg.paths import ROOT
from prefreg.simulation.experiment import simulate
from prefreg.simulation.plan_file import load_plan
from prefreg.simulation.power import power_table
from prefreg.simulation.trials import run_trials

EXACT, COARSE = "_exact $1 | {a}", "=coarse"
PLAN = {
    "tasks": {
        EXACT: {"task": "gneezy_potters", "endowment": 200, "multiple": 3, "win_chance": 0.5},
        COARSE: {"task": "holt_laury", "chances": [0.6, 0.7]},
    },
    "people": 100,
    "population": {"mean": -0.7, "sd": 0.4, "scale": "log"},
    "outcome": {"family": "linear", "intercept": 5, "sigma": 2},
    "effect": 1,
    "replications": 8,
    "sampling": {"ess": 200},
}


@pytest.fixture
def write(tmp_path):
    def plan_file(**changes):
        path = tmp_path / "my plan.yaml"
        path.write_text(yaml.safe_dump(PLAN | changes, sort_keys=False))
        return path

    return plan_file


def run_plan(file, out, *options):
    command = [sys.executable, "-m", "prefreg", "plan", file, "--out", out, *options]
    env = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done


def test_a_nearly_exact_task_has_the_standard_error_of_least_squares(write, tmp_path):
    done = run_plan(write(), tmp_path / "out", "--cores", "2")
    table = pd.read_csv(tmp_path / "out" / "tables" / "plan.csv")
    exact, coarse = table.itertuples()
    assert (exact.task, coarse.task) == (EXACT, "'" + COARSE)
    assert exact.unfitted == coarse.unfitted == 0
    # Both sds in the standard error are estimated from 100 people, so it varies by 10%.
    known = 2 / (0.4 * np.sqrt(100 - 3))
    assert exact.posterior_sd == pytest.approx(known, rel=3.5 * 0.1 / np.sqrt(8))
    assert coarse.posterior_sd > exact.posterior_sd
    assert exact.mfx == pytest.approx(1)
    assert "SIMULATED DATA" in done.stdout
    assert set(table["data"]) == {"SIMULATED DATA"}
    assert (tmp_path / "out" / "figures" / "plan.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_power_is_that_of_a_t_test_whatever_the_cores(write, tmp_path):
    file = write(tasks={"exact": PLAN["tasks"][EXACT]}, replications=100)
    for cores in "12":
        run_plan(file, tmp_path / cores, "--cores", cores)
    one, two = (pd.read_csv(tmp_path / cores / "tables" / "plan.csv") for cores in "12")
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    known = stats.nct.sf(stats.t.ppf(0.975, 98), 98, 0.4 * np.sqrt(99) / 2)
    assert one["power"][0] == pytest.approx(known, abs=3 * one["se_power"][0])


@pytest.mark.parametrize(("effect", "power"), [(1, 0.5), (-1, 0.25), (0, 0.75)])
def test_power_needs_the_right_sign_and_a_fit(effect, power):
    trials = pd.DataFrame(
        {
            "task": "a",
            "people": 10,
            "replication": [1, 2, 3, 4],
            "term": ["r", "r", "r", None],
            "cause": [None, None, None, "Too few people."],
            "truth": effect,
            "mean": [1, 2, -1, np.nan],
            "sd": [0.1, 0.2, 0.3, np.nan],
            "lower": [0.5, 1, -2, np.nan],
            "upper": [1.5, 3, -0.1, np.nan],
        }
    )
    table = power_table(trials, "r", effect, None)
    row = table.frame.iloc[0]
    assert (row["power"], row["unfitted"]) == (power, 1)
    assert row[["posterior_sd", "se_posterior_sd"]].tolist() == pytest.approx([0.2, 0.1 / 3**0.5])
    assert "Too few people." in table.as_text().replace("\n", " ")


@pytest.mark.parametrize(
    ("outcome", "shares"),
    [
        ({"family": "logit", "intercept": 1}, stats.logistic.cdf([-np.inf, -1, np.inf])),
        (
            {"family": "ordered_probit", "cuts": [-1, 0.5]},
            stats.norm.cdf([-np.inf, -1, 0.5, np.inf]),
        ),
    ],
)
def test_the_outcome_is_stated_for_an_average_person(write, outcome, shares):
    plan = load_plan(write(outcome=outcome, population={"mean": 0.8, "sd": 0.001}, effect=3))
    study = plan.study(plan.tasks[COARSE])
    data = simulate(study, plan.truth(plan.tasks[COARSE]), 20_000, np.random.default_rng(0)).data
    found = data["y"].value_counts(normalize=True).sort_index()
    assert found.tolist() == pytest.approx(np.diff(shares), abs=0.015)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"efect": 1}, "efect: unknown key. Did you mean 'effect'?"),
        ({"effect": None}, "the key `effect` is missing"),
        ({"people": [100, "many"]}, "people: expected a whole number, not 'many'"),
        ({"people": 10**7}, "less than or equal to 20000"),
        ({"population": {"mean": 0, "sd": 0}}, "population.sd"),
        ({"outcome": {"family": "linear"}}, "family linear needs `sigma`"),
        ({"outcome": {"family": "ordered_logit", "cuts": [1, 0]}}, "they must increase"),
        ({"sampling": {"es": 100}}, "Did you mean 'ess'?"),
        ({"tasks": {"a": {"task": "holt"}}}, "'holt' is not a task"),
        ({"tasks": {"a": {"task": "interval"}}}, "needs a task with payoffs"),
        (
            {"tasks": {"a": {"measures": {"b": {"task": "bret"}, "c": {"task": "bret"}}}}},
            "a.measures.b: add its `reliability`",
        ),
        ({"tasks": {"a": {"task": "survey"}}}, "after a task with payoffs"),
        ({"tasks": {"a": {"task": "bret", "boxes": "n"}}}, "a number in place of 'n'"),
        (
            {"tasks": {"a": {"task": "present_bias", "sooner": 1, "later": 2, "discount": "d"}}},
            "describe d and its task under `given`",
        ),
        ({"tasks": {"a": {"task": "bret", "rounding": "heaped"}}}, "rounding: leave it out"),
        (
            {"tasks": {"a": {"task": "bret"}, "b": {"task": "time_list", "sooner": 1, "later": 2}}},
            "different preferences",
        ),
    ],
)
def test_a_wrong_plan_gets_one_line_and_leaves_nothing(write, tmp_path, changes, message):
    with pytest.raises(SystemExit) as stop:
        main(["plan", str(write(**changes)), "--out", str(tmp_path / "out")])
    assert message in stop.value.code
    assert "my plan.yaml" in stop.value.code
    assert "\n" not in stop.value.code
    assert not (tmp_path / "out").exists()


def test_a_task_that_cannot_tell_people_apart_has_no_precision(write):
    plan = load_plan(write(population={"mean": 5, "sd": 0.1}))
    rows = run_trials(
        plan.study(plan.tasks[COARSE]), plan.truth(plan.tasks[COARSE]), plan.term, 20, [1]
    )
    assert rows["status"].tolist() == ["refused"]
    assert "same choice" in rows["cause"][0]


def test_the_example_is_a_plan():
    plan = load_plan(ROOT / "examples" / "plans" / "risk.yaml")
    assert {plan.study(task).formula for task in plan.tasks.values()} == {"y ~ r"}


def test_a_candidates_measures_correlate_as_their_reliabilities_say(write):
    measures = {
        "stake": PLAN["tasks"][EXACT] | {"reliability": 0.8},
        "bomb": {"task": "bret", "reliability": 0.45},
        "item": {"task": "survey", "reliability": 0.2},
    }
    population = {"mean": -1.5, "sd": 0.2, "scale": "log"}
    measures["stake"]["multiple"] = 2.2
    plan = load_plan(write(tasks={"all": {"measures": measures}}, population=population))
    candidate = plan.tasks["all"]
    data = simulate(
        plan.study(candidate), plan.truth(candidate), 5000, np.random.default_rng(0)
    ).data
    found = data[["choice", "choice 1", "choice 2"]].corr().to_numpy()
    assert found[0, 1:] == pytest.approx([np.sqrt(0.8 * 0.45), -np.sqrt(0.8 * 0.2)], abs=0.04)
    # The bomb task's share of boxes is (1 - r) / (2 - r).
    assert data["choice 1"].median() == pytest.approx(100 * (1 - 0.223) / (2 - 0.223), abs=1)
