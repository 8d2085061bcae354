import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import prefreg
from prefreg.checks.loo import Predictand, rank_studies
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.study.load import study_from

BOMB = {"task": "bret", "column": "boxes", "careless": False}


def keys_of(formula, **keys):
    sampling = {"ess": 200, "chains": 2}
    return {"formula": formula, "preferences": {"r": BOMB}, "sampling": sampling} | keys


def build(data, formula, **keys):
    study = study_from(keys_of(formula, **keys))
    return build_problem(study, build_sample(study, data))


@pytest.fixture(scope="module")
def people():
    """A treatment lowers log(1 - r), and so raises r."""
    rng = np.random.default_rng(3)
    treated, age = np.arange(300) % 2, rng.normal(size=300)
    logged = -0.1 - 0.5 * treated + 0.2 * age + 0.3 * rng.normal(size=300)
    columns = {"treated": treated, "age": age, "y": rng.normal(size=300)}
    return pd.DataFrame({"id": range(300), "boxes": np.round(100 * expit(logged)), **columns})


@pytest.fixture(scope="module")
def fitted(people):
    return prefreg.fit(keys_of("r ~ treated + age"), people, cores=1)


@pytest.fixture
def waves(people):
    later = people.assign(wave=2, boxes=people["boxes"] + people["id"] % 3)
    return pd.concat([people.assign(wave=1), later], ignore_index=True)


def test_effects_are_on_the_median_preference_in_its_own_units(fitted, people):
    rows = fitted.summary.set_index("term")["mean"]
    constant, treated, age = (rows[f"mean(log(1 - r)){x}"] for x in ("", ":treated", ":age"))
    untreated = np.exp(constant + age * people["age"])
    assert treated == pytest.approx(-0.5, abs=0.1)
    assert rows["mfx:treated"] == pytest.approx(untreated.mean() * -np.expm1(treated), rel=0.01)
    slopes = -age * untreated * np.exp(treated * people["treated"])
    assert rows["mfx:age"] == pytest.approx(slopes.mean(), rel=0.01)


def test_a_tables_coefficients_name_their_scale(fitted):
    assert "treated, on log(1 - r)" in str(prefreg.table([fitted]))


def test_any_study_reports_the_effect_on_the_preference_itself(fitted, people):
    other = prefreg.fit(keys_of("y ~ log(1 - r) + treated + age", family="linear"), people, cores=1)
    effect = other.parameters.set_index("term").at["median(r):treated", "mean"]
    assert effect == pytest.approx(fitted.effects.at[0, "mean"], abs=0.01)


def test_the_midpoint_shortcut_is_least_squares_on_the_midpoints(fitted, people):
    midpoint = 1 - people["boxes"] / (100 - people["boxes"])
    x = np.column_stack([np.ones(300), people[["treated", "age"]]])
    comparisons = {each.method: each for each in fitted.measurement.comparisons}
    found = [row.mean for row in comparisons["midpoint"].estimates]
    assert found == pytest.approx(np.linalg.lstsq(x, midpoint)[0][1:], abs=0.01)


def test_priors_may_name_the_bare_preference(people):
    for name in ("mean(r):treated", "mean(log(1-r)):treated"):
        problem = build(people, "r ~ treated", priors={name: "normal(0, 7)"})
        assert problem.preferences[0].mean.priors[1].scale == 7


@pytest.mark.parametrize("id_key", ["id", ["id", "wave"]])
@pytest.mark.parametrize("rounds", [1, 2])
def test_each_wave_is_a_measurement_and_the_person_a_group(waves, id_key, rounds):
    problem = build(pd.concat([waves] * rounds), "r ~ treated + wave", id=id_key)
    assert (problem.n, problem.head_count) == (600, 300)
    assert [(each.name, each.groups) for each in problem.groupings] == [("log(1 - r)|person", 300)]


def test_a_blank_wave_does_not_borrow_the_others_answer(waves):
    waves.loc[:9, "boxes"] = np.nan
    assert build(waves, "r ~ treated + wave", id="id").n == 590


def test_one_answer_copied_over_rounds_counts_once(people):
    rounds = pd.concat([people.assign(round=1), people.assign(round=2)])
    assert build(rounds, "r ~ treated", id="id").n == 300
    with pytest.raises(prefreg.InputError, match="answered the task only once"):
        build(rounds, "r ~ round", id="id")


def test_repeated_ids_are_not_guessed_at(waves):
    with pytest.raises(prefreg.InputError, match="Add `id: id`"):
        build(waves, "r ~ treated")
    with pytest.raises(prefreg.InputError, match=r"id: \[session, id\]"):
        build(waves.rename(columns={"wave": "session"}), "r ~ treated", id="id")


def test_loo_says_that_it_does_not_apply(people):
    studies = {"own": Predictand.of(build(people, "r ~ treated").model_dump())}
    assert "does not apply" in rank_studies(studies, None).at[0, "remark"]
