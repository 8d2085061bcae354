"""People simulated from the corrected models, with the published estimates as the truth."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from prefreg.chapter.catalogue import EXAMPLES, STUDIES
from prefreg.chapter.cleaners.cooperation import COVARIATES
from prefreg.chapter.layouts import LAYOUTS, LOG_DENSITY, VARIABLES
from prefreg.chapter.printed import read_printed
from prefreg.inference.posterior import Array
from prefreg.study.load import load_study
from prefreg.tasks.task import Choosers, Task

MATCHES = 13
_TRUST_POPULATION = {"mean(r)": 0.8, "sd(r)": 0.6, "df": 1.5}
_CUTS = np.linspace(-2.5, 4.0, 10)
# What the chapter does not print, we assume.
_ASSUMED = {
    "competition": {},
    "cooperation": {
        "Intercept": -1.5,
        "mean(r)": 0.5,
        "sd(r)": 0.5,
        "mean(delta)": -4.9,
        "sd(delta)": 3.5,  # one in eight is never patient, which makes a spike in Figure 9.1
        "cor(r,delta)": 0.2,
        "sd(person)": 2.0,
    },
    "trust_binary": {"Intercept": 0.0} | _TRUST_POPULATION,
    "trust_scale": {f"cut[{i}]": cut for i, cut in enumerate(_CUTS, 1)} | _TRUST_POPULATION,
}
# Where only marginal effects are printed, a coefficient is its effect over this mean slope.
_LOGIT_SLOPES = {"cooperation": 0.1, "trust_binary": 0.21}


def truth(example: str) -> dict[str, float]:
    """The coefficients and parameters that an example is simulated from, under our terms."""
    if example == "competition_intensive":  # nothing is printed, so the probit's values serve
        return truth("competition") | {"sigma": 1.5}
    table = next(name for name, its in EXAMPLES.items() if its == example)
    means = read_printed().loc[table]["mean"].astype(float)
    values = {term: means[label] for label, term in LAYOUTS[table].rows.items()}
    if slope := _LOGIT_SLOPES.get(example):
        values = {name: means[label] / slope for label, name in VARIABLES[example].items()}
    unused = {LOG_DENSITY, "mfx:female", "mfx:r"} | ({"Intercept"} if "scale" in example else set())
    return {term: value for term, value in values.items() if term not in unused} | _ASSUMED[example]


def simulate(data_set: str, size: int, rng: Generator) -> pd.DataFrame:
    """`size` people, in the columns of the analysis data. Cooperation has a row for each match."""
    return _SIMULATORS[data_set](size, rng)


def _task(example: str, preference: str) -> Task:
    return load_study(STUDIES[f"{example}-corrected"]).preferences[preference].first


def _answers(task: Task, values: Array) -> Array:
    return np.asarray(task.choose(Choosers(values))[task.answer_columns[0]], float)


def _index(values: dict[str, float], people: pd.DataFrame) -> Array:
    """The linear predictor."""
    terms = [term for term in values if term in people]
    return values.get("Intercept", 0) + people[terms].to_numpy(float) @ [values[t] for t in terms]


def _competitors(size: int, rng: Generator) -> pd.DataFrame:
    true = truth("competition")
    female = rng.integers(2, size=size)
    r = rng.normal(true["mean(r)"] + true["mean(r):female"] * female, true["sd(r)"])
    answers = _answers(_task("competition", "r"), r)
    return pd.DataFrame({"id": np.arange(1, size + 1), "female": female, "r": r, "task_h": answers})


def _competition(size: int, rng: Generator) -> pd.DataFrame:
    people = _competitors(size, rng)
    entered = rng.normal(_index(truth("competition"), people)) > 0
    return people.drop(columns="r").assign(entered=entered.astype(int))


def _competition_intensive(size: int, rng: Generator) -> pd.DataFrame:
    people, true = _competitors(size, rng), truth("competition_intensive")
    share = 1 / (1 + np.exp(-rng.normal(_index(true, people), true["sigma"])))
    return people.drop(columns="r").assign(points=10 * np.round(10 * share))


def _cooperation(size: int, rng: Generator) -> pd.DataFrame:
    true = truth("cooperation")
    people = pd.DataFrame({name: rng.integers(2, size=size) for name in COVARIATES.values()})
    people["charity"] = rng.integers(11, size=size) / 10
    correlation = true["cor(r,delta)"]
    first, second = rng.standard_normal((2, size))
    second = correlation * first + np.sqrt(1 - correlation**2) * second
    r = true["mean(r)"] + true["sd(r)"] * first
    delta = np.exp(true["mean(delta)"] + true["sd(delta)"] * second)
    index = rng.normal(_index(true, people.assign(r=r, delta=delta)), true["sd(person)"])
    people["id"] = np.arange(1, size + 1)
    people["n_risky"] = _answers(_task("cooperation", "r"), r)
    people["n_patient"] = _answers(_task("cooperation", "delta"), delta)
    rows = people.merge(pd.DataFrame({"match": range(1, MATCHES + 1)}), how="cross")
    return rows.assign(cooperated=(rng.logistic(index.repeat(MATCHES)) > 0).astype(int))


def _trust(size: int, rng: Generator) -> pd.DataFrame:
    binary, scale = truth("trust_binary"), truth("trust_scale")
    r = binary["mean(r)"] + binary["sd(r)"] * rng.standard_t(binary["df"], size)
    people = pd.DataFrame(
        {
            "id": np.arange(1, size + 1),
            "invested": _heaped_stakes(r),
            "degree": rng.integers(10, size=size),
            "politics": rng.binomial(10, rng.beta(5, 5, size)),
            "male": rng.integers(2, size=size),
            "age": rng.integers(18, 83, size=size),
        }
    )
    return people.assign(
        trusts=(rng.logistic(_index(binary, people.assign(r=r))) > 0).astype(int),
        trust_score=np.searchsorted(_CUTS, rng.logistic(_index(scale, people.assign(r=r)))),
    )


def _heaped_stakes(r: Array) -> Array:
    """Stakes under which each answer's interval, by the chapter's rule, is close to exact.

    That rule's intervals overlap, so people round to tens except beside the two wide ends.
    """
    fine = {"rounding": "none", "step": 0.1}
    best = _answers(_task("trust_binary", "r").model_copy(update=fine), r)
    from_end = np.minimum(best, 100 - best)
    unit = np.select([from_end < 10, from_end < 15], [100, 1], 10)
    return unit * np.round(best / unit)


_SIMULATORS: dict[str, Callable[[int, Generator], pd.DataFrame]] = {
    "competition": _competition,
    "competition_intensive": _competition_intensive,
    "cooperation": _cooperation,
    "trust": _trust,
}
