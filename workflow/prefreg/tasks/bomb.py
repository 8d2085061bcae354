"""The bomb task of Crosetto and Filippin: the more boxes, the lower r."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from prefreg.keys import Positive
from prefreg.tasks.amount import Amount
from prefreg.tasks.reading import Reading, Scale, from_numbers, whole_numbers
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers
from prefreg.tasks.utility import Floats, best_lottery, curved_discount, find_cutoff
from prefreg.tasks.varying import OrColumn

MAX_BOXES = 10_000


class Bomb(Amount):
    """The bomb task: boxes are collected, and one of them destroys the earnings. It measures r."""

    task: Literal["bret"]
    boxes: OrColumn[Annotated[int, Field(ge=3, le=MAX_BOXES)]] = Field(
        100, description="Number of boxes."
    )
    box_value: OrColumn[Positive] = Field(
        1.0, description="Pay for a box. It matters only with `wealth`."
    )

    @property
    def units(self) -> int:
        return self.boxes

    @property
    def default_scale(self) -> Scale:
        # Only without wealth is r always below 1.
        return "identity" if self.wealth else "log1m"

    def _cutoffs(self, between: Floats) -> Floats:
        """The r that is indifferent between half a box fewer and half a box more than `between`."""
        fewer = between - 0.5
        inside = (fewer >= 1) & (fewer <= self.boxes - 2)
        boxes = np.where(inside, fewer, 1)
        added_risk = 1 / (self.boxes - boxes - 1)
        if self.wealth:
            pay = boxes * self.box_value
            cutoffs = find_cutoff(
                lambda r: curved_discount(r, self.wealth, pay, pay + self.box_value) < added_risk
            )
        else:
            cutoffs = 1 - np.log1p(added_risk) / np.log1p(1 / boxes)
        highest = np.inf if self.wealth else 1.0
        return np.where(inside, cutoffs, np.where(fewer < 1, highest, -np.inf))

    def read(self, choices: Floats, scale: Scale) -> Reading:
        chosen = whole_numbers(choices[:, 0], 0, self.boxes, hint="Check `boxes`.")
        # Taking no box, or every box, earns nothing for sure.
        sensible = chosen.clip(1, self.boxes - 1)
        ends = np.concatenate([self.unrounded(chosen), self.unrounded(sensible)])
        lower, upper = self._cutoffs(ends.max(axis=0)), self._cutoffs(ends.min(axis=0))
        reading = from_numbers(choices[:, 0], lower, upper, dominated=chosen != sensible)
        return self.with_careless_chances(reading, chosen)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        options = [
            [(taken * self.box_value, 1 - taken / self.boxes), (0.0, taken / self.boxes)]
            for taken in range(1, self.boxes)
        ]
        return {self.column: 1.0 + best_lottery(options, people.value, self.wealth)}

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not (seen.mentions("bret|bomb|boxes") and seen.counts_up_to(MAX_BOXES)):
            return None
        most = int(seen.values.max())
        if most > 100:
            return [("boxes: 0", f"FILL IN: their number, or its column; one took {most}")]
        return [("boxes: 100", f"CHECK: the most that anyone collected is {most}")]
