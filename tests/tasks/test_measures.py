"""Several measures of one preference, survey items and careless answers, up to the sample."""

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose

from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.reporting.head_counts import head_counts
from prefreg.study.load import study_from

LIST = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
BOMB = {"task": "bret", "column": "x"}
STAKE = {
    "task": "gneezy_potters",
    "column": "x",
    "endowment": 100,
    "multiple": 3,
    "win_chance": 0.5,
}
ITEM = {"task": "survey", "column": "x"}


def study(r, formula="y ~ r"):
    return study_from({"formula": formula, "family": "linear", "preferences": {"r": r}})


def sample(r, formula="y ~ r", **columns):
    data = pd.DataFrame({"safe": 5} | columns)
    return build_sample(study(r, formula), data.assign(y=np.arange(len(data)) ** 0.5))


def intervals(found):
    return found.cells[["lower", "upper"]].to_numpy()[found.answer]


def item(answers, **keys):
    found = sample({"measures": {"list": LIST, "item": ITEM | keys}}, x=answers)
    return intervals(found.measurements["r"]["item"])


def test_only_people_who_lack_every_measure_are_dropped():
    keys = {"measures": {"list": LIST, "bomb": BOMB}, "limits": [-3, 3]}
    found = sample(keys, safe=[4, nan, nan, 9], x=[nan, 90, nan, 50])
    first, second = found.measurements["r"].values()
    assert list(found.people["id"]) == ["1", "2", "4"]
    assert (first.scale, second.scale) == ("identity", "log1m")
    assert intervals(first)[1].tolist() == [-3, 3]
    assert intervals(second)[0].tolist() == [-inf, 1]
    assert intervals(second)[1, 1] < -3  # the limits are in the first measure's units
    counts = head_counts(interval_table(found), study(keys).model_dump()["preferences"])
    assert {name: rows["people"].sum() for name, rows in counts.items()} == {
        "r (list)": 3,
        "r (bomb)": 3,
    }


def test_a_request_for_a_policy_names_the_measure():
    with pytest.raises(InputError, match=r"Under `preferences.r.measures.list`, add `dominated"):
        sample({"measures": {"list": LIST, "bomb": BOMB}}, safe=[4, 10], x=[3, 4])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (ITEM, "has no units"),
        ({"measures": {"a": LIST, "b": LIST}}, "'safe' is used twice"),
        ({"measures": {"a": LIST}} | BOMB, "go under a measure's name"),
        (LIST | {"reliability": 0}, "reliability: it should be greater than 0"),
        (LIST | {"relability": 0.5}, "Did you mean 'reliability'"),
        ({"measures": {"a": LIST | {"rows": 11}}}, r"measures.a.rows: the list has only 10"),
    ],
)
def test_keys_that_cannot_go_together(keys, message):
    with pytest.raises(InputError, match=message):
        study(keys)


def test_a_study_is_the_same_after_its_keys_are_saved():
    for keys in (STAKE | {"reliability": "70%"}, {"measures": {"a": LIST, "b": ITEM}}):
        assert study_from(study(keys).model_dump(mode="json")) == study(keys)


def test_a_survey_answer_is_a_cell_of_its_own_scale():
    assert item([1, 2, 3, nan]).tolist() == [[-inf, 1.5], [1.5, 2.5], [2.5, inf], [-inf, inf]]
    assert item([10, 20, 30], range=[0, 30]).tolist() == [[5, 15], [15, 25], [25, inf]]
    words = item(["often", "Never", "Very often"], levels=["Never", "Often", "Very often"])
    assert words.tolist() == [[1.5, 2.5], [-inf, 1.5], [2.5, inf]]
    exact = item([0.31, 2.7, 1.25])
    assert_allclose(exact.mean(axis=1), [0.31, 2.7, 1.25])
    assert np.diff(exact).max() < 0.02
    assert item([-2, -1, 0, 1, 2])[0].tolist() == [-inf, -1.5]


@pytest.mark.parametrize(("scale", "code"), [(range(11), 99), (range(11), -1), (range(1, 6), 9)])
def test_a_code_for_no_answer_is_not_taken_for_a_rating(scale, code):
    with pytest.raises(InputError, match=f"recode: {{x: {{{code}: null}}}}"):
        item([*scale, code])
    assert len(item([*scale, code], range=[-1, 99])) == len(scale) + 1


def test_what_careless_people_answer():
    (found,) = sample(BOMB | {"missing": "keep"}, x=[0, 1, 100, nan]).measurements["r"].values()
    chances = found.answers[["if_lowest", "if_highest", "if_random"]].to_numpy()[found.answer]
    assert_allclose(chances, [[1, 0, 1 / 101], [0, 0, 1 / 101], [0, 1, 1 / 101], [1, 1, 1]])
    (found,) = sample(STAKE | {"rounding": "heaped"}, x=[0, 50]).measurements["r"].values()
    assert_allclose(found.answers["if_random"], [5.5 / 101, 10 / 101])
    with pytest.raises(InputError, match="dominated: keep"):
        sample(BOMB | {"careless": False}, x=[0, 1, 100])
    assert not sample(BOMB | {"careless": False}, x=[1, 2]).measurements["r"]["bret"].careless


@pytest.mark.parametrize(
    ("formula", "population", "lowest"),
    [("y ~ r", {}, -inf), ("y ~ log( r )", {}, 0), ("y ~ r", {"scale": "log"}, 0)],
)
def test_investing_everything_is_open_unless_r_is_logged(formula, population, lowest):
    found = sample(STAKE | {"population": population}, formula, x=[100, 50])
    assert intervals(found.measurements["r"]["gneezy_potters"])[0, 0] == lowest
