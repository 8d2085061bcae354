"""What `measurement.json` holds: whether the measurement carries the result."""

from typing import Literal, Self

import numpy as np
from pydantic import Field

from prefreg.checks.shortcuts import used_preferences
from prefreg.model.problem import Floats, Problem, Record

Approach = Literal["joint", "midpoint", "raw choice", "left out"]

ASSUMED_RELIABILITY = 0.6  # tried for a single task whose own is unknown
EXTREME_PEOPLE = 0.05  # the share of people who count as the most extreme


def taken_as_recorded(problem: Problem) -> list[str]:
    """The regressors whose noise nothing states or reveals. In an outcome it would bias nothing."""
    used = used_preferences(problem).values() if problem.outcome else ()
    return [each.name for each in used if each.as_recorded]


class Estimate(Record):
    """A quantity's posterior mean, median and 95% interval."""

    term: str
    mean: float
    sd: float
    lower: float
    median: float
    upper: float

    @classmethod
    def of(cls, term: str, draws: Floats) -> Self:
        lower, median, upper = np.quantile(draws, [0.025, 0.5, 0.975])
        spread = {"sd": draws.std(ddof=1), "lower": lower, "median": median, "upper": upper}
        return cls(term=term, mean=draws.mean(), **spread)


class MeasureQuality(Record):
    """One task. A figure is None if the model has no such part, or its fit failed."""

    name: str
    people: int
    open_share: float  # of people whose interval lacks an end
    resolved_share: float | None = None  # of the variance of what it shows, given the covariates
    reliability: Estimate | None = None
    careless: dict[str, Estimate] = Field(default_factory=dict)  # lowest, highest, random


class Resolution(Record):
    """How well the tasks pin down one preference. A figure is None if its fit failed."""

    preference: str
    term: str  # the regressor: "r" or "log(1 - r)"
    # Each person counts under the first measure that they answered.
    open_share: float
    resolved_share: float | None = None
    stated_reliability: float | None = None
    agreement: Estimate | None = None  # the first measure's highest correlation with another
    extreme_share: float | None = None  # of the regressor's variance, held by the most extreme
    measures: list[MeasureQuality] = Field(default_factory=list)
    # Only in format 1: how far the outcome moved people, in population standard deviations
    moved_rms: float | None = None
    moved_q95: float | None = None


class Comparison(Record):
    """The effects under one treatment of the preferences, all in the joint model's units."""

    method: Approach
    people: int  # shortcuts lose those with no task answer
    estimates: list[Estimate] = Field(default_factory=list)
    failure: str | None = None  # why there are no estimates
    note: str | None = None  # a sentence for the caption


class NoisyRefit(Comparison):
    """The joint model again, with `ASSUMED_RELIABILITY` for preferences whose own is unknown."""

    preferences: list[str]


class Assessment(Record):
    """The checks and their conclusion."""

    preferences: list[Resolution]  # those that the formula uses
    prior_sensitivity: dict[str, float] = Field(default_factory=dict)  # by effect
    prior_sensitive: list[str] = Field(default_factory=list)  # the effects above the threshold
    comparisons: list[Comparison] = Field(default_factory=list)  # "joint" first
    with_noise: NoisyRefit | None = None
    well_measured: bool | None  # None if nothing is amiss, but something is unknown
    verdict: str  # in plain words

    @property
    def by_label(self) -> dict[str, Comparison]:
        """Every set of estimates, under its name in a forest plot."""
        found: dict[str, Comparison] = {each.method: each for each in self.comparisons}
        if self.with_noise is None:
            return found
        return {
            "joint, as recorded": found.pop("joint"),
            f"joint, reliability {ASSUMED_RELIABILITY}": self.with_noise,
            **found,
        }
