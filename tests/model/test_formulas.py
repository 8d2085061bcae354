import numpy as np
import pytest

from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.model.assembly import build_problem
from prefreg.model.problem import Problem
from prefreg.study.load import study_from

BOMB = {"r": {"task": "bret", "column": "boxes"}}


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("y ~ r*female", "Intercept;r;female;r:female"),
        ("y ~ r + degree", "Intercept;r;degree[T.ma];degree[T.phd]"),
        ("y ~ r + C(wave)", "Intercept;r;C(wave)[T.2];C(wave)[T.3]"),
        (
            "y ~ r + C(degree, Treatment(\u201cPhD\u201d))",
            "Intercept;r;C(degree)[T.ba];C(degree)[T.ma]",
        ),
        ("y ~ 0 + r + `net income`", "r;net income"),
        ("y ~ r + log(`net income`) + I(age^2)", "Intercept;r;log(net income);I(age ** 2)"),
        ("y ~ r + (age + female)**2", "Intercept;r;age;female;age:female"),
        ("I(score > 3) ~ r - 1", "r"),
    ],
)
def test_term_names(build, formula, terms):
    assert build(formula).regression.terms == terms.split(";")


def test_design_holds_the_data_with_the_preference_as_one(build, data):
    problem = build("y ~ r*female + log(`net income`) + I(degree == 'MA')")
    ones = np.ones(len(data))
    expected = [
        ones,
        ones,
        data.female,
        np.log(data["net income"]),
        data.degree == "ma",
        data.female,
    ]
    np.testing.assert_allclose(problem.regression.x, np.column_stack(expected))
    assert problem.multiplies == [-1, 0, -1, -1, -1, 0]


@pytest.mark.parametrize(
    "written", ["log(1-r)", "log( 1 -  r )", "log(1 - `r`)", "log(1 \u2013 r)"]
)
def test_a_preference_on_its_log_scale(build, written):
    problem = build(f"y ~ {written}*female", preferences=BOMB)
    assert problem.regression.terms[1::2] == ["log(1 - r)", "log(1 - r):female"]
    assert problem.preferences[0].regressor == "population"
    assert problem.effects[0].name == "mfx:log(1 - r)"


@pytest.mark.parametrize(
    "name", ["player.age", "class", "log", "it's (x)", "größe", "a:b", "_0", "id"]
)
def test_any_column_name_can_be_used(build, data, name):
    data[name] = data.age
    problem = build(f"y ~ r + `{name}` + log(`{name}`)")
    np.testing.assert_allclose(problem.regression.x[:, 3], np.log(data.age))
    np.testing.assert_allclose(problem.preferences[0].mean.x[:, 1], data.age)
    assert problem.effects[2].name == f"mfx:{name}"


@pytest.mark.parametrize(
    "code",
    [
        "open('PATH', 'w')",
        "I(__import__('pathlib').Path('PATH').touch())",
        "{age.to_csv('PATH')}",
        "np.save('PATH', age)",
        "I([open('PATH', 'w') for x in age])",
        "C(age, open('PATH', 'w'))",
        "scale(age, open('PATH', 'w'))",
    ],
)
def test_a_formula_runs_no_code(build, tmp_path, code):
    with pytest.raises(InputError, match="formula"):
        build("y ~ r + " + code.replace("PATH", str(tmp_path / "made")))
    assert not list(tmp_path.iterdir())


def test_conditions_combine_without_brackets(build, data):
    x = build("y ~ r + I(age > 30 & female == 1 | wave == 2)").regression.x
    np.testing.assert_array_equal(x[:, 2], (data.age > 30) & (data.female == 1) | (data.wave == 2))


def test_a_formula_has_the_functions_and_conditions_of_a_filter(build, data):
    x = build("y ~ r + min(age, 40) + I(!(degree %in% c('ba', 'ma')))").regression.x
    np.testing.assert_array_equal(x[:, 2], np.minimum(data.age, 40))
    np.testing.assert_array_equal(x[:, 3], data.degree == "phd")


def test_text_in_the_data_stays_text(build, data):
    data["degree"] = data.degree.replace({"phd": "{z.__class__} 1/0"})
    assert "degree[T.{z.__class__} 1/0]" in build("y ~ r + degree").regression.terms


def test_population_mean_takes_the_person_level_terms_by_default(build, data):
    data["who"] = np.arange(len(data)) // 3
    for column in ("safe", "female", "degree"):
        data[column] = data.groupby("who")[column].transform("first")
    problem = build("y ~ r + r:female + age + degree", id="who")
    mean = problem.preferences[0].mean
    assert set(mean.terms) == {"Intercept", "female", "degree[T.ma]", "degree[T.phd]"}
    assert mean.x.shape == (40, 4)
    assert [each.name for each in problem.groupings] == ["person"]


