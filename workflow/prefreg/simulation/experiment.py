"""Simulates the data that a study describes, given true values for its parameters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefreg.expressions.formula import Terms, read_formula, read_terms
from prefreg.simulation.group_effects import GroupEffect, draw_group_effects, memberships
from prefreg.simulation.outcomes import Truth, draw_outcome
from prefreg.simulation.respondents import NATURAL, Columns, draw_answers
from prefreg.study.preference import LOG_TERMS
from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats


@dataclass(frozen=True)
class Experiment:
    """What a researcher would see, and what lay behind it. Each has a value for each row."""

    data: pd.DataFrame
    covariates: Columns
    preferences: Columns  # on their populations' scales
    group_effects: list[GroupEffect]  # on the outcome


def simulate(
    study: Study, truth: Truth, people: int, rng: np.random.Generator, rounds: int = 1
) -> Experiment:
    """One data set, with a column `id` and `rounds` rows for each person.

    Terms are products of plain columns and preferences. Of the columns, `female` is 1 for every
    second person, `treated` is 1 at random in half of the rows, `bonus` is 1 in every second
    session, `price` is standard normal by row, and any other is so by person. If a preference is
    the outcome, each row is a wave. With one `rng` state, studies that differ only in their tasks
    get the same people.
    """
    person = np.repeat(np.arange(people), rounds)
    unit = np.arange(len(person)) if study.explained else person
    covariates = {name: _covariate(name, person, rng) for name in covariate_names(study)}
    members, formula = memberships(person), read_formula(study.formula)[1]
    sides = {name: _mean_terms(study, name, formula) for name in study.preferences}
    deviations = _deviations(study, truth, int(unit[-1]) + 1, rng)[unit]
    preferences = {}
    for (name, terms), deviation in zip(sides.items(), deviations.T, strict=True):
        shared = draw_group_effects(terms, truth, members | covariates, rng, f"{name}|")
        deviation = deviation + sum(effect.on(covariates) for effect in shared)
        preferences[name] = population_mean(name, truth, covariates) + deviation
    effects = draw_group_effects(formula, truth, members | covariates, rng)
    outcome = {}
    if not study.explained:
        index = linear_index(study, truth, {**covariates, **regressors(study, preferences)})
        index = index + sum(effect.on(covariates) for effect in effects)
        outcome = draw_outcome(study, truth, index, rng)
    first = np.unique(unit, return_index=True)[1]
    by_unit = {name: values[first] for name, values in preferences.items()}
    answers = draw_answers(study, truth, by_unit, rng).iloc[unit].reset_index(drop=True)
    grouped = {name for terms in (formula, *sides.values()) for g in terms.groups for name in g.by}
    groups = {name: values for name, values in members.items() if name in grouped}
    data = pd.DataFrame({"id": members["id"], **outcome, **covariates, **groups})
    return Experiment(pd.concat([data, answers], axis=1), covariates, preferences, effects)


def _mean_terms(study: Study, preference: str, formula: Terms) -> Terms:
    stated = study.preferences[preference].population.mean
    return read_terms(stated) if stated else formula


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
    """The regression's right-hand side, without group effects."""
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
    if name == "bonus":
        return memberships(person)["session"] % 2.0
    if name == "price":
        return rng.normal(size=len(person))
    return rng.normal(size=person[-1] + 1)[person]


def _deviations(study: Study, truth: Truth, people: int, rng: np.random.Generator) -> Floats:
    names = list(study.preferences)
    upper = np.array([[truth.get(f"cor({a},{b})", 0.0) for b in names] for a in names], ndmin=2)
    factor = np.linalg.cholesky(np.eye(len(names)) + upper + upper.T)
    deviations = rng.normal(size=(people, len(names))) @ factor.T
    if df := truth.get("df"):
        deviations /= np.sqrt(rng.chisquare(df, (people, 1)) / df)
    return deviations * [truth[f"sd({name})"] for name in names]
