"""The user's own bounds."""

from typing import Literal

import numpy as np
from pydantic import Field

from prefreg.keys import WrongKey
from prefreg.tasks.reading import NO_ANSWER, BadAnswer, Reading, Scale, one_cell_each
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers, Task
from prefreg.tasks.utility import Floats


class Bounds(Task):
    """Bounds that you worked out yourself, for any preference."""

    task: Literal["interval"]
    lower: str = Field(description="Column with the lower bound; empty where there is none.")
    upper: str = Field(description="Column with the upper bound; empty where there is none.")

    @property
    def answer_columns(self) -> list[str]:
        return [self.lower, self.upper]

    def read(self, choices: Floats, scale: Scale) -> Reading:
        missing = np.isnan(choices).all(axis=1)
        lower, upper = np.where(np.isnan(choices), [-np.inf, np.inf], choices).T
        for position in np.flatnonzero(lower >= upper):
            raise BadAnswer(
                int(position),
                f"the lower bound, {lower[position]:g}, is not below the upper bound in "
                f"'{self.upper}', {upper[position]:g}.",
            )
        labels = [f"{low!r} to {high!r}" for low, high in np.c_[lower, upper].tolist()]
        choice = np.where(missing, NO_ANSWER, labels)
        return one_cell_each(lower, upper, choice=choice, value=np.nan, missing=missing)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        """One unit of the population's scale, placed at random so that it says nothing more."""
        value = people.value
        shift = np.array([[0], [1]]) - people.rng.random(len(value))
        ends = {
            "identity": value + shift,
            "log": value * np.exp(shift),
            "log1m": 1 - (1 - value) * np.exp(shift[::-1]),
        }
        return dict(zip(self.answer_columns, ends[people.scale], strict=True))

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        return [] if seen.layout == "bounds" else None

    @classmethod
    def planned_keys(cls) -> dict[str, object]:
        raise WrongKey("a plan needs a task with payoffs.", "task")
