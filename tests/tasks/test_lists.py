"""The further lists and the staircases: cut-offs by hand, and intervals that hold the truth."""

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose

from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.study.load import study_from
from prefreg.tasks import task_from
from prefreg.tasks.measure import measure
from prefreg.tasks.task import Choosers

SAFE = {"column": "x", "coding": "safe_count", "dominated": "keep"}
SURE = SAFE | {"task": "certainty_equivalent", "lottery": {300: 0.5, 0: 0.5}}
ODDS = SAFE | {"task": "probability_equivalent", "sure": 25, "prizes": [100, 0]}
LOSS = SAFE | {"task": "loss_aversion", "gain": 6, "loss": [2, 3, "...", 7]}
SMALLER = LOSS | {"gain": 5, "loss": -2, "safe_gain": 0.5, "safe_loss": -0.2}
SMALLER |= {"chances": [0, 0.05, "...", 1]}
DATES = {"column": "x", "coding": "later_count", "sooner": 100, "later": [105, 110, "...", 160]}
BIAS = DATES | {"task": "present_bias", "discount": "delta"}
RISK_STAIRS = {"task": "risk_staircase", "column": "x"}
TIME_STAIRS = {"task": "time_staircase", "column": "x"}
CURVED = {"risk": "r", "wealth": 2}


def measured(keys, answers):
    task = task_from(keys)
    choices = pd.DataFrame(np.array(answers, float), columns=task.answer_columns)
    return measure(task, choices, task.default_scale)


def bounds(keys, answers):
    found = measured(keys, answers)
    return found.cells[["lower", "upper"]].to_numpy()[found.answer]


def sure_cutoff(sure):
    """sure^(1-r) = 300^(1-r) / 2"""
    return 1 - np.log(2) / np.log(300 / sure)


def test_certainty_equivalents():
    keys = SURE | {"sure": [0, 10, "...", 190], "coding": "switch_row"}
    expected = [[sure_cutoff(10), inf], [0, sure_cutoff(140)], [-inf, sure_cutoff(190)]]
    assert_allclose(bounds(keys, [2, 16, 21]), expected, atol=1e-8)
    assert_allclose(bounds(keys, [1]), expected[:1])  # nothing for sure is dominated


def test_probability_equivalents():
    # 25^(1-r) = p 100^(1-r): p = 1/4 at r = 0, and 1/2 at r = 1/2.
    found = bounds(ODDS | {"chances": ["1/16", 0.25, "50%"]}, [0, 1, 2, 3])
    assert_allclose(found, [[-inf, -1], [-1, 0], [0, 0.5], [0.5, inf]], atol=1e-8)


def test_a_payoff_may_change_by_row():
    # 2^(1-r) = 0.2 x^(1-r) + 0.8: x = 6 at r = 0, and 2^5 at r = 1.
    keys = SAFE | {"task": "holt_laury", "safe": [2, 2], "risky": [[6, 32], 1], "chances": 0.2}
    assert_allclose(bounds(keys, [1]), [[0, 1]], atol=1e-8)


@pytest.mark.parametrize(
    "sure", [[0, "...", 9], [0, 10, "...", 95], [0, 10, "..."], [1, 2, "...", 1e9]]
)
def test_steps_that_lead_nowhere_are_refused(sure):
    with pytest.raises(ValueError, match="steps"):
        task_from(SURE | {"sure": sure})


def test_loss_aversion_with_linear_and_curved_utility():
    assert_allclose(bounds(LOSS, [0, 3, 6]), [[0, 6 / 7], [1.2, 1.5], [3, inf]])
    assert_allclose(bounds(SMALLER, [1, 11, 20]), [[0, 2.5 / 19], [2.5, 2.5 * 11 / 9], [47.5, inf]])
    moving = measured(LOSS | CURVED, [3]).moving
    at = task_from(LOSS).cutoff_at([np.array([0, 1, 2, 1e6, -1e6])], moving.upper[0])
    expected = [1.5, np.log(8 / 2) / np.log(6 / 2), (1 / 2 - 1 / 8) / (1 / 2 - 1 / 6), 1, inf]
    assert_allclose(at, expected)


