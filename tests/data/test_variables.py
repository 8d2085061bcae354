"""A variable is its source column, and a category is its code."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.study.load import load_study

ARMS = {"mfx:arm[T.high]": 2, "mfx:arm[T.low]": 0}


@pytest.fixture
def truth(people):
    return {
        "mfx:age": (0.3 - 0.006 * people.age + 0.02 * people.female).mean(),
        "mfx:female": (0.5 + 0.02 * people.age).mean(),
        **ARMS,
    }


@pytest.mark.parametrize(
    ("terms", "derive"),
    [
        ("age*female + I(AGE^2)", {}),
        ("age + female + Female:Age + I(`Age`^2)", {}),
        ("age*female + age2", {"age2": "Age^2"}),
        ("age + female + both + age2", {"both": "female*age", "age2": "age*age"}),
        ("age*female + curve", {"c": "center(age)", "curve": "c^2 / 100"}),
        ("c*female + c2", {"c": "age - 40", "c2": "(age - 30)^2"}),
        ("age*female + age2", {"age": "2025 - born", "age2": "(2025 - born)^2"}),
        ("age*female + age2", {"age": "age + 1", "age2": "age^2"}),
        ("c.age##c.age + c.age##c.female", {}),
        ("age + c.age#c.age + female + c.Female#c.age", {}),
    ],
)
def test_one_variable_has_one_effect(estimates, people, truth, terms, derive):
    data = people.assign(born=2025 - people.age)
    assert estimates(data, f"y ~ {terms} + arm", derive=derive) == approx(truth, abs=1e-6)


def test_a_derived_column_keeps_its_effect_unless_other_variables_fix_it(estimates, people):
    people["y"] = 3 * (people.age > 40) + 0.1 * people.age + 2 * (people.female == 0)
    derive = {"old": "age > 40", "male": "female == 0", "unused": "age^3"}
    found = estimates(people, "y ~ age + old + male", derive=derive)
    assert found == approx({"mfx:age": 0.1, "mfx:old": 3, "mfx:male": 2})
    moved = estimates(
        people, "y ~ age + old + male", derive=derive, effects={"AGE": {"from": 35, "to": 45}}
    )
    assert moved["mfx:age"] == approx(4)


def test_a_dummy_derived_from_a_category_moves_with_it(estimates, people):
    people["y"] = (people.arm == "high") * people.age
    found = estimates(people, "y ~ arm + age + high:age", derive={"high": "arm == 'high'"})
    assert found == approx(
        {
            "mfx:arm[T.high]": people.age.mean(),
            "mfx:arm[T.low]": 0,
            "mfx:age": (people.arm == "high").mean(),
        },
        abs=1e-6,
    )


@pytest.mark.parametrize(
    "terms",
    [
        "C(arm, Treatment('low')) + age + C(Arm):age",
        "age + C(arm):age + relevel(factor(arm), ref = 'low')",
        "C(arm, Treatment('low')) + age + arm:age",
    ],
)
def test_one_variable_has_one_reference(problem_of, people, terms):
    risk = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
    r = risk | {"population": {"mean": "ARM"}}
    problem = problem_of(people, f"y ~ r + {terms}", preferences={"r": r})
    names = problem.regression.terms + problem.preferences[0].mean.terms
    assert sum("T.base" in name for name in names) == 3
    assert not any("T.low" in name for name in names)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("i.wave", "C(wave)"),
        ("factor(wave) + as.factor(female)", "C(wave) + C(female)"),
        ("ib2.wave", "C(wave, Treatment(2))"),
        ("i.wave##c.age", "C(wave)*age"),
        ("i.wave ## i.female", "C(wave)*C(female)"),
        ("age + i.arm#c.age", "age + C(arm):age"),
    ],
)
def test_stata_and_r_terms_mean_what_their_users_do(problem_of, people, theirs, ours):
    one, other = (problem_of(people, f"y ~ {terms}").model_dump_json() for terms in (theirs, ours))
    assert one == other


def test_a_column_may_be_named_like_a_stata_term(problem_of, people):
    problem = problem_of(people.assign(**{"c.age": people.wave}), "y ~ c.age")
    assert problem.regression.x[:, 1].tolist() == people.wave.tolist()


@pytest.mark.parametrize(
    ("formula", "keys", "message"),
    [
        ("y ~ wave##c.age", {}, "write i.wave for categories or c.wave"),
        ("y ~ i.(arm wave)", {}, r"\(C\(arm\) \+ C\(wave\)\)"),
        ("relevel(factor(female), ref=1) ~ age", {}, "levels"),
        ("y ~ age*age", {}, r"I\(age\*\*2\)"),
        ("y ~ C(arm, Treatment('low')) + C(ARM, Treatment('high')):age", {}, "two references"),
        ("y ~ lag(age)", {}, "needs `id`"),
        ("y ~ lag(age)", {"id": "safe"}, r"lag\(age, order_by=COLUMN\)"),
        ("y ~ lag(age, order_by=wave)", {"id": "safe"}, "repeats a round"),
        (
            "y ~ a9",
            {"derive": {"a0": "arm", **{f"a{k + 1}": f"paste(a{k}, a{k})" for k in range(40)}}},
            "at most 200 characters",
        ),
    ],
)
def test_refusals_give_the_fix(problem_of, people, formula, keys, message):
    with pytest.raises(InputError, match=message):
        problem_of(people, formula, **keys)


@pytest.mark.parametrize("term", ["lag(x)", "L.x", "lag(X, 1, order_by = Period)", "before"])
def test_a_lag_follows_the_rounds_and_not_the_file(estimates, term):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(12, 6))
    y = 2 * x + 5 * np.roll(x, 1, axis=1)
    y[:, 0] = 1000  # these rows have no lag, and must leave the sample
    who, period = np.indices(x.shape)
    data = pd.DataFrame({"who": who.ravel(), "period": period.ravel(), "x": x.ravel()})
    data = data.assign(y=y.ravel()).drop([8, 21]).sample(frac=1, random_state=1)
    found = estimates(data, f"y ~ x + {term}", id="who", derive={"before": "lag(x)"})
    assert list(found.values()) == approx([2, 5])


def test_numbers_equal_to_twelve_digits_are_one_category(estimates):
    p = np.array([0.1 + 0.2, 0.3, 0.6, 0.2 + 0.4] * 3)
    data = pd.DataFrame({"p": p, "y": 10 * p})
    assert estimates(data, "y ~ C(p)") == approx({"mfx:C(p)[T.0.6]": 3})
    assert estimates(data, "y ~ I(p == 0.3)") == approx({"mfx:I(p == 0.3)": -3})


def test_codes_that_share_a_label_stay_apart(estimates, people, tmp_path):
    labels = {"wave": {1: "Control", 2: "Bonus", 3: "Bonus"}}
    people.assign(y=people.wave**2).to_stata(tmp_path / "d.dta", value_labels=labels)
    assert estimates(tmp_path / "d.dta", "y ~ C(wave)") == approx(
        {"mfx:C(wave)[T.Bonus (2)]": 3, "mfx:C(wave)[T.Bonus (3)]": 8}
    )
    with pytest.raises(InputError, match="names several"):
        estimates(tmp_path / "d.dta", "y ~ C(wave, Treatment('Bonus'))")


@pytest.mark.parametrize(
    ("rest", "is_cut"),
    [
        ("## c.wave", True),
        ("# female", True),
        ("#i.arm + log(wave)", True),
        (" # baseline", False),
        ("# age is in years", False),
    ],
)
def test_a_formula_cut_short_by_a_hash_is_noticed(people, tmp_path, rest, is_cut):
    (tmp_path / "s.yaml").write_text(f"family: linear\nformula: y ~ c.age {rest}\n")
    study = load_study(tmp_path / "s.yaml")
    if is_cut:
        with pytest.raises(InputError, match=r'in quotes: "y ~ c\.age #'):
            build_sample(study, people)
    else:
        assert list(build_sample(study, people).rows) == ["y", "age"]
