"""The list of choices between a sooner and a later sum."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from prefreg.keys import Positive
from prefreg.tasks.curved_list import CurvedList
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers
from prefreg.tasks.utility import Floats, curved_discount
from prefreg.tasks.varying import ByRow

NAMES = r"time pref\w*|discount\w*|\w*patien(?:t|ce)|sooner|later"
SUMS = [
    ("sooner:", "FILL IN: the sooner sum, or a list with one for each row"),
    ("later:", "FILL IN: the later sums, as in [105, 110, ..., 150]"),
]
_WORDING = r"time (?:list|\d+)|soon\w*|delay\w*|today|tomorrow|weeks?|months?"


class DatedSums(CurvedList):
    """The payoffs of a list of choices between two dates."""

    sooner: ByRow[Positive] = Field(description="The sooner sum, or one for each row.")
    later: ByRow[Positive] = Field(description="The later sum, or one for each row.")
    delay: ByRow[Positive] = Field(
        [1.0], description="Periods between the two, or one for each row. The rate is per period."
    )

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        return [("sooner", self.sooner), ("later", self.later), ("delay", self.delay)]


class TimeList(DatedSums):
    """It measures the discount rate: the sooner sum is taken above a row's cut-off."""

    preference = "delta"
    options = ("sooner", "later")

    task: Literal["time_list"]

    def cutoffs_from_payoffs(self) -> Floats:
        sooner, later, delay = self.payoffs
        return np.round(np.expm1(np.log(later / sooner) / delay), 14)

    @staticmethod
    def cutoff_at(others: Sequence[Floats], arguments: Floats) -> Floats:
        wealth, sooner, later, delay = np.moveaxis(arguments, -1, 0)
        with np.errstate(divide="ignore", over="ignore"):
            return np.expm1(np.log1p(curved_discount(others[0], wealth, sooner, later)) / delay)

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        sooner, later, delay = self.payoffs
        discounted = self.worth(later, people) / (1 + people.value[:, None]) ** delay
        return self.worth(sooner, people) > discounted

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        return SUMS if seen.is_list(NAMES, _WORDING) else None
