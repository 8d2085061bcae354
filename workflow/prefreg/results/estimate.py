"""One line of a forest plot."""

from collections.abc import Iterable
from dataclasses import dataclass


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
