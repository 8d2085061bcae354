"""Simulated answers to every measure of a preference, with their noise, errors and carelessness.

Whatever `truth` leaves out is absent: no shift, a loading of 1, no noise and nobody careless.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from prefreg.simulation.outcomes import Truth
from prefreg.study.preference import ElicitedPreference
from prefreg.study.schema import Study
from prefreg.tasks.task import Choosers, Task
from prefreg.tasks.utility import Floats

Columns = Mapping[str, Floats]

NATURAL: dict[str, Callable[[Floats], Floats]] = {
    "identity": np.positive,
    "log": np.exp,
    "log1m": lambda value: 1 - np.exp(value),
}


def measure_labels(name: str, preference: ElicitedPreference) -> dict[str, str]:
    """For each measure, what stands in the brackets of its parameters' names."""
    several = len(preference.measures) > 1
    return {measure: f"{name},{measure}" if several else name for measure in preference.measures}


def noise_for(reliability: float, sd: float) -> float:
    """The noise that gives a measure this reliability, if the preference's part has this SD."""
    return sd * math.sqrt(1 / reliability - 1)


def true_reliabilities(study: Study, truth: Truth) -> dict[str, float]:
    """Of each measure whose noise `truth` gives."""
    found = {}
    for name, preference in study.preferences.items():
        for label in measure_labels(name, preference).values():
            if noise := truth.get(f"noise({label})"):
                signal = truth.get(f"loading({label})", 1) * truth[f"sd({name})"]
                found[f"reliability({label})"] = signal**2 / (signal**2 + noise**2)
    return found


def draw_answers(
    study: Study, truth: Truth, preferences: Columns, rng: np.random.Generator
) -> pd.DataFrame:
    """A row for each person. `preferences` are on their populations' scales."""
    natural = {
        name: NATURAL[preference.scale](preferences[name])
        for name, preference in study.preferences.items()
    }
    tables = []
    for name, preference in study.preferences.items():
        stated = noise_for(preference.reliability or 1, truth[f"sd({name})"])
        for measure, label in measure_labels(name, preference).items():
            shown = truth.get(f"loading({label})", 1) * preferences[name]
            shown = shown + truth.get(f"shift({label})", 0)
            if noise := truth.get(f"noise({label})", stated):
                shown = rng.normal(shown, noise)
            task = preference.measures[measure]
            people = Choosers(shown, natural, rng, preference.scale_of(measure))
            answers = _attentive(task, people, truth.get(f"error_scale({label})", 0))
            tables.append(_with_careless(answers, task, truth, label, rng))
    return pd.concat(tables, axis=1)


def _attentive(task: Task, people: Choosers, error_scale: float) -> pd.DataFrame:
    """`people.value` is on their `scale`. With errors, it wavers afresh in each row of a list."""

    def choose(values: Floats) -> dict[str, np.ndarray]:
        return task.choose(people._replace(value=NATURAL[people.scale](values)))

    if not error_scale:
        return pd.DataFrame(choose(people.value))
    wavering = {row: people.rng.logistic(people.value, error_scale) for row in task.answer_columns}
    return pd.DataFrame({row: choose(values)[row] for row, values in wavering.items()})


def _with_careless(
    answers: pd.DataFrame, task: Task, truth: Truth, label: str, rng: np.random.Generator
) -> pd.DataFrame:
    prefix = f"careless({label}):"
    shares = {name.removeprefix(prefix): truth[name] for name in truth if name.startswith(prefix)}
    if not shares:
        return answers
    chances = [*shares.values(), 1 - sum(shares.values())]
    kinds = rng.choice([*shares, "attentive"], len(answers), p=chances)
    instead = task.choose_carelessly(len(answers), rng)
    for kind in shares:
        answers.loc[kinds == kind] = pd.DataFrame(instead[kind])
    return answers
