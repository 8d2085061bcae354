"""The lottery list of Holt and Laury, and any other list of pairs of lotteries."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from prefreg.errors import InputError
from prefreg.keys import Chance, Money, Section, WrongKey
from prefreg.tasks.price_list import MAX_ROWS, PriceList
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Choosers, Hint, Sighting
from prefreg.tasks.utility import Floats, Lottery, best_lottery, preferred_ranges


def _sure_sum(given: Any) -> Any:
    return {given: 1} if isinstance(given, int | float) else given


Prizes = Annotated[dict[Money, Chance], BeforeValidator(_sure_sum)]


class LotteryPair(Section):
    """One row of a lottery list."""

    safe: Prizes = Field(description="A sure sum, or `{payoff: chance, ...}`.")
    risky: Prizes = Field(description="The riskier option, written the same way.")

    @model_validator(mode="after")
    def _check_chances(self) -> Self:
        for key, lottery in (("safe", self.safe), ("risky", self.risky)):
            if not math.isclose(total := sum(lottery.values()), 1):
                raise WrongKey(f"the chances add up to {total:g}, not 1.", key)
        return self


class HoltLaury(PriceList):
    """A list of choices between a safer and a riskier lottery. It measures r."""

    preference = "r"
    options = ("safe", "risky")

    task: Literal["holt_laury"]
    coding: Literal["safe_count", "risky_count", "switch_row"] | None = Field(
        None,
        description="Required with `column`. `switch_row` is the first row after the switch, from "
        "1; someone who never switches has the number of rows plus 1.",
    )
    safe: tuple[Money, Money] = Field((2.0, 1.6), description="The safer lottery's two payoffs.")
    risky: tuple[Money, Money] = Field((3.85, 0.1), description="The riskier lottery's payoffs.")
    chances: list[Chance] = Field(
        [row / 10 for row in range(1, 11)],
        min_length=1,
        max_length=MAX_ROWS,
        description="For each row, the chance of both lotteries' first payoff.",
    )
    lotteries: list[LotteryPair] | None = Field(
        None,
        min_length=1,
        max_length=MAX_ROWS,
        description="Any other list, row by row, replacing `safe`, `risky` and `chances`.",
    )
    rows: int | None = Field(None, ge=1, description="Use only this many rows, from the top.")

    @property
    def pairs(self) -> list[tuple[Lottery, ...]]:
        """For each row, the safe and the risky lottery as (payoff, chance) pairs."""
        if self.lotteries:
            listed = [(row.safe, row.risky) for row in self.lotteries[: self.rows]]
            return [tuple(list(lottery.items()) for lottery in row) for row in listed]
        return [
            tuple(
                [(first, chance), (other, 1 - chance)] for first, other in (self.safe, self.risky)
            )
            for chance in self.chances[: self.rows]
        ]

    @property
    def length(self) -> int:
        return len(self.pairs)

    @model_validator(mode="after")
    def _check_payoffs(self) -> Self:
        if self.rows and self.rows > self.length:
            raise WrongKey(f"the list has only {self.length} rows.", "rows")
        for key in ("safe", "risky", "chances") if self.lotteries else ():
            if getattr(self, key) != HoltLaury.model_fields[key].default:
                raise WrongKey(f"give either `lotteries` or `{key}`.", key)
        self.check_losses(pay for row in self.pairs for lottery in row for pay, _ in lottery)
        return self

    def _too_few_columns(self, count: int) -> str:
        return f" If only the first were asked, add `rows: {count}`."

    def cutoffs_from_payoffs(self, scale: Scale) -> Floats:
        safe, risky = zip(*self.pairs, strict=True)
        lower, upper = preferred_ranges(safe, risky, self.wealth)
        for row in np.flatnonzero(upper != np.inf):
            problem = "the lottery called safe is the riskier"
            if np.isnan(upper[row]):
                problem = "the lotteries have no single point of indifference"
            raise InputError(f"in row {row + 1} of the list {problem}. Check the payoffs.")
        return lower

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        best = [best_lottery(pair, people.value, self.wealth) for pair in self.pairs]
        return np.column_stack(best) == 0

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if seen.layout == "rows":
            rows = len(seen.columns)
        elif seen.mentions(r"holt\w*|hl|mpl|n?safe|n?risky|switch\w*") and seen.counts_up_to(50):
            rows = 10 if seen.values.max() <= 11 else int(seen.values.max())
        else:
            return None
        if seen.mentions(r"sure|certain\w*|guaranteed"):
            return [
                ("lotteries: []", "FILL IN: replace [] by a line like the next for each row"),
                ("# - {safe: 20, risky: {100: 0.5, 0: 0.5}}", ""),
            ]
        return [
            ("safe: [2, 1.6]", "CHECK: these are Holt and Laury's payoffs"),
            ("risky: [3.85, 0.1]", ""),
            ("chances: []", "FILL IN: each row's chance of the first payoff")
            if rows > 10
            else (f"rows: {rows}", "CHECK: with chances 0.1, 0.2, ...; if not, set `chances`"),
        ]
