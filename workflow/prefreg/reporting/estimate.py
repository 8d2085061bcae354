"""The lines of a forest plot."""

from collections.abc import Iterable
from dataclasses import dataclass

from prefreg.checks.assessment import Assessment


@dataclass(frozen=True)
class Estimate:
    group: str  # the quantity
    label: str  # the way it was estimated
    mean: float
    lower: float
    upper: float


def by_group(estimates: Iterable[Estimate]) -> dict[str, list[Estimate]]:
    groups: dict[str, list[Estimate]] = {}
    for estimate in estimates:
        groups.setdefault(estimate.group, []).append(estimate)
    return groups


def shortcut_estimates(assessment: Assessment) -> list[Estimate]:
    """Each effect under the joint model and under each shortcut."""
    return [
        Estimate(effect_label(row.term), comparison.method, row.mean, row.lower, row.upper)
        for comparison in assessment.comparisons
        for row in comparison.estimates
    ]


def effect_label(term: str) -> str:
    """An effect's name where all are effects."""
    return term.removeprefix("mfx:")
