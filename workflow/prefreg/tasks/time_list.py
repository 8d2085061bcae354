"""The list of choices between a sooner and a later sum."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from prefreg.keys import ONE_OR_MORE, Positive, WrongKey
from prefreg.tasks.price_list import MAX_ROWS, PriceList
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Choosers, Hint, Sighting
from prefreg.tasks.utility import Floats, curved_discount

ByRow = Annotated[list[Positive], Field(min_length=1, max_length=MAX_ROWS), ONE_OR_MORE]

_NAMES = r"time pref\w*|discount\w*|\w*patien(?:t|ce)|sooner|later"
_WORDING = rf"{_NAMES}|time (?:list|\d+)|soon\w*|delay\w*|today|tomorrow|weeks?|months?"


class TimeList(PriceList):
    """A list of choices between a sooner and a later sum. It measures the discount rate."""

    preference = "delta"
    options = ("sooner", "later")

    task: Literal["time_list"]
    coding: Literal["sooner_count", "later_count", "switch_row"] | None = Field(
        None, description="Required with `column`. `switch_row` is as in `holt_laury`."
    )
    sooner: ByRow = Field(description="The sooner sum, or one for each row.")
    later: ByRow = Field(description="The later sum, or one for each row.")
    delay: ByRow = Field(
        [1.0], description="Periods between the two, or one for each row. The rate is per period."
    )
    risk: str | None = Field(
        None,
        description="An earlier preference, r, that curves utility, so that the bounds move with "
        "each person's r. It needs `wealth`, which then applies to that task too.",
    )

    @property
    def length(self) -> int:
        return max(len(self.sooner), len(self.later), len(self.delay))

    @property
    def default_scale(self) -> Scale:
        return "log"

    @property
    def depends_on(self) -> dict[str, str]:
        return {"risk": self.risk} if self.risk else {}

    @model_validator(mode="after")
    def _check_sums(self) -> Self:
        for key in ("sooner", "later", "delay"):
            if len(getattr(self, key)) not in (1, self.length):
                raise WrongKey(f"give one number, or one for each of {self.length} rows.", key)
        if not self.risk:
            if self.wealth:
                raise WrongKey("wealth matters only with curved utility: add `risk`.", "wealth")
            return self
        if not self.wealth:
            raise WrongKey("add `wealth`, above 0. The result depends on it strongly.", "risk")
        if self.cutoffs or set(self.delay) != {1}:
            raise WrongKey("it cannot be combined with `cutoffs` or `delay`.", "risk")
        if len(set(self.sooner)) > 1 and len(set(self.later)) > 1:
            raise WrongKey("either `sooner` or `later` must be the same in every row.", "risk")
        return self

    def cutoffs_from_payoffs(self, scale: Scale) -> Floats:
        growth = np.log(np.divide(self.later, self.sooner)) / np.array(self.delay)
        rates = np.round(np.expm1(growth), 14)
        # On the log scale rates are positive, so waiting for no more money is dominated.
        return np.where((rates <= 0) & (scale == "log"), -np.inf, rates)

    def row_arguments(self) -> Floats:
        return np.column_stack(
            np.broadcast_arrays(self.wealth, self.sooner, self.later, self.delay)
        )

    @staticmethod
    def cutoff_at(others: Sequence[Floats], arguments: Floats) -> Floats:
        wealth, sooner, later, delay = np.moveaxis(arguments, -1, 0)
        with np.errstate(divide="ignore", over="ignore"):
            return np.expm1(np.log1p(curved_discount(others[0], wealth, sooner, later)) / delay)

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        sooner, later = np.array(self.sooner), np.array(self.later)
        if self.risk:
            power = 1 - people.others[self.risk][:, None]
            sooner, later = (_gain(power, np.log1p(sums / self.wealth)) for sums in (sooner, later))
        return sooner > later / (1 + people.value[:, None]) ** np.array(self.delay)

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        counted = seen.mentions(_NAMES) and seen.counts_up_to(50)
        if not (counted or (seen.layout == "rows" and seen.mentions(_WORDING))):
            return None
        return [
            ("sooner:", "FILL IN: the sooner sum, or a list with one for each row"),
            ("later:", "FILL IN: the later sums, as in [105, 110, 120]"),
        ]


def _gain(power: Floats, log_growth: Floats) -> Floats:
    """u(wealth + sum) - u(wealth), in units of wealth^power."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(power == 0, log_growth, np.expm1(power * log_growth) / power)
