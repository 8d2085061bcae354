import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import inf
from numpy.testing import assert_allclose

from prefreg.errors import InputError
from prefreg.study.preference import ElicitedPreference
from prefreg.tasks import measure as measured
from prefreg.tasks.task import Choosers
from prefreg.tasks.utility import curved_discount

LIST = {"task": "holt_laury", "coding": "safe_count"}
STAKE = {"task": "gneezy_potters", "endowment": 100, "multiple": 3, "win_chance": 0.5}
TIME = {"task": "time_list", "coding": "later_count", "sooner": 10, "later": [11, 12, 15]}
GAMBLES = [[28, 28], [24, 36], [20, 44], [16, 52], [12, 60], [2, 70]]
CUTOFFS = [-1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.67618, 0.970581]


def task(keys, **more):
    keys = {"column": "x", "population": {"scale": "identity"}, **keys, **more}
    return ElicitedPreference.model_validate(keys)


def measure(task, choices):
    return measured.measure(task.first, choices, task.scale, task.limits)


def find_faults(task, choices):
    return measured.find_faults(task.first, choices, task.scale)


def choose(task, values, r=None):
    return pd.DataFrame(task.first.choose(Choosers(values, {"r": r})))


def bounds(task, answers):
    found = measure(task, pd.DataFrame({"x": np.array(answers, float)}))
    return found.cells[["lower", "upper"]].to_numpy()[found.answer]


def test_holt_laury_cutoffs_in_each_coding():
    expected = np.c_[[-inf, *CUTOFFS, 1.368391], [*CUTOFFS, 1.368391, inf]]
    safe = np.arange(10)
    for coding, x in (("safe_count", safe), ("risky_count", 10 - safe), ("switch_row", safe + 1)):
        assert_allclose(bounds(task(LIST, coding=coding), x), expected, atol=5e-6)


@pytest.mark.parametrize(
    ("gambles", "cutoffs"),
    [
        (GAMBLES, [3.4597, 1.1606, 0.7056, 0.4986, 0]),
        ([[16, 16], [12, 24], [8, 32], [4, 40], [0, 48]], [2, 0.6696, 0.3818, 0.1975]),
    ],
)
def test_eckel_grossman_cutoffs(gambles, cutoffs):
    found = bounds(task({"task": "eckel_grossman", "gambles": gambles}), range(1, len(gambles) + 1))
    assert_allclose(found, np.c_[[*cutoffs, -inf], [inf, *cutoffs]], atol=5e-5)


def test_bomb_cutoffs_and_dominated_choices():
    bomb = task({"task": "bret"})
    assert_allclose(bounds(bomb, [50]), [[-0.0202, 0.0198]], atol=5e-5)
    assert_allclose(bounds(bomb, [0, 100]), bounds(bomb, [1, 99]))
    faults = find_faults(bomb, pd.DataFrame({"x": [0, 1, 99, 100.0]}))
    assert faults["dominated"].tolist() == [True, False, False, True]
    heaped = bounds(task({"task": "bret"}, rounding="heaped"), [45])
    assert_allclose(heaped, [[bounds(bomb, [47])[0, 0], bounds(bomb, [43])[0, 1]]])


def test_heaped_stakes():
    def r(x):
        return np.log(2) / np.log((100 + 2 * x) / (100 - x))

    expected = [[r(10), inf], [-inf, r(90)], [r(55), r(45)], [r(27.5), r(22.5)], [r(7.5), r(6.5)]]
    assert_allclose(bounds(task(STAKE, rounding="heaped_units"), [0, 100, 50, 25, 7]), expected)
    expected = [[r(5), inf], [-inf, r(95)], [r(55), r(45)], [r(27.5), r(22.5)], [r(8.5), r(5)]]
    for endowment in (100, 1000, 1):
        scaled = task(STAKE, rounding="heaped", endowment=endowment, step=min(endowment / 100, 1))
        stakes = np.array([0, 100, 50, 25, 8]) * endowment / 100
        assert_allclose(bounds(scaled, stakes)[:4], expected[:4])
    assert_allclose(bounds(task(STAKE, rounding="heaped"), [8]), expected[4:])


@pytest.mark.parametrize("units", [20, 25, 30, 50, 100, 240])
def test_heaps_keep_their_order_and_hold_the_exact_interval(units):
    for keys in (STAKE | {"endowment": units}, {"task": "bret", "boxes": units}):
        heaped, exact = (
            bounds(task(keys, rounding=r), range(units + 1)) for r in ("heaped", "none")
        )
        assert (heaped[1:] <= heaped[:-1]).all()
        assert (heaped[:, 0] <= exact[:, 0]).all() and (exact[:, 1] <= heaped[:, 1]).all()


def test_cells_are_cut_to_the_scale_and_limits():
    found = bounds(task(TIME, population={}, limits=[-5, 9]), [0, 1, 3, np.nan])
    assert_allclose(found, [[0.5, 9], [0.2, 0.5], [0, 0.1], [0, 9]])
    with pytest.raises(InputError, match=r"row 1: .* outside its range"):
        bounds(task(LIST, population={"scale": "log"}), [6, 1])


