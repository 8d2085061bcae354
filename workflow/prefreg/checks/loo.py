"""Leave-one-person-out cross-validation, between studies that predict the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from prefreg.inference.posterior import Array
from prefreg.reporting.fitted import Fit
from prefreg.reporting.records import read_problem
from prefreg.reporting.store import load_posterior
from prefreg.reporting.table import Table

_COLUMNS = {
    "study": "Study",
    "elpd": "ELPD",
    "se": "SE",
    "elpd_diff": "Difference",
    "se_diff": "Its SE",
    "p_loo": "Parameters",
    "max_k": "Largest k",
    "remark": "Remark",
}
_NOTES = [
    "ELPD is the expected log probability of a left-out person's outcomes, given their choices in"
    " the tasks; higher is better. A difference within two standard errors is weak evidence.",
    "Parameters is their effective number, and k is the Pareto diagnostic.",
]


@dataclass(frozen=True)
class _Target:
    """What a study predicts, with people in the order of their ids."""

    order: Any  # of the study's own people
    people: list[str]
    discrete: bool
    values: Array  # a row for each outcome: person, lower, upper

    def differs(self, other: "_Target") -> str | None:
        if self.people != other.people:
            return "the people differ"
        if self.discrete != other.discrete:
            return "one gives probabilities and the other densities"
        return None if np.array_equal(self.values, other.values) else "the outcome values differ"


def loo_table(fits: Sequence[Fit]) -> Table:
    """Rank each set of comparable studies, and say why any other study stands alone."""
    groups: list[tuple[_Target, list[Fit]]] = []
    for fit in (fit for fit in fits if not fit.record.failure):
        target = _target(fit)
        if same := [members for first, members in groups if not target.differs(first)]:
            same[0].append(fit)
        else:
            groups.append((target, [fit]))

    rows: list[dict[str, Any]] = []
    for target, members in groups:
        if len(members) > 1:
            rows += _rank(members)
            continue
        reasons = [
            f"Not comparable with {others[0].study.name}: {reason}."
            for first, others in groups
            if (reason := target.differs(first))
        ]
        remark = reasons[0] if reasons else "There is no other fit to compare with."
        rows.append({"study": members[0].study.name, "remark": remark})
    rows += [{"study": f.study.name, "remark": "Its fit failed."} for f in fits if f.record.failure]
    frame = pd.DataFrame(rows, columns=[*_COLUMNS, "best", "high_k"]).astype({"high_k": "Int64"})
    return loo_view(frame, any(fit.study.simulated for fit in fits))


def loo_view(frame: pd.DataFrame, simulated: bool) -> Table:
    """The table for the rows of `loo_table`, or of its CSV file."""
    columns = {name: heading for name, heading in _COLUMNS.items() if frame[name].notna().any()}
    digits = dict.fromkeys(_COLUMNS, 1) | {"max_k": 2}
    notes = _NOTES if "elpd" in columns else []
    return Table(frame, "Leave-one-out comparison", notes, simulated, columns, digits)


def _target(fit: Fit) -> _Target:
    problem = read_problem(fit.folder)
    outcome, order = problem.outcome, np.argsort(problem.people)
    values = np.column_stack([np.argsort(order)[outcome.person], outcome.lower, outcome.upper])
    discrete = outcome.family not in ("linear", "interval")
    return _Target(order, sorted(problem.people), discrete, values[np.lexsort(values.T)])


def _rank(fits: list[Fit]) -> list[dict[str, Any]]:
    scored = sorted(map(_score, fits), key=lambda pair: -pair[0]["elpd"])
    best, best_pointwise = scored[0]
    for row, pointwise in scored:
        difference = pointwise - best_pointwise
        row.update(best=best["study"], elpd_diff=difference.sum(), se_diff=_se_of_sum(difference))
        standing = f"Best of {len(fits)}." if row is best else f"Against {best['study']}."
        row["remark"] = standing + row["remark"]
    return [row for row, _ in scored]


def _score(fit: Fit) -> tuple[dict[str, Any], Array]:
    from arviz_stats.base import array_stats  # slow to import, and only needed here

    log_likelihood = load_posterior(fit.folder, likelihood=True).log_likelihood
    assert log_likelihood is not None
    scores = []
    for person in _target(fit).order:
        draws = log_likelihood[..., person].astype(float)
        try:
            scores.append(array_stats.loo(draws))
        except ValueError:  # the largest weights are all equal, so there is no tail to smooth
            scores.append((-np.log(np.exp(-draws).mean()), 0.0, 0.0))
    pointwise, k, p_loo = np.array(scores, dtype=float).T
    limit = min(0.7, 1 - 1 / np.log10(draws.size))  # ArviZ's, for this many draws
    high = int((k > limit).sum())
    warning = f" Unreliable: Pareto k is above {limit:.2f} for {high:,} of {k.size:,} people."
    row = {"study": fit.study.name, "elpd": pointwise.sum(), "se": _se_of_sum(pointwise)}
    row |= {"p_loo": p_loo.sum(), "max_k": k.max(), "high_k": high}
    return row | {"remark": warning if high else ""}, pointwise


def _se_of_sum(values: Array) -> float:
    return float(np.sqrt(values.size * values.var()))
