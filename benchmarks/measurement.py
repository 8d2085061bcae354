"""Sets the thresholds of the verdict on one set of simulated studies, and tests them on another.

    ./run python benchmarks/measurement.py {set,test} [--out cases.csv]

A study's measurement has failed if its marginal effect of the preference is more than a fifth away
from that of a regression on the true preferences.
"""

import argparse
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from prefreg.checks import judgement
from prefreg.checks.resolution import resolution
from prefreg.errors import InputError
from prefreg.inference.fit import fit_problem
from prefreg.simulation.recovery import joint_model
from prefreg.study.load import study_from

PEOPLE = 500
TOLERANCE = 0.2
MISS = 3  # a failure that passes counts as much as this many false alarms
SEEDS = {"set": 1, "test": 2}

# All have a mean of 0 and a standard deviation of 1.
POPULATIONS = {
    "normal": lambda rng: rng.normal(size=PEOPLE),
    "right-skewed": lambda rng: (rng.gamma(6, size=PEOPLE) - 6) / np.sqrt(6),
    "left-skewed": lambda rng: (6 - rng.gamma(6, size=PEOPLE)) / np.sqrt(6),
}
# Cut-offs, as quantiles of the population
GROUPS = {
    **{f"{count} equal groups": np.arange(1, count) / count for count in (20, 8, 4, 3)},
    **{f"top {top}% open": np.linspace(0.02, 1 - top / 100, 8) for top in (20, 35, 50, 65, 80)},
}
HOLT_LAURY = [-1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.67618, 0.970581]


class Measured(NamedTuple):
    """A preference's keys, its answers, and the true values of its term in the formula."""

    keys: dict[str, Any]
    answers: dict[str, np.ndarray]
    regressor: np.ndarray
    term: str = "r"


def coarse(rng: np.random.Generator, groups: str, population: str) -> Measured:
    r = POPULATIONS[population](rng)
    edges = np.concatenate([[np.nan], np.quantile(r, GROUPS[groups]), [np.nan]])
    cell = np.searchsorted(edges[1:-1], r)
    keys = {"task": "interval", "lower": "low", "upper": "high"}
    return Measured(keys, {"low": edges[cell], "high": edges[cell + 1]}, r)


def at_the_ends(rng: np.random.Generator, people: int, term: str, careless: bool) -> Measured:
    """Some `people` take no box or every box, whatever their preference."""
    z = rng.normal(-0.25, 0.5, PEOPLE)
    boxes = np.round(100 * expit(z))
    boxes[:people] = rng.choice([0, 100], people)
    keys = {"task": "bret", "column": "boxes", "dominated": "keep", "careless": careless}
    return Measured(keys, {"boxes": boxes}, 1 - np.exp(z) if term == "r" else z, term)


def noisy(rng: np.random.Generator, correlation: float) -> Measured:
    """Two lists, each with an SD of 0.4."""
    r = 0.2 + 0.4 * np.sqrt(correlation) * rng.normal(size=PEOPLE)
    noise = 0.4 * np.sqrt(1 - correlation)
    answers = {name: np.searchsorted(HOLT_LAURY, rng.normal(r, noise)) for name in "ab"}
    lists = {name: {"task": "holt_laury", "column": name, "coding": "safe_count"} for name in "ab"}
    return Measured({"measures": lists}, answers, r)


class Question(NamedTuple):
    """One part of the verdict: the studies that bear on it, and the thresholds to try."""

    studies: list[Callable[[np.random.Generator], Measured]]
    threshold: float
    candidates: list[float]
    passes: Callable[[pd.Series, float], pd.Series]


def _grid(make: Callable[..., Measured], **values: Any) -> list[Any]:
    cases = itertools.product(*values.values())
    return [partial(make, **dict(zip(values, case, strict=True))) for case in cases]