def test_an_answer_with_mistakes_spans_the_values_at_which_it_has_fewest():
    rows = {"columns": list("abc"), "codes": {"sooner": 1, "later": 0}, "column": None}
    listed = task(TIME, **rows, coding=None, inconsistent="mistakes")
    choices = pd.DataFrame([[1, 0, 1], [1, np.nan, 0], [np.nan] * 3], columns=list("abc"))
    found = measure(listed, choices)
    assert_allclose(found.cells.to_numpy()[found.answer], [[0.1, inf], [0.1, 0.5], [-inf, inf]])
    assert_allclose(found.cutoffs, [0.1, 0.2, 0.5])
    assert found.choices[found.answer].tolist() == [[1, -1, 1], [1, 0, -1], [0, 0, 0]]


def risk_tasks(unit, wealth):
    sure = [{"safe": unit * x, "risky": {unit * 10: 0.5, 0: 0.5}} for x in (1, 3, 4, 5, 7)]
    tasks = [
        (LIST | {"safe": [2 * unit, 1.6 * unit], "risky": [3.85 * unit, 0.1 * unit]}, range(10)),
        (LIST | {"lotteries": sure, "coding": "switch_row"}, range(6, 0, -1)),
        (STAKE | {"endowment": 20 * unit, "step": unit}, np.arange(20, -1, -1) * unit),
        ({"task": "bret", "boxes": 25, "box_value": unit}, range(24, 0, -1)),
        (
            {"task": "eckel_grossman", "gambles": np.multiply(GAMBLES, unit).tolist()},
            range(6, 0, -1),
        ),
    ]
    return [(task(keys, wealth=wealth * unit), answers) for keys, answers in tasks]


@settings(max_examples=10)
@given(st.floats(0.01, 1e4), st.sampled_from([0, 0.5, 20, 1000]), st.integers(0, 1000))
def test_intervals_tile_ignore_units_and_hold_the_truth(unit, wealth, seed):
    for (scaled, answers), plain in zip(
        risk_tasks(unit, wealth), risk_tasks(1, wealth), strict=True
    ):
        found = bounds(scaled, answers)
        assert found[0, 0] == -inf
        assert (found[:, 0] < found[:, 1]).all()
        assert_allclose(found[1:, 0], found[:-1, 1])
        assert_allclose(found, bounds(*plain), rtol=1e-6, atol=1e-8)
        r = np.random.default_rng(seed).normal(0.3, 1 + wealth / 10, 200)
        r = r[r < found[-1, 1]]
        lower, upper = bounds(scaled, choose(scaled, r)["x"]).T
        assert ((lower < r) & (r < upper)).all()


def test_time_bounds_hold_the_truth_with_and_without_curvature():
    rng = np.random.default_rng(2)
    r, delta = rng.normal(0.5, 2, 500), rng.lognormal(-2, 1, 500)
    delayed = task(TIME, delay=[1, 1, 2], coding="switch_row")
    lower, upper = bounds(delayed, choose(delayed, delta)["x"]).T
    assert ((lower < delta) & (delta < upper)).all()
    curved = task(TIME, risk="r", wealth=5)
    found = measure(curved, choose(curved, delta, r=r))
    lower = curved.first.cutoff_at([r], found.moving.lower[found.answer])
    upper = curved.first.cutoff_at([r], found.moving.upper[found.answer])
    assert (np.nan_to_num(lower, nan=0) < delta).all()
    assert (delta < np.nan_to_num(upper, nan=inf)).all()


def test_curved_discount_at_known_and_extreme_r():
    expected = [0.5, np.log(4) / np.log(3) - 1, (1 / 5 - 1 / 20) / (1 / 5 - 1 / 15) - 1, 0, inf]
    assert_allclose(curved_discount([0, 1, 2, 1e5, -1e5], 5, 10, 15), expected)


def test_swapped_lotteries_are_refused():
    with pytest.raises(InputError, match="called safe is the riskier"):
        bounds(task(LIST, safe=[3.85, 0.1], risky=[2, 1.6]), [4])


def test_stakes_at_uneven_odds_hold_the_truth():
    uneven = task(STAKE, multiple=3.5, win_chance="1/3")
    r = np.random.default_rng(3).lognormal(-1, 2, 500) - 0.05
    lower, upper = bounds(uneven, choose(uneven, r)["x"]).T
    assert ((lower < r) & (r < upper)).all()


def test_lists_that_switch_back_or_have_gaps():
    rows = {"columns": list("abc"), "codes": {"sooner": 1, "later": 0}, "column": None}
    listed = task(TIME, **rows, coding=None, inconsistent="count")
    choices = pd.DataFrame([[1, 0, 1], [1, np.nan, 0], [1, 0, 0]], columns=list("abc"))
    faults = find_faults(listed, choices)
    assert faults["inconsistent"].tolist() == [True, False, False]
    assert faults["missing"].tolist() == [False, True, False]
    found = measure(listed, choices)
    intervals = found.cells[["lower", "upper"]].to_numpy()[found.answer]
    assert_allclose(intervals, [[0.2, 0.5], [0.1, 0.5], [0.1, 0.2]])
