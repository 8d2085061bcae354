"""Simulates the data that a study describes, given true values for its parameters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefreg.expressions.formula import read_formula, read_terms
from prefreg.simulation.answers import NATURAL, Columns, draw_answers
from prefreg.simulation.outcomes import Truth, draw_outcome
from prefreg.study.preference import LOG_TERMS
from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats


@dataclass(frozen=True)
class Experiment:
    """What a researcher would see, and what lay behind it. Each has a value for each row."""

    data: pd.DataFrame
    covariates: Columns
    preferences: Columns  # on their populations' scales
    person_effect: Floats


def simulate(
    study: Study, truth: Truth, people: int, rng: np.random.Generator, rounds: int = 1
) -> Experiment:
    """One data set, with a column `id` and `rounds` rows for each person.

    Terms are products of plain columns and preferences. Of the columns, `female` is 1 for every
    second person, `treated` is 1 at random in half of the rows, and any other is standard normal
    by person. With one `rng` state, studies that differ only in their tasks get the same people.
    """
    person = np.repeat(np.arange(people), rounds)
    covariates = {name: _covariate(name, person, rng) for name in covariate_names(study)}
    deviations = _deviations(study, truth, people, rng)[person]
    preferences = {
        name: population_mean(name, truth, covariates) + deviation
        for name, deviation in zip(study.preferences, deviations.T, strict=True)
    }
    effect = truth.get("sd(person)", 0.0) * rng.normal(size=people)[person]
    index = linear_index(study, truth, {**covariates, **regressors(study, preferences)}) + effect
    outcome = draw_outcome(study, truth, index, rng)
    by_person = {name: values[::rounds] for name, values in preferences.items()}
    answers = draw_answers(study, truth, by_person, rng).iloc[person].reset_index(drop=True)
    data = pd.DataFrame({"id": person + 1, **outcome, **covariates})
    return Experiment(pd.concat([data, answers], axis=1), covariates, preferences, effect)


def covariate_names(study: Study) -> list[str]:
    """The columns in the formula and in the populations' means."""
    names = read_formula(study.formula)[1].columns
    for task in study.preferences.values():
        names += read_terms(task.population.mean or "1").columns
    return [name for name in dict.fromkeys(names) if name not in study.preferences]


def regressors(study: Study, preferences: Columns) -> dict[str, Floats]:
    """Each preference in every form in which a formula may hold it."""
    forms = {}
    for name, task in study.preferences.items():
        forms[name] = NATURAL[task.scale](preferences[name])
        if task.scale in LOG_TERMS:
            forms[LOG_TERMS[task.scale].format(name)] = preferences[name]
    return forms


def linear_index(study: Study, truth: Truth, columns: Columns) -> Floats:
    """The regression's right-hand side, without the random effect."""
    terms = [":".join(f.label for f in term) for term in read_formula(study.formula)[1].terms]
    return _combine(truth.get("Intercept", 0.0), {term: truth[term] for term in terms}, columns)


def population_mean(preference: str, truth: Truth, covariates: Columns) -> Floats:
    """It depends on the terms that `truth` has a coefficient for."""
    name = f"mean({preference})"
    slopes = {key.partition(":")[2]: v for key, v in truth.items() if key.startswith(f"{name}:")}
    return _combine(truth[name], slopes, covariates)


def _combine(constant: float, slopes: Truth, columns: Columns) -> Floats:
    total = np.array(constant)
    for term, slope in slopes.items():
        total = total + slope * np.prod([columns[name] for name in term.split(":")], axis=0)
    return total


def _covariate(name: str, person: np.ndarray, rng: np.random.Generator) -> Floats:
    if name == "female":
        return person % 2.0
    if name == "treated":
        return rng.permutation(len(person)) % 2.0
    return rng.normal(size=person[-1] + 1)[person]


def _deviations(study: Study, truth: Truth, people: int, rng: np.random.Generator) -> Floats:
    names = list(study.preferences)
    upper = np.array([[truth.get(f"cor({a},{b})", 0.0) for b in names] for a in names], ndmin=2)
    factor = np.linalg.cholesky(np.eye(len(names)) + upper + upper.T)
    deviations = rng.normal(size=(people, len(names))) @ factor.T
    if df := truth.get("df"):
        deviations /= np.sqrt(rng.chisquare(df, (people, 1)) / df)
    return deviations * [truth[f"sd({name})"] for name in names]
