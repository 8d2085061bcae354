import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from prefreg.reporting.head_counts import head_counts


def counts_of(people, **task):
    lower = np.arange(len(people)) + 0.123456
    intervals = pd.DataFrame({"preference": "r", "lower": lower, "upper": lower + 1})
    intervals = intervals.assign(choice=[f"answer {i}" for i in intervals.index], people=people)
    return head_counts(intervals, {"r": task})["r"]


def test_a_short_menu_is_counted_as_it_is():
    assert list(counts_of([1, 20, 2], task="holt_laury")["people"]) == [1, 20, 2]


def test_a_list_is_counted_by_interval_with_no_rare_pattern():
    rows = [("AABB", 0, 1, 9), ("ABAB", 0, 1, 1), ("AAAA", 1, np.inf, 2)]
    intervals = pd.DataFrame(rows, columns=["choice", "lower", "upper", "people"])
    tasks = {
        "r": {"task": "holt_laury", "columns": ["q1", "q2", "q3", "q4"], "codes": {"safe": "A"}}
    }
    assert head_counts(intervals.assign(preference="r"), tasks)["r"].to_numpy().tolist() == [
        ["AABB, rare answers", 0, 1, 10, False],
        ["rare answers", 1, np.inf, 2, True],
    ]


@given(people=st.lists(st.integers(1, 8), min_size=1, max_size=60))
def test_no_rare_supplied_bounds_are_shown(people):
    counts = counts_of(people, task="interval")
    assert counts["people"].sum() == sum(people)
    named = counts["choice"].str.startswith("answer")
    assert all(people[int(choice.split()[1])] >= 5 for choice in counts["choice"][named])
    pooled = counts[~named].dropna()
    assert (pooled["people"] >= 5).all()
    assert (pooled[["lower", "upper"]] == pooled[["lower", "upper"]].round(2)).all(axis=None)


def test_pooled_bounds_hold_their_members():
    assert counts_of([2, 3, 9, 1], task="interval").fillna(0).to_numpy().tolist() == [
        ["2 rarer answers", 0.12, 2.2, 5, False],
        ["answer 2", 2.1, 3.2, 9, False],
        ["other answers", 0, 0, 1, False],
    ]


def test_thousands_of_answers_make_a_short_table():
    assert len(counts_of([1] * 3000, task="bret")) == 30


def test_an_interval_that_ends_at_a_limit_counts_as_open():
    counts = counts_of([5, 5], task="holt_laury", limits=[-9, 1 + 0.123456 + 1])
    assert list(counts["open"]) == [False, True]
