import numpy as np
import pytest

from prefreg.errors import InputError


def by_name(problem):
    return {effect.name: effect for effect in problem.effects}


def applied(x, setting):
    x = x.copy()
    x[:, setting.columns] = setting.x if setting.columns else 0
    return x


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ("r*female + age + I(age**2)", "r;r[sd];female;age"),
        ("r + degree*age", "r;r[sd];degree[T.ma];degree[T.phd];age"),
        ("r + C(wave, Treatment(2))", "r;r[sd];C(wave)[T.1];C(wave)[T.3]"),
        ("r + I(age > 40) + log(`net income`)", "r;r[sd];I(age > 40);net income"),
        ("r + I(age/wave)", "r;r[sd];age;wave"),
    ],
)
def test_one_effect_for_each_variable(build, terms, names):
    assert list(by_name(build(f"y ~ {terms}"))) == [f"mfx:{name}" for name in names.split(";")]


def test_a_derivative_runs_through_every_term(build, data):
    problem = build("y ~ r + age + I(age**2) + log(age):female + r:age + I(age*(age > 40))")
    slopes = applied(np.zeros_like(problem.regression.x), by_name(problem)["mfx:age"].after)
    found = dict(zip(problem.regression.terms, slopes.T, strict=True))
    assert (data.age == 40).any()
    for term, expected in {
        "Intercept": 0,
        "r": 0,
        "age": 1,
        "r:age": 1,
        "I(age ** 2)": 2 * data.age,
        "log(age):female": data.female / data.age,
        "I(age * (age > 40))": 1.0 * (data.age > 40),
    }.items():
        np.testing.assert_allclose(found[term], expected, rtol=1e-6)


@pytest.mark.parametrize("basis", ["poly(age, 3)", "bs(age, df=5)", "scale(age)", "cr(age, df=3)"])
def test_a_basis_keeps_the_samples_knots_and_means(build, data, basis):
    # Each basis spans age itself, whose derivative is 1.
    problem = build(f"y ~ r + {basis}")
    x = problem.regression.x
    weights = np.linalg.lstsq(x, data.age)[0]
    slopes = applied(np.zeros_like(x), by_name(problem)["mfx:age"].after)
    np.testing.assert_allclose(slopes @ weights, 1, rtol=1e-5)


def test_dummies_move_together(build, data):
    formula = "y ~ r + degree*age"
    problem = build(formula)
    effect, x = by_name(problem)["mfx:degree[T.phd]"], problem.regression.x
    for setting, (ma, phd) in ((effect.before, (0, 0)), (effect.after, (0, 1))):
        expected = [[1, 1, ma, phd, age, ma * age, phd * age] for age in data.age]
        np.testing.assert_array_equal(applied(x, setting), expected)


def test_stated_effects(build, data):
    data["coded"] = data.female + 1
    effects = by_name(
        build(
            "y ~ r + coded + I(age > 40) + wave + degree",
            effects={
                "coded": {"from": 0, "to": 1},
                "wave": {"from": 1, "to": "observed"},
                "age": {"from": 20, "to": 60},
                "degree": {"from": "PhD", "to": "ma"},
            },
        )
    )
    sides = {name: (e.before.x.tolist(), e.after.x.tolist()) for name, e in effects.items()}
    assert sides["mfx:coded"] == sides["mfx:age"] == ([[0]], [[1]])
    assert sides["mfx:wave"] == ([[1]], [])
    assert sides["mfx:degree"] == ([[0, 1]], [[1, 0]])
    assert build("y ~ r + coded").effects[2].kind == "contrast"
    assert build("y ~ r + female", effects={"female": "derivative"}).effects[2].kind == "derivative"


def test_effects_by_group(build, data):
    effects = by_name(build("y ~ r*female + age", effects_by="female"))
    assert [name for name in effects if "|" in name] == [
        f"mfx:{variable}|female={group}" for variable in ("r", "age") for group in (0, 1)
    ]
    np.testing.assert_array_equal(effects["mfx:r|female=0"].rows, 1 - data.female)


@pytest.mark.parametrize(
    ("terms", "keys", "message"),
    [
        ("age", {"effects": {"agee": "derivative"}}, "Did you mean 'age'"),
        ("degree", {"effects": {"degree": "derivative"}}, "no derivative"),
        ("C(wave)", {"effects": {"wave": {"from": 1, "to": 7}}}, "no category"),
        ("log(age)", {"effects": {"age": {"from": 0, "to": 1}}}, "undefined at age = 0"),
        ("sqrt(age - 18)", {}, "State a contrast"),
        ("age", {"effects_by": "age"}, "needs 2 to 20"),
        ("age", {"explain_gap": "female"}, "add female to the formula"),
        ("wave", {"explain_gap": "wave"}, "needs 2"),
    ],
)
def test_refused_effects(build, data, terms, keys, message):
    data.loc[0, "age"] = 18
    with pytest.raises(InputError, match=message):
        build(f"y ~ r + {terms}", **keys)
