"""Each list recovers a known effect from people who maximise utility, as `prefreg plan` runs it."""

import pytest

from prefreg.simulation.plan_file import Plan
from prefreg.simulation.trials import run_trials

RISK = {"mean": 0.2, "sd": 0.35}
RATE = {"mean": -1.2, "sd": 0.6, "scale": "log"}
LOSS = {"mean": 0.5, "sd": 0.4, "scale": "log"}
GAMBLES = {"task": "loss_aversion", "gain": 6, "loss": [1, 2, "...", 8]}
DATES = {"sooner": 100, "later": [105, 115, "...", 215]}
CASES = {
    "certainty": (
        {
            "task": "certainty_equivalent",
            "lottery": {300: 0.5, 0: 0.5},
            "sure": [10, 30, "...", 190],
        },
        RISK,
        {},
    ),
    "probability": (
        {
            "task": "probability_equivalent",
            "sure": 40,
            "prizes": [100, 10],
            "chances": [0.1, 0.2, "...", 1],
        },
        RISK,
        {},
    ),
    "risk staircase": ({"task": "risk_staircase"}, RISK, {}),
    "time staircase": ({"task": "time_staircase"}, RATE, {}),
    "loss aversion": (GAMBLES, LOSS, {}),
    "curved loss aversion": (
        GAMBLES | {"risk": "r", "wealth": 2},
        LOSS | {"mean": 0.3, "sd": 0.3},
        {"r": {"measure": {"task": "holt_laury"}, "population": RISK}},
    ),
    "present bias": (
        DATES | {"task": "present_bias", "discount": "delta"},
        {"mean": -0.1, "sd": 0.15, "scale": "log"},
        {"delta": {"measure": DATES | {"task": "time_list"}, "population": RATE}},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_effect_is_recovered(case):
    task, population, given = CASES[case]
    plan = Plan.model_validate(
        {
            "tasks": {case: task},
            "given": given,
            "people": 400,
            "population": population,
            "outcome": {"family": "linear", "sigma": population["sd"]},
            "effect": 1,
            "sampling": {"ess": 100},
        }
    )
    candidate = plan.tasks[case]
    rows = run_trials(plan.study(candidate), plan.truth(candidate), plan.term, 400, [1])
    found = rows.set_index("term").loc[plan.term]
    # With exact values the standard error would be 0.05.
    assert found["sd"] < 0.1
    assert found["mean"] == pytest.approx(1, abs=3.5 * found["sd"])
