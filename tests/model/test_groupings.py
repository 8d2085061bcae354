import numpy as np
import pandas as pd
import pytest

from prefreg.cli.overview import overview
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.model.assembly import build_problem
from prefreg.model.outcome_notes import outcome_notes
from prefreg.model.prior_table import prior_table
from prefreg.study.load import study_from

LIST = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}


@pytest.fixture
def lab():
    """Eight sessions of two groups of three people, over four rounds. Codes restart."""
    rng = np.random.default_rng(2)
    person = np.repeat(np.arange(48), 4)
    return pd.DataFrame(
        {
            "id": person,
            "session": person // 6,
            "group": person // 3 % 2 + 1,
            "subject": person % 6 + 1,
            "round": np.tile([1, 2, 3, 4], 48),
            "treated": person // 6 % 2,
            "bonus": rng.permutation(16)[person // 3] % 2,
            "female": rng.integers(0, 2, 48)[person],
            "safe": rng.integers(2, 9, 48)[person],
            "price": rng.normal(size=192),
            "frame": rng.choice(["gain", "loss"], 192),
            "game": rng.choice(["a", "b", "c"], 192),
            "y": rng.normal(size=192),
        }
    )


def study_of(formula, **keys):
    usual = {"id": "id", "family": "linear", "preferences": {"r": LIST}}
    return study_from({"formula": formula} | usual | keys)


def build(data, formula, **keys):
    study = study_of(formula, **keys)
    return build_problem(study, build_sample(study, data))


def effects(problem):
    """For each grouping, its number of groups and its terms' blocks."""
    found = {}
    for each in problem.groupings:
        names = [*problem.regression_of(each).terms, "1"]
        terms = [names[column] for column in each.columns]
        found[each.name] = each.groups, dict(zip(terms, each.blocks, strict=True))
    return found


ONE = {"1": 0}


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("(1 | id)", {"person": (48, ONE)}),
        ("(1|session/id)", {"session": (8, ONE), "person": (48, ONE)}),
        ("(1 | subject)", {"person": (48, ONE)}),
        ("(price | id)", {"person": (48, {"1": 0, "price": 0})}),
        ("(1 + price || id)", {"person": (48, {"1": 0, "price": 1})}),
        ("(1 | id) + (0 + price | id)", {"person": (48, {"1": 0, "price": 1})}),
        ("(price - 1 | id)", {"person": (48, {"price": 0})}),
        ("(1 | id) + (1 | group)", {"person": (48, ONE), "group": (16, ONE)}),
        ("(1 | id) + (1 | round)", {"person": (48, ONE), "round": (4, ONE)}),
        ("(1 | id) + (1 | session:round)", {"person": (48, ONE), "session:round": (32, ONE)}),
        (
            "(1 | Session/group) + (1 | id)",
            {"Session": (8, ONE), "Session:group": (16, ONE), "person": (48, ONE)},
        ),
    ],
)
def test_groupings_mean_what_they_do_in_lme4(lab, terms, expected):
    assert effects(build(lab, f"y ~ r + price + {terms}")) == expected
    assert effects(build(lab, f"y ~ {terms} + r + price")) == expected


@pytest.mark.parametrize("written", ["id", "subject"])
def test_id_stands_for_people_however_they_are_identified(lab, written):
    lab = lab.drop(columns="id").rename(columns={"session": "day"})
    problem = build(lab, f"y ~ r + price + (1 | {written})", id=["day", "subject"])
    assert effects(problem) == {"person": (48, ONE)}


def test_each_row_keeps_its_group_in_a_shuffled_file(lab):
    lab = lab.assign(y=lab["session"] + 0.0).sample(frac=1, random_state=1)
    problem = build(lab, "y ~ r + (1 | session)")
    pairs = set(zip(problem.groupings[0].group, problem.outcome.lower, strict=True))
    assert len(pairs) == 8


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ r + (1 + price | id)", r"Add `\+ price`"),
        ("y ~ r + (1 + r | session)", "has a preference"),
        ("y ~ r + price + (1 | id) + (price | id)", "intercept varies twice"),
        ("y ~ r + frame + (0 + frame | id)", "coded alike"),
        ("y ~ r + (1 | id:round)", "has one row"),
        ("y ~ r * (1 | session)", "brackets of its own"),
        ("y ~ r + (1 | log(session))", "brackets of its own"),
        ("y ~ r + (1 | )", "formula"),
        ("y ~ r + (1 | session | id)", "brackets of its own"),
        ("y ~ r + (1 | sesion)", "Did you mean 'session'"),
    ],
)
def test_refused_groupings(lab, formula, message):
    with pytest.raises(InputError, match=message):
        build(lab, formula)


