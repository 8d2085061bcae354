"""A plan's candidates: one task or several, each with an assumed reliability."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from prefreg.keys import Chance, Section, WrongKey, as_keyword
from prefreg.tasks import AnyTask, kind_of, task_from
from prefreg.tasks.reading import Scale

# How answers are recorded and analysed is the plan's own business.
_RECORDING = {"column", "columns", "coding", "codes", "row", "where", "levels", "range"}
_UNSIMULATED = {
    "inconsistent",
    "dominated",
    "missing",
    "rounding",
    "cutoffs",
    "limits",
    "population",
}


class AssumedPopulation(Section):
    """A normal population of the preference, or of its log."""

    mean: float = Field(ge=-20, le=20)
    sd: float = Field(gt=0, le=10)
    scale: Scale = "identity"

    def seen_on(self, scale: Scale) -> tuple[float, float]:
        """The mean on another scale, and the slope of that scale there."""
        grown = math.exp(self.mean)
        natural = {"identity": (self.mean, 1), "log": (grown, grown), "log1m": (1 - grown, -grown)}
        value, slope = natural[self.scale]
        if scale == "identity":
            return value, slope
        inside, sign = (value, 1) if scale == "log" else (1 - value, -1)
        if inside <= 0:
            raise WrongKey("its mean lies outside what a later task can show.", "population")
        return math.log(inside), sign * slope / inside


class PlannedMeasure(Section):
    """A task's payoffs, and how much of what it shows is the preference."""

    task: AnyTask
    reliability: Annotated[Chance, Field(gt=0)] = 1.0

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        recording = kind_of(given).planned_keys()
        keys = {as_keyword(key): value for key, value in given.items()}
        for key in sorted(keys.keys() & (_RECORDING | _UNSIMULATED)):
            raise WrongKey("leave it out. A plan takes only a task's payoffs and wealth.", key)
        reliability = keys.pop("reliability", None)
        task = task_from(keys | recording)
        for name in task.parameter_columns:
            raise ValueError(f"a plan has no data. Give a number in place of '{name}'.")
        return {"task": task, "reliability": reliability}


class Candidate(Section):
    """What each person would be asked."""

    measures: dict[str, PlannedMeasure] = Field(min_length=1, max_length=4)

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and "measures" in map(as_keyword, given):
            return given
        return {"measures": {"task": PlannedMeasure.model_validate(given)}}

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        if not self.first.task.direction_known:
            raise ValueError("list a survey item under `measures`, after a task with payoffs.")
        for name, measure in self.measures.items() if len(self.measures) > 1 else ():
            if measure.reliability == 1:
                problem = "add its `reliability`, below 1. Without noise one task is enough."
                raise WrongKey(problem, "measures", name)
        return self

    @property
    def first(self) -> PlannedMeasure:
        return next(iter(self.measures.values()))

    def keys(self, population: AssumedPopulation, column: str) -> dict[str, Any]:
        """The preference's keys in the study. A lone task's reliability is taken as known."""
        measures = {
            name: measure.task.model_dump() | {"column": f"{column} {at}" if at else column}
            for at, (name, measure) in enumerate(self.measures.items())
        }
        keys: dict[str, Any] = {"measures": measures, "population": {"scale": population.scale}}
        if len(measures) == 1 and self.first.reliability < 1:
            keys["reliability"] = self.first.reliability
        return keys

    def truth(self, preference: str, population: AssumedPopulation) -> dict[str, float]:
        """Near the population's mean, every task is right on average. An item is from 0 to 10."""
        truth = {f"mean({preference})": population.mean, f"sd({preference})": population.sd}
        for name, measure in self.measures.items() if len(self.measures) > 1 else ():
            if measure is self.first:
                centre, loading = population.mean, 1.0
            elif measure.task.direction_known:
                centre, loading = population.seen_on(measure.task.default_scale)
            else:
                centre, loading = 5, 2.5 * math.sqrt(measure.reliability) / population.sd
            noise = abs(loading) * population.sd * math.sqrt(1 / measure.reliability - 1)
            own = {"shift": centre - loading * population.mean, "loading": loading, "noise": noise}
            truth |= {f"{key}({preference},{name})": value for key, value in own.items()}
        return truth
