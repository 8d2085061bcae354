"""Leave-one-person-out cross-validation, between studies that predict the same thing."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from prefreg.families import FAMILIES

_COLUMNS = ["study", "elpd", "se", "elpd_diff", "se_diff", "p_loo", "max_k", "remark", "best"]
_ALONE = "There is no other fit to compare with."
_NO_OUTCOME = "It does not apply: the outcome is a preference, which is never observed."
_NO_LIKELIHOOD = "Not checked: integrating its preferences out would take too long."


@dataclass(frozen=True)
class Predictand:
    """What a study predicts, with people in the order of their ids."""

    order: np.ndarray  # of the study's own people
    people: list[str]
    discrete: bool
    values: np.ndarray  # a row for each outcome: person, lower, upper

    @classmethod
    def of(cls, problem: Mapping[str, Any]) -> "Predictand | None":
        """From the fields of problem.json. There is none if a preference is the outcome."""
        if problem["outcome"] is None:
            return None
        outcome, order = problem["outcome"], np.argsort(problem["people"])
        person = np.argsort(order)[outcome["person"]]
        values = np.column_stack([person, outcome["lower"], outcome["upper"]])
        discrete = FAMILIES[outcome["family"]].categorical
        return cls(order, sorted(problem["people"]), discrete, values[np.lexsort(values.T)])

    def differs(self, other: "Predictand") -> str | None:
        if self.people != other.people:
            return "the people differ"
        if self.discrete != other.discrete:
            return "one gives probabilities and the other densities"
        return None if np.array_equal(self.values, other.values) else "the outcome values differ"


def rank_studies(
    predictands: Mapping[str, Predictand | None], log_likelihood: Callable[[str], np.ndarray | None]
) -> pd.DataFrame:
    """Rank each set of comparable studies, and say why any other study stands alone.

    `log_likelihood` gives a study's (chain, draw, person) array, if it has one. That is large,
    so it is asked for only where there is something to rank.
    """
    studies = {name: own for name, own in predictands.items() if own}
    groups: dict[str, list[str]] = {}
    for name, own in studies.items():
        first = next((first for first in groups if not own.differs(studies[first])), name)
        groups.setdefault(first, []).append(name)
    rows: list[dict[str, Any]] = []
    for name, members in groups.items():
        if len(members) > 1:
            arrays = ((member, log_likelihood(member)) for member in members)
            scores = {m: _loo(x[..., studies[m].order]) for m, x in arrays if x is not None}
            rows += (
                _ranked(scores)
                if len(scores) > 1
                else [{"study": m, "remark": _ALONE} for m in scores]
            )
            rows += [{"study": m, "remark": _NO_LIKELIHOOD} for m in members if m not in scores]
        elif other := next((other for other in groups if other != name), None):
            reason = studies[name].differs(studies[other])
            rows.append({"study": name, "remark": f"Not comparable with {other}: {reason}."})
        else:
            rows.append({"study": name, "remark": _ALONE})
    rows += [{"study": name, "remark": _NO_OUTCOME} for name in predictands if name not in studies]
    return pd.DataFrame(rows, columns=[*_COLUMNS, "high_k"]).astype({"high_k": "Int64"})


def _loo(log_likelihood: np.ndarray) -> Any:
    import arviz_stats  # slow to import, and only needed here
    import xarray

    # ArviZ refuses a tail of equal weights, which someone predicted with certainty has.
    draws = log_likelihood.shape[:2]
    untied = log_likelihood + np.linspace(0, 1e-9, np.prod(draws)).reshape(*draws, 1)
    group = xarray.Dataset({"outcome": (("chain", "draw", "person"), untied)})
    tree = xarray.DataTree.from_dict({"log_likelihood": group})
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the remark has it
        return arviz_stats.loo(tree, pointwise=True, reff=1.0)


def _ranked(scores: dict[str, Any]) -> list[dict[str, Any]]:
    import arviz_stats

    with warnings.catch_warnings(action="ignore", category=UserWarning):
        ranking = arviz_stats.compare(scores, method="pseudo-BMA", round_to="none")
    ranking = ranking.rename(columns={"dse": "se_diff", "p": "p_loo"})
    best, rows = ranking.index[0], []
    for name, row in ranking.iterrows():
        k, limit = scores[name].pareto_k.values, scores[name].good_k
        remark = f"Best of {len(scores)}." if name == best else f"Against {best}."
        if high := int((k > limit).sum()):
            remark += (
                f" Unreliable: Pareto k is above {limit:.2f} for {high:,} of {k.size:,} people."
            )
        extra = {"study": name, "best": best, "max_k": k.max(), "high_k": high, "remark": remark}
        rows.append({**row, **extra})
    return rows
