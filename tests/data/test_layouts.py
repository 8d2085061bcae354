"""The same experiment in other layouts gives the same sample."""

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose

from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.study.load import study_from

CUTOFFS = np.array([-inf, -1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.67618])
PEOPLE = pd.DataFrame({"id": list("abcd"), "y": [0.5, 1.5, 0.25, 3], "safe": [2, 6, 4, 5]})
CODES = {"safe": "A", "risky": "B", "indifferent": "I"}
BY_ROW = {"task": "holt_laury", "column": "choice", "codes": CODES, "row": "row"}
BY_PAYOFF = BY_ROW | {"row": None, "safe": ["a1", "a2"], "risky": ["b1", 0.1], "chances": "p"}
EXPECTED = np.c_[CUTOFFS[PEOPLE["safe"]], CUTOFFS[PEOPLE["safe"] + 1]]


@pytest.fixture
def long():
    rows = PEOPLE.merge(pd.DataFrame({"row": range(1, 11)}), how="cross")
    rows["choice"] = np.where(rows["row"] <= rows["safe"], "A", "B")
    rows = rows.assign(a1=2, a2=1.6, b1=3.85, p=rows["row"] / 10)
    return rows.sample(frac=1, random_state=1).reset_index(drop=True)


def build(r, data, decisions=None, **keys):
    keys = {"formula": "y ~ r", "family": "linear", "id": "id", "preferences": {"r": r}} | keys
    return build_sample(study_from(keys), data, decisions=decisions)


def intervals(sample, measure=0):
    found = list(sample.measurements["r"].values())[measure]
    order = np.argsort(sample.people["id"].to_numpy())
    return found.cells[["lower", "upper"]].to_numpy()[found.answer][order]


@pytest.mark.parametrize("keys", [BY_ROW, BY_PAYOFF])
def test_an_outcome_copied_beside_each_decision_counts_once(long, keys):
    sample = build(keys, long)
    assert sorted(sample.rows["y"]) == sorted(PEOPLE["y"])
    assert_allclose(intervals(sample), EXPECTED, atol=1e-5)
    assert_allclose(intervals(build(keys, PEOPLE, long)), EXPECTED, atol=1e-5)


@pytest.mark.parametrize("keep", [[], ["part == 2"]])
def test_decisions_among_the_rounds_of_a_panel(long, keep):
    rounds = pd.concat([PEOPLE, PEOPLE.assign(y=PEOPLE["y"] + 1), PEOPLE]).assign(part=2)
    sample = build(BY_ROW, pd.concat([long.assign(y=nan, part=1), rounds]), keep=keep)
    assert len(sample.rows) == 12
    assert_allclose(intervals(sample), EXPECTED, atol=1e-5)


def test_unseen_rows_and_indifference_bound_nothing(long):
    long.loc[(long["id"] == "a") & (long["row"] == 3), "choice"] = "I"
    seen = long[((long["id"] != "c") | long["row"].isin([2, 7])) & (long["id"] != "d")]
    sample = build(BY_PAYOFF, PEOPLE, seen)
    assert list(sample.people["id"]) == ["a", "b", "c"]
    assert_allclose(intervals(sample), CUTOFFS[[[2, 4], [6, 7], [2, 7]]], atol=1e-5)
    (found,) = build(BY_ROW | {"inconsistent": "mistakes"}, PEOPLE, seen).measurements["r"].values()
    assert found.choices[found.answer[2]].tolist() == [0, 1, 0, 0, 0, 0, -1, 0, 0, 0]


def test_switching_back_is_counted_among_the_rows_seen():
    seen = pd.DataFrame({"id": "a", "row": [2, 5, 7], "choice": list("BAB")})
    sample = build(BY_ROW | {"inconsistent": "count"}, PEOPLE[:1], seen)
    assert_allclose(intervals(sample), CUTOFFS[[[2, 5]]], atol=1e-5)


