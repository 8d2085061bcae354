import numpy as np
import pytest

from prefreg.checks.shortcuts import left_out_problem, midpoint_problem, raw_choice_problem
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices

LIST = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}


@pytest.fixture
def midpoints(cutoffs):
    edges = np.pad(cutoffs, 1, "reflect", reflect_type="odd")
    return (edges[1:] + edges[:-1]) / 2


@pytest.fixture
def prepare(load):
    def prepare(formula, **keys):
        study, sample = load(formula, **keys)
        records = build_problem(study, sample), raw_choices(study, sample)
        # As the workflow hands them over
        return [type(each).model_validate_json(each.model_dump_json()) for each in records]

    return prepare


@pytest.mark.parametrize("limits", [None, [-1000, 1000]])
def test_midpoints_replace_the_preference(prepare, data, midpoints, limits):
    data["safe"] = np.arange(len(data)) % 10
    problem, choices = prepare("y ~ r*female", preferences={"r": LIST | {"limits": limits}})
    shortcut, r = midpoint_problem(problem, choices), midpoints[data.safe]
    ones = np.ones(len(data))
    expected = np.column_stack([ones, r, data.female, r * data.female])
    np.testing.assert_allclose(shortcut.regression.x, expected, atol=1e-5)
    slope, contrast = shortcut.effects
    assert (slope.kind, slope.after.columns) == ("derivative", [1, 3])
    np.testing.assert_allclose(slope.after.x, np.column_stack([ones, data.female]))
    np.testing.assert_allclose(contrast.after.x, np.column_stack([ones, r]), atol=1e-5)


def test_the_raw_choice_is_linear_and_in_the_regressors_units(prepare, data, midpoints):
    data["risky"] = 10 - data.safe
    reversed_list = LIST | {"column": "risky", "coding": "risky_count"}
    column = raw_choice_problem(*prepare("y ~ r", preferences={"r": reversed_list})).regression.x[
        :, 1
    ]
    assert np.corrcoef(column, data.safe)[0, 1] == pytest.approx(1)
    assert np.abs(column - midpoints[data.safe]).max() < 0.15


def test_shortcuts_lose_people_with_no_answer(prepare, data):
    data["safe"] = data.safe.where(data.index >= 20)
    problem, choices = prepare(
        "y ~ r + age", preferences={"r": LIST | {"missing": "keep"}}, effects_by="female"
    )
    shortcut = midpoint_problem(problem, choices)
    assert (len(problem.people), shortcut.people) == (120, problem.people[20:])
    np.testing.assert_array_equal(shortcut.outcome.person, np.arange(100))
    np.testing.assert_array_equal(shortcut.outcome.lower, data.y[20:])
    np.testing.assert_array_equal(shortcut.effects[-1].rows, data.female[20:])


def test_leaving_the_preference_out_equals_a_formula_without_it(prepare, build):
    shortcut = left_out_problem(prepare("y ~ r*female + log(age)", explain_gap="female")[0])
    plain = build("y ~ female + log(age)", preferences={})
    np.testing.assert_array_equal(shortcut.regression.x, plain.regression.x)
    assert [e.model_dump_json() for e in shortcut.effects] == [
        e.model_dump_json() for e in plain.effects
    ]