_TERMS = ["r", "log(1 - r)"]
QUESTIONS = {
    "fineness": Question(
        _grid(coarse, groups=GROUPS, population=POPULATIONS),
        judgement.LEAST_RESOLVED,
        [0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9],
        pd.Series.ge,
    ),
    "extremes": Question(
        _grid(at_the_ends, people=[0, 1, 2, 4, 8, 16], term=_TERMS, careless=[False])
        + _grid(at_the_ends, people=[0, 16], term=_TERMS, careless=[True]),
        judgement.MOST_EXTREME,
        [0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7],
        pd.Series.le,
    ),
    "reliability": Question(
        _grid(noisy, correlation=[0.01, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8]),
        judgement.LEAST_RELIABLE,
        [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7],
        pd.Series.ge,
    ),
}


def true_effect(family: str, regressor: np.ndarray, y: np.ndarray) -> float:
    """By least squares or maximum likelihood."""
    if family == "linear":
        return np.polyfit(regressor, y, 1)[0]
    x = np.column_stack([np.ones(PEOPLE), regressor])
    best = minimize(lambda b: np.logaddexp(0, (1 - 2 * y) * (x @ b)).sum(), [0, 0]).x
    return best[1] * np.mean(expit(x @ best) * expit(-x @ best))


def judged(measured: Measured, family: str, rng: np.random.Generator) -> dict[str, Any]:
    """One study's figures and rulings, and its effect's relative error."""
    index = (measured.regressor - measured.regressor.mean()) / measured.regressor.std()
    y = rng.normal(index) if family == "linear" else 1.0 * (rng.logistic(index) > 0)
    keys = {"formula": f"y ~ {measured.term}", "family": family}
    sampling = {"ess": 100, "chains": 2, "max_draws": 4000}
    study = study_from(keys | {"preferences": {"r": measured.keys}, "sampling": sampling})
    try:
        problem = joint_model(study, pd.DataFrame({"y": y, **measured.answers}))
    except InputError:
        return {"status": "refused"}
    posterior = fit_problem(problem, study.sampling)
    if posterior.diagnostics.failure:
        return {"status": "not converged"}
    found = resolution(problem, 0, posterior)
    effect = posterior.effects[f"mfx:{measured.term}"].mean()
    return {
        "status": "fitted",
        "error": abs(effect / true_effect(family, measured.regressor, y) - 1),
        "fineness": found.resolved_share,
        "extremes": found.extreme_share,
        "reliability": found.agreement and found.agreement.lower,
        "faulted": judgement.judge([found], [])[0] is False,
    }


def cases(seed: int) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng(seed)
    for name, question in QUESTIONS.items():
        for make, family in itertools.product(question.studies, ["logit", "linear"]):
            (own,) = rng.spawn(1)
            case = {"question": name, "study": str(make.keywords), "family": family}
            yield case | judged(make(own), family, own)


def choose_thresholds(fitted: pd.DataFrame) -> None:
    for name, question in QUESTIONS.items():
        own = fitted[fitted["question"] == name]
        passed = pd.DataFrame({x: question.passes(own[name], x) for x in question.candidates})
        table = pd.DataFrame(
            {"missed": passed[own["failed"]].sum(), "false alarms": (~passed[~own["failed"]]).sum()}
        )
        table["cost"] = MISS * table["missed"] + table["false alarms"]
        print(f"\n{name}, now {question.threshold}\n{table.T}")


def test_thresholds(fitted: pd.DataFrame) -> None:
    table = fitted.groupby(["question", "faulted"], sort=True).agg(
        studies=("error", "size"), median_error=("error", "median"), failed=("failed", "sum")
    )
    print(f"\n{table.round(2)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("purpose", choices=SEEDS)
    parser.add_argument("--out", help="write a row for each study to this CSV file")
    arguments = parser.parse_args()
    rows = []
    for case in cases(SEEDS[arguments.purpose]):
        rows.append(case)
        if arguments.out:
            pd.DataFrame(rows).to_csv(arguments.out, index=False)
    table = pd.DataFrame(rows)
    print(pd.crosstab(table["question"], table["status"]))
    fitted = table[table["status"] == "fitted"].assign(failed=table["error"] > TOLERANCE)
    (choose_thresholds if arguments.purpose == "set" else test_thresholds)(fitted)


if __name__ == "__main__":
    main()
