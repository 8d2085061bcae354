"""The lines of a forest plot."""

from collections.abc import Iterable
from dataclasses import dataclass

from prefreg.model.estimand import ONE_SD
from prefreg.reporting.fitted import Fit


@dataclass(frozen=True)
class ForestLine:
    group: str  # the quantity
    label: str  # the way it was estimated
    mean: float
    lower: float
    upper: float


def by_group(estimates: Iterable[ForestLine]) -> dict[str, list[ForestLine]]:
    groups: dict[str, list[ForestLine]] = {}
    for estimate in estimates:
        groups.setdefault(estimate.group, []).append(estimate)
    return groups


def shortcut_estimates(fit: Fit) -> list[ForestLine]:
    """Each effect and interaction in the joint model, with noise if unknown, and by shortcuts."""
    # A share has no stable mean, and no shortcut has a population's SD.
    left_out = {
        n for n, e in fit.posterior.estimands.items() if e.gap == "share" or e.change == ONE_SD
    }
    return [
        ForestLine(fit.label(row.term), label, row.mean, row.lower, row.upper)
        for label, comparison in (fit.assessment.by_label if fit.assessment else {}).items()
        for row in comparison.estimates
        if row.term not in left_out
    ]