def test_staircases_by_position():
    expected = [[sure_cutoff(10), inf], [sure_cutoff(160), 0], [-inf, sure_cutoff(290)]]
    assert_allclose(bounds(RISK_STAIRS, [1, 16, 32]), expected, atol=1e-8)
    assert_allclose(bounds(TIME_STAIRS, [1, 17, 32]), [[1.15, inf], [0.5, 0.54], [0, 0.03]])
    with pytest.raises(InputError, match="from 1 to 32"):
        bounds(RISK_STAIRS, [0])


def test_staircases_by_their_answers():
    steps = {"column": None, "columns": list("abcde"), "codes": {"safe": "B", "risky": "A"}}
    # Safe at 160, risky at 80 and 120, safe at 140 and 130.
    found = bounds(RISK_STAIRS | steps, [[1, 0, 0, 1, 1], [1, nan, nan, nan, nan]])
    assert_allclose(found, [[sure_cutoff(130), sure_cutoff(120)], [-inf, inf]])
    tree = RISK_STAIRS | steps | {"sure": [50, 100, 200], "columns": ["100", "200", "50"]}
    answers = np.array([[1, nan, 0], [0, 1, nan]])
    expected = sure_cutoff(np.array([[100, 50], [200, 100]]))
    assert_allclose(bounds(tree, answers), expected)
    with pytest.raises(InputError, match="by different answers"):
        bounds(tree | {"columns": ["50", "100", "200"]}, answers[:, [2, 0, 1]])


@pytest.mark.parametrize(
    "keys",
    [
        SURE | {"sure": [190, 170, "...", 10], "coding": "switch_row"},
        ODDS | {"chances": [0.1, 0.2, "...", 1], "wealth": 10},
        LOSS | {"coding": "switch_row"},
        LOSS | CURVED,
        SMALLER | CURVED,
        BIAS | {"delay": 2, "coding": "switch_row"},
        BIAS | CURVED,
        DATES | CURVED | {"task": "time_list", "delay": 3},
        RISK_STAIRS,
        RISK_STAIRS | {"column": None, "columns": list("abcde"), "codes": {"safe": 1, "risky": 0}},
        TIME_STAIRS,
        TIME_STAIRS | CURVED,
    ],
    ids=lambda keys: keys["task"],
)
def test_intervals_hold_the_truth_of_people_who_maximise_utility(keys):
    rng, task = np.random.default_rng(1), task_from(keys)
    others = {"r": rng.normal(0.4, 0.6, 400), "delta": rng.lognormal(-2.5, 0.5, 400)}
    truth = others.get(task.preference, rng.lognormal(0, 0.5, 400))
    found = measured(keys, pd.DataFrame(task.choose(Choosers(truth, others))))
    ends = found.cells[["lower", "upper"]].to_numpy()[found.answer].T
    if moving := found.moving:
        given = [others[name] for name in moving.given]
        moved = [task.cutoff_at(given, side[found.answer]) for side in (moving.lower, moving.upper)]
        ends = np.where(np.isnan(moved), ends, moved)
    assert ((ends[0] < truth) & (truth < ends[1])).all()
    assert len(found.answers) > 4


def test_rows_whose_order_moves_with_r_need_their_mistakes_modelled():
    keys = DATES | CURVED | {"task": "time_list", "sooner": [1, 100], "later": [1.5, 160]}
    with pytest.raises(InputError, match="order of its rows' cut-offs changes"):
        bounds(keys, [1])


def test_present_bias_is_shown_at_each_persons_discount_rate():
    delayed = DATES | {"task": "time_list", "column": "delayed"}
    keys = {"formula": "y ~ log(beta)", "family": "linear"}
    study = study_from(keys | {"preferences": {"delta": delayed, "beta": BIAS}})
    data = pd.DataFrame({"y": [1, 2, 4], "delayed": [10, 4, 10], "x": [10, 4, 4]})
    (found,) = build_sample(study, data).measurements["beta"].values()
    expected = [
        [1.125 / 1.15, 1.125 / 1.1],
        [1.425 / 1.45, 1.425 / 1.4],
        [1.125 / 1.45, 1.125 / 1.4],
    ]
    assert_allclose(found.cells[["lower", "upper"]].to_numpy()[found.answer], expected)
    with pytest.raises(InputError, match="name a discount preference that is defined above"):
        study_from(keys | {"preferences": {"beta": BIAS, "delta": delayed}})
