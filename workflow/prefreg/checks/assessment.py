"""What `measurement.json` holds: whether the measurement carries the result."""

from typing import Literal

from pydantic import Field

from prefreg.model.problem import Record

Approach = Literal["joint", "midpoint", "raw choice", "left out"]


class Resolution(Record):
    """How well a task pins down one preference. A figure is None if its fit failed."""

    preference: str
    term: str  # the regressor: "r" or "log(1 - r)"
    open_share: float  # of people whose interval lacks an end
    resolved_share: float | None = None  # of the regressor's variance, given the covariates
    # How far the outcome moves people's expected regressors, in population standard deviations
    moved_rms: float | None = None
    moved_q95: float | None = None


class Estimate(Record):
    """An effect's posterior mean, median and 95% interval."""

    term: str
    mean: float
    sd: float
    lower: float
    median: float
    upper: float


class Comparison(Record):
    """The effects under one treatment of the preferences, all in the joint model's units."""

    method: Approach
    people: int  # shortcuts lose those with no task answer
    estimates: list[Estimate] = Field(default_factory=list)
    failure: str | None = None  # why there are no estimates
    note: str | None = None  # a sentence for the caption


class Assessment(Record):
    """The checks and their conclusion."""

    preferences: list[Resolution]  # those that the formula uses
    prior_sensitivity: dict[str, float] = Field(default_factory=dict)  # by effect
    prior_sensitive: list[str] = Field(default_factory=list)  # the effects above the threshold
    comparisons: list[Comparison] = Field(default_factory=list)  # "joint" first
    well_measured: bool | None  # None if it could not be judged
    verdict: str  # in plain words
