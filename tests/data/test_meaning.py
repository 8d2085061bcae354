"""Orders count only when stated, columns are typed by their use, and sure mistakes are refused."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pytest import approx

from prefreg.errors import InputError

RISK = {"r": {"task": "holt_laury", "column": "safe", "coding": "safe_count"}}


def cycle(values, rows=90):
    return np.resize(np.array(values, object), rows)


@pytest.mark.parametrize(
    ("y", "keys"),
    [
        ([1, 0], {"recode": {"y": {1: "entered", 0: "declined"}}}),
        ([1, 0], {"recode": {"y": {0: "stayed", 1: "left"}}}),
        (["6 months", "1 year", "2 years"], {}),
        (pd.Categorical(["low", "high"], ["low", "high"]), {}),
    ],
)
def test_an_incidental_order_is_no_statement(problem_of, y, keys):
    data = pd.DataFrame({"y": y, "x": range(len(y))})
    with pytest.raises(InputError, match=r"order is unknown.*levels"):
        problem_of(data, "y ~ x", family="ordered_logit", **keys)


@pytest.mark.parametrize("levels", [["a", "b", "c", "d"], ["z", "b", "a", "d"], [4, 3, 2, 1]])
def test_an_ordered_categorical_counts_with_its_empty_levels(problem_of, people, levels):
    codes = np.resize([0, 1, 3], len(people))
    data = people.assign(y=pd.Categorical.from_codes(codes, levels, ordered=True))
    outcome = problem_of(data, "y ~ age", family="ordered_logit").outcome
    assert outcome.levels == list(map(str, levels))
    assert outcome.lower.tolist() == codes.tolist()


def test_a_labelled_outcome_has_its_labels_and_its_codes_as_scores(problem_of, people, tmp_path):
    labels = {"y": {1: "high", 2: "low", 5: "medium"}}
    people.assign(y=np.resize([1, 2, 5], 90)).to_stata(tmp_path / "d.dta", value_labels=labels)
    outcome = problem_of(tmp_path / "d.dta", "y ~ age", family="ordered_logit").outcome
    assert (outcome.levels, outcome.scores) == (["high", "low", "medium"], [1, 2, 5])


@pytest.mark.parametrize(
    ("cells", "term", "names"),
    [
        (["1.1", "1.10", "1.2"], "C(x)", ["C(x)[T.1.10]", "C(x)[T.1.2]"]),
        (["0", "10", "2", "3+"], "C(x)", ["C(x)[T.2]", "C(x)[T.10]", "C(x)[T.3+]"]),
        (["1.0", "2.0", "1"], "C(x)", ["C(x)[T.2]"]),
        (["hL", "Hl"], "x", ["x[T.hL]"]),
        (["07", "8", "9"], "x", ["x"]),
        (["10 EUR", "11 EUR", "€12"], "x", ["x"]),
        (["10 kg", "11 kg", "12 kg"], "number(x)", ["number(x)"]),
        (["1 Never", "2 Often", "3 Always"], "x", ["x[T.2 Often]", "x[T.3 Always]"]),
    ],
)
def test_a_column_is_typed_by_its_use(problem_of, people, tmp_path, cells, term, names):
    people.assign(x=cycle(cells)).to_csv(tmp_path / "d.csv")
    assert problem_of(tmp_path / "d.csv", f"y ~ {term}").regression.terms[1:] == names


def test_a_dotted_group_is_named_as_it_is_spelt(problem_of, people):
    data = people.assign(g=cycle(["1.1", "1.10", "1.2"]))
    problem = problem_of(data, "y ~ C(g, Treatment(1.2))", keep="g != 1.10")
    assert problem.regression.terms[1:] == ["C(g)[T.1.1]"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["45%", "45", "50"], "row 1 holds '45%', but row 2 holds '45'"),
        (["$4", "5 EUR", "$6"], r"row 1 holds '\$4', but row 2 holds '5 EUR'"),
        (["1 kg", "2 kg", "3 kg", "4 lb", "5 lb"], "row 1 holds '1 kg', but row 4 holds '4 lb'"),
        (["10 kg", "11 kg", "12 kg"], r"number\(x\)"),
        (["0", "1", "2+"], r"'2\+' is not a number.*C\(x\)"),
        (["none"] * 5 + ["1", "2", "3"], "'none' is not a number"),
        ([-99, 800, 900, 1], "{x: {-99: null}}"),
        ([999, 30, 40, 1], "{x: {999: null}}"),
    ],
)
def test_numbers_never_become_dummies_or_mix_units(problem_of, people, cells, message):
    with pytest.raises(InputError, match=message):
        problem_of(people.assign(x=cycle(cells)), "y ~ x")


@pytest.mark.parametrize("cells", [[99, 80, 90, 1], [-9, -3, 90, 1], [0, 99]])
def test_a_usual_code_among_its_like_is_a_value(problem_of, people, cells):
    assert len(problem_of(people.assign(x=cycle(cells)), "y ~ x").people) == 90


@pytest.mark.parametrize(
    ("cells", "levels", "top"),
    [
        ([1, 2, 3, 99], None, "99"),
        ([1, 2, 3, 4, 5, 9], None, "9"),
        (["No", "Some", "All", "Don't know"], ["No", "Some", "All", "Don't know"], "Don't know"),
    ],
)
def test_no_answer_is_not_the_top_of_a_scale(problem_of, people, cells, levels, top):
    data, keys = people.assign(y=cycle(cells)), {"family": "ordered_logit"}
    keys["outcome"] = {"levels": levels}
    with pytest.raises(InputError, match=f'{{y: {{"?{top}"?: null}}}}'):
        problem_of(data, "y ~ age", **keys)
    assert problem_of(data, "y ~ age", recode={"y": {top: top}}, **keys).outcome.levels[-1] == top
    without = problem_of(data, "y ~ age", recode={"y": {top: None}}, **keys).outcome
    assert len(without.lower) == (data.y != cells[-1]).sum()


def test_no_answer_is_found_behind_a_derived_column(problem_of, people):
    people.loc[3, "age"] = -99
    with pytest.raises(InputError, match=r"age: .-99: null"):
        problem_of(people, "y ~ born", derive={"born": "2025 - age"})
    handled = {"born": "2025 - ifelse(age < 0, 40, age)"}
    assert len(problem_of(people, "y ~ born", derive=handled).people) == 90


def test_a_label_for_no_answer_is_refused_whatever_its_code(problem_of, people, tmp_path):
    labels = {"wave": {3: "Weiß nicht"}}
    people.to_stata(tmp_path / "d.dta", value_labels=labels, version=118)
    for formula, family in (("wave ~ age", "ordered_logit"), ("y ~ wave", "linear")):
        with pytest.raises(InputError, match=r"3 \(Weiß nicht\)"):
            problem_of(tmp_path / "d.dta", formula, family=family)
    assert len(problem_of(tmp_path / "d.dta", "y ~ C(wave)").people) == 90


def test_a_label_works_wherever_its_value_does(estimates, people, tmp_path):
    data = people.assign(job=cycle(["s", "w", "r"]), y=np.resize([5.0, 0, 1], 90))
    labels = {"job": {"s": "Student", "w": "Working", "r": "Retired"}, "wave": {2: "Second"}}
    pyreadstat.write_sav(data, path := tmp_path / "d.sav", variable_value_labels=labels)
    found = estimates(
        path, "y ~ I(job == 'student')", keep=["job != 'Retired'", "wave == 'Second'"]
    )
    assert list(found.values()) == approx([5])
    assert estimates(path, "y ~ C(job, Treatment('Working'))") == approx(
        {"mfx:C(job)[T.Retired]": 1, "mfx:C(job)[T.Student]": 5}
    )
    stated = {"job": {"from": "Retired", "to": "Student"}}
    assert estimates(path, "y ~ job", effects=stated) == approx({"mfx:job": 4})


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        ({"participant.code": np.arange(90) // 3}, "`id: participant.code`"),
        ({"Session": np.arange(90) // 30, "Subject": np.arange(90) // 3 % 10}, "Session, Subject"),
    ],
)
def test_rows_of_one_person_are_not_fitted_as_people(problem_of, people, columns, line):
    panel = people.assign(safe=np.repeat(people.safe[:30].to_numpy(), 3), **columns)
    with pytest.raises(InputError, match=f"90 rows for 30 values.*{line}"):
        problem_of(panel, "y ~ r", preferences=RISK)
    assert len(problem_of(people.assign(**columns), "y ~ r", preferences=RISK).people) == 90


def test_a_ragged_panel_is_a_panel_but_a_copied_row_is_not(problem_of, people):
    people["who"] = range(90)
    again = people.head(3)
    assert len(problem_of(pd.concat([people, again.assign(y=0)]), "y ~ age", id="who").people) == 90
    with pytest.raises(InputError, match="'0' is on rows 1 and 91"):
        problem_of(pd.concat([people, again]), "y ~ age", id="who")


@pytest.mark.parametrize("column", ["age", "safe"])
def test_missing_values_may_not_take_most_of_the_sample_unasked(problem_of, people, column):
    people[column] = people[column].where(people.index < 40)
    with pytest.raises(InputError, match=rf"50 of 90 .*`not missing\({column}\)`"):
        problem_of(people, "y ~ r + age", preferences=RISK)
    kept = problem_of(people, "y ~ r + age", preferences=RISK, keep=f"not missing({column})")
    assert len(kept.people) == 40
