import numpy as np
import pytest

from prefreg.errors import InputError
from prefreg.model.prior_table import prior_table
from prefreg.model.problem import Prior


def scales(problem):
    return np.array([prior.scale for prior in problem.regression.priors])


def test_defaults_follow_the_datas_units(build, data):
    before = build("amount ~ r + age", family="linear")
    data["age"] = 1e6 * data.age + 1e9
    data["amount"] *= 100
    after = build("amount ~ r + age", family="linear")
    np.testing.assert_allclose(scales(after), scales(before) * [100, 100, 1e-4])
    assert scales(after)[2] == pytest.approx(2.5 * data.amount.std(ddof=0) / data.age.std(ddof=0))
    assert after.regression.centre[2] == pytest.approx(data.age.mean())


def test_defaults_allow_a_curve_in_a_variable_far_from_zero(build, data):
    data["year"] = 2020 - data.age
    by_age = scales(build("y ~ r + age + I(age**2)"))
    by_year = scales(build("y ~ r + year + I(year**2)"))
    assert by_year[3] == pytest.approx(by_age[3])


def test_one_extreme_choice_does_not_set_a_preferences_scale(build, data):
    bomb = {"r": {"task": "bret", "column": "boxes"}}
    data.loc[0, "boxes"] = 90
    before = scales(build("y ~ r", preferences=bomb))
    data.loc[0, "boxes"] = 99  # r below -67
    np.testing.assert_allclose(scales(build("y ~ r", preferences=bomb)), before)


@pytest.mark.parametrize("choice", [0, 5, 9])
def test_everyone_may_make_the_same_choice(build, data, choice):
    data["safe"] = choice
    problem = build("y ~ r*female")
    assert ((scales(problem) > 0.1) & (scales(problem) < 50)).all()
    assert 0 < problem.preferences[0].sd_prior.location < 1


def test_a_terms_prior_beats_its_groups(build):
    stated = {"coefficients": "cauchy(0, 2)", "degree": "normal(1, 3)", "female : r": "flat"}
    regression = build("y ~ r*female + degree", priors=stated).regression
    priors = dict(zip(regression.terms, regression.priors, strict=True))
    assert priors["Intercept"] == priors["r"] == Prior(scale=2, df=1)
    assert priors["degree[T.ma]"] == priors["degree[T.phd]"] == Prior(location=1, scale=3)
    assert priors["r:female"].scale == np.inf


def test_a_stated_prior_of_the_constant_holds_at_zero(build):
    assert build("y ~ r", priors={"r": "normal(0, 1)"}).regression.centre is not None
    assert build("y ~ r", priors={"Intercept": "normal(0, 1)"}).regression.centre is None
    assert (
        build("score ~ r", family="ordered_logit", priors={"cut": "flat"}).regression.centre is None
    )


def test_every_printed_name_can_be_set(build, data):
    data["who"] = np.arange(len(data)) // 2
    for column in ("safe", "boxes", "female"):
        data[column] = data.groupby("who")[column].transform("first")
    heavy = {"population": {"distribution": "student_t"}}
    keys = {
        "family": "ordered_logit",
        "id": "who",
        "preferences": {
            "r": {"task": "holt_laury", "column": "safe", "coding": "safe_count"} | heavy,
            "s": {"task": "bret", "column": "boxes"} | heavy,
        },
    }
    formula = "score ~ r + log(1-s) + female"
    names = list(prior_table(build(formula, **keys)).parameter)
    assert {
        "cut",
        "sd(person)",
        "mean(r)",
        "mean(log(1 - s)):female",
        "sd(log(1 - s))",
        "df",
        "cor",
    } < set(names)
    stated = {name: f"student_t(3, 0, {k + 1})" for k, name in enumerate(names)} | {"cor": "lkj(4)"}
    table = prior_table(build(formula, priors=stated, **keys))
    assert [text[: text.index(")") + 1] for text in table.prior] == list(stated.values())


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"femal": "normal(0, 1)"}, "Did you mean 'female'"),
        ({"sigma": "normal(0, 1)"}, "no 'sigma'"),
        ({"r": "lkj(2)"}, "prior for `cor`"),
    ],
)
def test_refused_priors(build, priors, message):
    with pytest.raises(InputError, match=message):
        build("y ~ r + female", priors=priors)