def test_several_lists_in_one_file(long):
    second = long.assign(choice=np.where(long["row"] <= 3, "A", "B"), list=2)
    both = pd.concat([long.assign(list=1), second], ignore_index=True)
    measures = {f"list {n}": BY_ROW | {"where": f"list == {n}"} for n in (1, 2)}
    sample = build({"measures": measures}, both)
    assert_allclose(intervals(sample), EXPECTED, atol=1e-5)
    assert_allclose(intervals(sample, 1), [CUTOFFS[3:5]] * 4, atol=1e-5)
    assert_allclose(intervals(build(BY_ROW, both, keep="list == 1")), EXPECTED, atol=1e-5)
    with pytest.raises(InputError, match="made the same decision in row"):
        build(BY_ROW, both)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("choice", "C", "row 6: 'C' is none of the answers"),
        ("p", 1.5, "row 6: chances: it should be less than or equal to 1"),
        ("p", nan, "column 'p', row 6 is empty beside a decision"),
        ("a2", -1, "row 6: a payoff of -1 needs `wealth`"),
    ],
)
def test_a_bad_decision_is_named(long, column, value, message):
    long.loc[5, column] = value
    with pytest.raises(InputError, match=message):
        build(BY_PAYOFF, PEOPLE, long)


def test_a_covariate_cannot_vary_beside_a_single_outcome(long):
    with pytest.raises(InputError, match=r"'p'.* differs between one person's decisions"):
        build(BY_ROW, long, formula="y ~ r + p")


def test_swapped_codes_are_refused(long):
    many = pd.concat(long.assign(id=long["id"] + str(k)) for k in range(10))
    with pytest.raises(InputError, match="`codes` swapped"):
        build(BY_PAYOFF | {"codes": {"safe": "B", "risky": "A"}}, many)


def test_a_number_of_the_task_may_name_a_column():
    data = PEOPLE.assign(x=[5, 5, 50, 7], n=[10, 100, 100, nan])
    sample = build({"task": "bret", "column": "x", "boxes": "n"}, data)

    def cutoff(n, k):
        return 1 - np.log((n - k) / (n - k - 1)) / np.log((k + 1) / k)

    expected = [[cutoff(n, k), cutoff(n, k - 1)] for n, k in ((10, 5), (100, 5), (100, 50))]
    assert_allclose(intervals(sample), expected)
    (found,) = sample.measurements["r"].values()
    assert_allclose(found.answers["if_random"][found.answer], [1 / 11, 1 / 101, 1 / 101])
    with pytest.raises(InputError, match="row 3: 50 is not a whole number from 0 to 10"):
        build({"task": "bret", "column": "x", "boxes": "n"}, data.assign(n=10))
    with pytest.raises(InputError, match=r"with n = 2 \(data, row 1\): boxes: it should be"):
        build({"task": "bret", "column": "x", "boxes": "n"}, data.assign(n=2))
    with pytest.raises(InputError, match="no column 'many'"):
        build({"task": "bret", "column": "x", "boxes": "many"}, data)


def test_lists_that_differ_by_arm_keep_their_own_rows():
    data = PEOPLE.assign(now=[10, 10, 5, 5], q1=[1, 0, 1, 0], q2=[0, 0, 1, 0])
    times = {"task": "time_list", "columns": ["q1", "q2"], "codes": {"sooner": 1, "later": 0}}
    times |= {"sooner": "now", "later": [12, 15], "risk": "r", "wealth": 1}
    r = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
    found = build(r, data, preferences={"r": r, "d": times}).measurements["d"]["time_list"]
    assert_allclose(found.cells["lower"][found.answer], [0.2, 0, 2, 0])
    assert_allclose(found.moving.upper[found.answer, 1:3], [[10, 15], [10, 12], [nan] * 2, [5, 12]])
    times["inconsistent"] = "mistakes"
    found = build(r, data, preferences={"r": r, "d": times}).measurements["d"]["time_list"]
    assert_allclose(found.cutoffs, [1.4, 2, 0.2, 0.5])
    assert found.choices[found.answer[[0, 2]]].tolist() == [[0, 0, 1, -1], [1, 1, 0, 0]]