def test_a_problem_survives_json(build):
    problem = build("score ~ r*female + degree", family="ordered_logit", explain_gap="female")
    text = problem.model_dump_json()
    assert Problem.model_validate_json(text).model_dump_json() == text


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ r + I(r**3)", "can enter as r, but not as"),
        ("y ~ log(r)", "scale: log"),
        ("y ~ I(r*female)", "r:column"),
        ("y ~ C(r)", "not as C"),
        ("r ~ age", "since the preference r is the outcome"),
        ("y ~ r + y", "both sides"),
        ("y + score ~ r", "one outcome"),
        ("y ~ r + age**2", r"I\(age\*\*2\)"),
        ("y ~ r + 1 | wave", "brackets of its own"),
        ("y ~ r + lg(age)", "Did you mean 'log'"),
        ("y ~ r + log(female)", "undefined or infinite"),
        ("y ~ r + log(degree)", "column 'degree'.* is not a number"),
        ("y ~ r + I(degree == 'phdd')", "Did you mean 'phd'"),
        ("y ~ r + I(age + 9**9**9**9)", "undefined or infinite"),
        ("y ~ r + poly(age, 1000000)", "up to 20"),
        ("y ~ r + (age", "cannot read"),
        ("y ~ r + net income", "backticks"),
        ("y ~ r + .", "cannot read"),
        ("y ~ r + age + I(2*age + 1)", "collinear with Intercept, age"),
        ("y ~ r + wave + C(wave)", "collinear"),
        ("y ~ r + r:female + r:I(1 - female)", "collinear with r, r:female"),
        ("y ~ r + I(age > 0)", "same in every row"),
        ("y ~ " + "*".join(f"I(age + {k})" for k in range(40)), "limit of 200 terms"),
        ("y ~ (age + female + wave)**99", "limit of 200 terms"),
        ("y ~ r + C(age):C(boxes)", "limit is 200"),
        ("y ~ r + C(amount)", "120 categories, and the limit is 100"),
    ],
)
def test_refused_formulas(build, formula, message):
    with pytest.raises(InputError, match=message):
        build(formula)


def test_refused_models(build, data):
    risk = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
    data["invested"] = data.safe - 2
    stake = {"task": "gneezy_potters", "column": "invested", "endowment": 10, "multiple": 3}
    stake["win_chance"] = 0.5
    for row in range(10):
        data[f"row{row}"] = np.where(data.safe > row, "A", "B")
    rows = {
        "task": "holt_laury",
        "columns": [f"row{row}" for row in range(10)],
        "codes": {"safe": "A", "risky": "B"},
        "inconsistent": "mistakes",
    }
    assert build("y ~ r", preferences={"r": rows}).preferences[0].measures[0].rows
    for formula, keys, message in [
        ("y ~ r", {"random_effect": True}, "everyone has one row"),
        (
            "y ~ r",
            {"preferences": {"r": rows}, "sampling": {"method": "sampled"}},
            "method: sampled",
        ),
        ("y ~ r + s + t", {"preferences": {"r": rows, "s": risk, "t": risk}}, "at most 2"),
        ("y ~ r", {"preferences": {"r": stake | {"population": {"jacobian": False}}}}, "improper"),
        ("y ~ r:s", {"preferences": {"r": risk, "s": risk}}, "multiplies preferences"),
        ("y ~ r + log(1 - r)", {"preferences": BOMB}, "not both"),
    ]:
        with pytest.raises(InputError, match=message):
            build(formula, **keys)


def test_value_labels_name_categories_and_choose_the_reference(data, tmp_path):
    labels = {"wave": {1: "Control", 2: "Match", 3: "Rebate"}}
    data[["y", "wave"]].to_stata(tmp_path / "d.dta", value_labels=labels)

    def fit(formula):
        study = study_from({"data": tmp_path / "d.dta", "formula": formula, "family": "logit"})
        sample = build_sample(study)
        return build_problem(study, sample), sample.notes

    for reference in ("'match'", 2):
        problem, notes = fit(f"y ~ C(wave, Treatment({reference}))")
        names = ["C(wave)[T.Control]", "C(wave)[T.Rebate]"]
        assert (problem.regression.terms[1:], notes) == (names, [])
        assert [effect.name for effect in problem.effects] == [f"mfx:{name}" for name in names]
    assert "use C(wave)" in fit("y ~ wave")[1][0]
