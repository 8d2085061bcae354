"""Fits simulated data as a user's would be fitted, and sets the result beside the truth."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from prefreg.checks.shortcuts import midpoint_problem
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.model.problem import Problem
from prefreg.simulation.outcomes import Truth
from prefreg.study.scale_names import with_scales
from prefreg.study.schema import Study

RANK_DRAWS = 99
COLUMNS = ["status", "cause", "method", "term", "truth", "rank", "mean", "sd", "lower", "upper"]


def joint_model(study: Study, data: pd.DataFrame) -> Problem:
    return build_problem(study, build_sample(study, data))


def midpoint_coding(study: Study, data: pd.DataFrame) -> Problem:
    sample = build_sample(study, data)
    return midpoint_problem(build_problem(study, sample), raw_choices(study, sample))


def recover(
    study: Study,
    data: pd.DataFrame,
    truth: Truth,
    seed: int,
    analysis: Callable[[Study, pd.DataFrame], Problem] = joint_model,
) -> pd.DataFrame:
    """A row for each reported quantity, with NaN for a truth that is not known.

    A fit whose `status` is "refused" or "failed" has a single row, which gives the `cause`.
    """
    try:
        problem = analysis(study, data)
    except InputError as error:
        return pd.DataFrame([{"status": "refused", "cause": str(error)}], columns=COLUMNS)
    sampling = study.sampling.model_copy(update={"seed": seed})
    posterior = fit_problem(problem, sampling, by_person=False)
    if failure := posterior.diagnostics.failure:
        return pd.DataFrame([{"status": "failed", "cause": failure}], columns=COLUMNS)
    truth = with_scales(truth, study.preferences)
    rows = [
        {"status": "passed", "method": posterior.diagnostics.method, "term": term}
        | _against(draws.ravel(), truth.get(term, np.nan))
        for term, draws in posterior.draws.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _against(draws: np.ndarray, truth: float) -> dict[str, Any]:
    # Ranks are uniform only among nearly independent draws.
    thinned = draws[np.linspace(0, len(draws) - 1, RANK_DRAWS).astype(int)]
    # With this method the expected coverage is 95% however few the draws are.
    lower, upper = np.quantile(draws, [0.025, 0.975], method="weibull")
    return {
        "truth": truth,
        "rank": (thinned < truth).sum(),
        "mean": draws.mean(),
        "sd": draws.std(ddof=1),
        "lower": lower,
        "upper": upper,
    }


def covers(rows: pd.DataFrame) -> pd.Series:
    """Whether each row's 95% interval holds the truth."""
    return rows["truth"].between(rows["lower"], rows["upper"])
