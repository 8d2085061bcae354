"""Present bias: a time list that starts today, beside one whose dates are both in the future.

A sum t periods away counts for β / (1 + δ)^t. β cancels in the delayed list, which so measures δ.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers
from prefreg.tasks.time_list import SUMS, DatedSums
from prefreg.tasks.utility import Floats, curved_discount


class PresentBias(DatedSums):
    """It measures β: the later sum is taken above a row's cut-off."""

    preference = "beta"
    options = ("later", "sooner")
    shown_at_own_values = True

    task: Literal["present_bias"]
    discount: str = Field(
        description="An earlier preference, δ, from a time list with a front-end delay and the "
        "same unit of time. The bounds move with each person's δ."
    )

    @property
    def depends_on(self) -> dict[str, str]:
        return {"discount": self.discount} | super().depends_on

    def cutoffs_from_payoffs(self) -> Floats:
        sooner, later, _ = self.payoffs
        return np.round(sooner / later, 14)

    @staticmethod
    def cutoff_at(others: Sequence[Floats], arguments: Floats) -> Floats:
        wealth, sooner, later, delay = np.moveaxis(arguments, -1, 0)
        delta, *risk = others
        ratio = 1 + curved_discount(risk[0], wealth, sooner, later) if risk else later / sooner
        with np.errstate(divide="ignore", over="ignore"):
            return np.exp(delay * np.log1p(delta) - np.log(np.minimum(ratio, 1e300)))

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        sooner, later, delay = self.payoffs
        weight = people.value[:, None] / (1 + people.others[self.discount][:, None]) ** delay
        return weight * self.worth(later, people) > self.worth(sooner, people)

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not seen.is_list(named=r"present ?bias\w*"):
            return None
        return [*SUMS, ("discount:", "FILL IN: the preference from the list that starts later")]
