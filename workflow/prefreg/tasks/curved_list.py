"""What lists of a positive preference share: utility is linear, or curved by each person's r."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from prefreg.keys import WrongKey
from prefreg.tasks.price_list import PriceList
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Choosers
from prefreg.tasks.utility import Floats


class CurvedList(PriceList):
    """A list whose cut-offs may move with r."""

    risk: str | None = Field(
        None,
        description="An earlier preference, r, that curves utility, so that the bounds move with "
        "each person's r. It needs `wealth`, which then applies to r's tasks too.",
    )

    @property
    def default_scale(self) -> Scale:
        return "log"

    @property
    def depends_on(self) -> dict[str, str]:
        return {"risk": self.risk} if self.risk else {}

    @model_validator(mode="after")
    def _check_wealth(self) -> Self:
        if self.wealth and not self.risk:
            raise WrongKey("wealth matters only with curved utility: add `risk`.", "wealth")
        if self.risk and not self.wealth:
            raise WrongKey("add `wealth`, above 0. The result depends on it strongly.", "risk")
        return self

    def row_arguments(self) -> Floats:
        return np.column_stack([np.full(self.length, self.wealth), self.payoffs.T])

    def worth(self, sums: Floats, people: Choosers) -> Floats:
        """For each simulated person, u(wealth + sum) - u(wealth), in units of their own."""
        if not self.risk:
            return sums[None]
        power, growth = 1 - people.others[self.risk][:, None], np.log1p(sums / self.wealth)
        with np.errstate(invalid="ignore", over="ignore"):
            return np.where(power == 0, growth, np.expm1(power * growth) / power)
