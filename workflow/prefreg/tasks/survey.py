"""A survey item, such as "How willing are you to take risks?", beside a task with payoffs."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from prefreg.keys import Money, Value, WrongKey
from prefreg.tasks.reading import BadAnswer, Reading, Scale, from_numbers
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers, Task
from prefreg.tasks.utility import Floats

_MOST_POINTS = 15  # of a rating scale, with its codes for no answer


class Survey(Task):
    """An item on its own scale, which may rise or fall with the preference."""

    direction_known = False

    task: Literal["survey"]
    column: str = Field(description="Column with the answer.")
    range: tuple[Money, Money] | None = Field(
        None, description="The lowest and highest answers offered. By default, those given."
    )
    levels: list[Value] | None = Field(
        None, min_length=2, description="For answers in words: all of them, in order."
    )

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        if self.range and self.levels:
            raise WrongKey("give either `levels` or `range`.", "range")
        if self.range and not self.range[0] < self.range[1]:
            raise WrongKey("the lowest answer must come first.", "range")
        if self.levels and len({level.casefold() for level in self.levels}) < len(self.levels):
            raise WrongKey("an answer is listed twice.", "levels")
        return self

    @property
    def answer_columns(self) -> list[str]:
        return [self.column]

    @property
    def answer_codes(self) -> dict[str, float]:
        return {level: number for number, level in enumerate(self.levels or [], 1)}

    def read(self, choices: Floats, scale: Scale) -> Reading:
        values = choices[:, 0]
        given = np.unique(values[~np.isnan(values)])
        lowest, highest = self.range or _plausible_range(given)
        for position in np.flatnonzero((values < lowest) | (values > highest)):
            raise BadAnswer(
                int(position),
                f"{values[position]:g} is outside the item's range of {lowest:g} to {highest:g}. "
                f"If it means no answer, add `recode: {{{self.column}: {{{values[position]:g}: "
                "null}}`. If it is an answer, state the item's `range`.",
            )
        if len(given) < 2:
            unknown = np.full_like(values, np.nan)
            return from_numbers(values, unknown, unknown)
        whole = (given % 1 == 0).all()
        # Whole numbers are rounded to their common step. Other values are all but exact.
        step = np.gcd.reduce(np.diff(given).astype(int)) if whole else np.std(given) / 100
        lower, upper = values - step / 2, values + step / 2
        if whole or self.range:
            lower[values == lowest], upper[values == highest] = -np.inf, np.inf
        return from_numbers(values, lower, upper)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        """`people.value` is on the item's own scale."""
        if self.levels:
            position = np.round(people.value).clip(1, len(self.levels)).astype(int) - 1
            return {self.column: np.array(self.levels)[position]}
        return {self.column: np.round(people.value).clip(*self.range or (-np.inf, np.inf))}

    @classmethod
    def planned_keys(cls) -> dict[str, object]:
        return super().planned_keys() | {"range": (0, 10)}

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        named = seen.mentions(r"risk (?:attitude|general|willing\w*)|(?:general|willing\w*) risk")
        if not ((named or seen.mentions(r"grq|soep|dohmen")) and seen.counts_up_to(11)):
            return None
        return []


def _plausible_range(given: Floats) -> tuple[float, float]:
    """The range of the distinct answers, without those that lie apart from a rating scale."""
    if not len(given):
        return -np.inf, np.inf
    if 2 < len(given) <= _MOST_POINTS and (given % 1 == 0).all():
        gaps = np.diff(given)
        given = max(np.split(given, 1 + np.flatnonzero(gaps > 2 * np.median(gaps))), key=len)
        if given[-1] > -3 * given[0]:  # a scale with negative answers is centred on zero
            given = given[given >= 0]
    return given[0], given[-1]