def test_numeric_and_two_valued_terms_get_independent_personal_slopes(lab):
    problem = build(lab, "y ~ r*price + frame + game + female*price")
    assert effects(problem) == {"person": (48, {"1": 0, "price": 1, "frame[T.loss]": 2})}
    assert not build(lab, "y ~ r + price", random_effect=False).groupings


def test_default_slopes_do_not_depend_on_a_columns_origin(lab):
    problems = [build(each, "y ~ r + round") for each in (lab, lab.assign(round=lab["round"] + 50))]
    first, second = (each.groupings[0].design(each.regression.x) for each in problems)
    assert first == pytest.approx(second)


def test_two_rounds_show_no_slope_on_the_round(lab):
    problem = build(lab[lab["round"] < 3], "y ~ r + round*female + price")
    assert effects(problem) == {"person": (48, {"1": 0, "price": 1})}


@pytest.mark.parametrize(
    ("column", "written"),
    [
        *((name, name) for name in ("session", "SessionID", "lab_session", "village", "cohort")),
        ("session.code", "`session.code`"),
    ],
)
def test_a_treatment_assigned_by_session_needs_a_word_on_sessions(lab, column, written):
    lab = lab.drop(columns="group").rename(columns={"session": column})
    with pytest.raises(InputError) as refusal:
        build(lab, "y ~ r + treated")
    assert f"(1 | {written})" in str(refusal.value)
    assert column in effects(build(lab, f"y ~ r + treated + (1 | {written})"))
    assert list(effects(build(lab, "y ~ r + treated", independent=column))) == ["person"]


@pytest.mark.parametrize(
    "column", ["group", "Group", "matching_group", "pg.1.group.id_in_subsession"]
)
def test_a_treatment_assigned_by_groups_whose_codes_restart_is_found(lab, column):
    with pytest.raises(InputError, match=f"16 groups of '{column}'"):
        build(lab.rename(columns={"group": column}), "y ~ r + bonus + (1 | session)")


def test_a_treatment_derived_from_the_session_is_found(lab):
    with pytest.raises(InputError, match=r"\(1 \| session\)"):
        build(lab, "y ~ r + late", derive={"late": "session > 3"})


def test_columns_that_only_look_like_groups_are_passed_over(lab):
    people = lab.drop(columns=["session", "group"])
    for other in (
        {"group": lab["treated"]},
        {"session_id": lab["id"]},
        {"age_group": lab["session"]},
    ):
        assert list(effects(build(people.assign(**other), "y ~ r + treated"))) == ["person"]
    assert list(effects(build(lab, "y ~ r + female + C(session)"))) == ["person"]


def test_a_default_mean_takes_the_groups_by_which_a_covariate_was_assigned(lab):
    assert "r|session" in effects(build(lab, "y ~ r + treated + (1 | session/group)"))
    assert "r|session" not in effects(build(lab, "y ~ r + female + (1 | session)"))


def test_a_stated_mean_may_have_groups_and_each_printed_prior_can_be_set(lab):
    keys = {"preferences": {"r": LIST | {"population": {"mean": "female + (female | session)"}}}}
    names = prior_table(build(lab, "y ~ r + price + (price | id)", **keys))["parameter"]
    assert {"sd(r|session):female", "cor(r|session)", "cor(person)"} < set(names)
    priors = {name: "lkj(7)" if name.startswith("cor") else "normal(0, 7)" for name in names}
    stated = prior_table(build(lab, "y ~ r + price + (price | id)", priors=priors, **keys))
    assert stated["prior"].str.contains(r"7\)").all()


def test_tables_say_when_groups_are_too_few(lab):
    formula = "y ~ r + treated + (1 | session)"
    assert not outcome_notes(build(lab, formula))
    assert "2 degrees of freedom" in outcome_notes(build(lab[lab["session"] < 4], formula))[0]


def test_check_shows_the_slopes(lab, tmp_path):
    lab.to_csv(tmp_path / "lab.csv", index=False)
    text = overview(study_of("y ~ r + price", data=tmp_path / "lab.csv"))
    assert "Intercept; price" in text and "sd(person):price" in text and "(1 | id)" in text
