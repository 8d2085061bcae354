"""The lottery list of Holt and Laury, and any other list of pairs of lotteries."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from prefreg.keys import Chance, Money, Section, WrongKey
from prefreg.tasks.lottery_list import LotteryList, Prizes
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.utility import Lottery
from prefreg.tasks.varying import MAX_ROWS, ByRow

_STANDARD: dict[str, Any] = {
    "safe": ([2.0], [1.6]),
    "risky": ([3.85], [0.1]),
    "chances": [row / 10 for row in range(1, 11)],
}


class LotteryPair(Section):
    """One row of a lottery list."""

    safe: Prizes = Field(description="A sure sum, or `{payoff: chance, ...}`.")
    risky: Prizes = Field(description="The riskier option, written the same way.")


class HoltLaury(LotteryList):
    """A list of choices between a safer and a riskier lottery."""

    task: Literal["holt_laury"]
    safe: tuple[ByRow[Money], ByRow[Money]] = Field(
        _STANDARD["safe"],
        description="The safer lottery's two payoffs. Each is a number, or a list by row.",
    )
    risky: tuple[ByRow[Money], ByRow[Money]] = Field(
        _STANDARD["risky"], description="The riskier lottery's payoffs, likewise."
    )
    chances: ByRow[Chance] = Field(
        _STANDARD["chances"],
        description="The chance of both lotteries' first payoff, or one for each row.",
    )
    lotteries: list[LotteryPair] | None = Field(
        None,
        min_length=1,
        max_length=MAX_ROWS,
        description="Any other list, row by row, replacing `safe`, `risky` and `chances`.",
    )
    rows: int | None = Field(None, ge=1, description="Use only this many rows, from the top.")

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        keys = ("safe", "safe", "risky", "risky", "chances")
        stated = zip(keys, (*self.safe, *self.risky, self.chances), strict=True)
        listed = [("lotteries", self.lotteries)] if self.lotteries else stated
        return [(key, values[: self.rows]) for key, values in listed]

    @property
    def pairs(self) -> list[tuple[Lottery, Lottery]]:
        if self.lotteries:
            rows = self.lotteries[: self.rows]
            return [(list(row.safe.items()), list(row.risky.items())) for row in rows]
        return [
            ([(safe, chance), (other, 1 - chance)], [(risky, chance), (worst, 1 - chance)])
            for safe, other, risky, worst, chance in self.payoffs.T
        ]

    @model_validator(mode="after")
    def _check_one_form(self) -> Self:
        if self.rows and self.rows > self.length:
            raise WrongKey(f"the list has only {self.length} rows.", "rows")
        for key, standard in _STANDARD.items() if self.lotteries else ():
            if getattr(self, key) != standard:
                raise WrongKey(f"give either `lotteries` or `{key}`.", key)
        return self

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if seen.layout == "rows":
            rows = seen.rows
        elif seen.mentions(r"holt\w*|h ?l|mpl|n?safe|n?risky|switch\w*") and seen.counts_up_to(50):
            rows = 10 if seen.values.max() <= 11 else int(seen.values.max())
        else:
            return None
        return [
            ("safe: [2, 1.6]", "CHECK: these are Holt and Laury's payoffs"),
            ("risky: [3.85, 0.1]", ""),
            ("chances: []", "FILL IN: each row's chance of the first payoff")
            if rows > 10
            else (f"rows: {rows}", "CHECK: with chances 0.1, 0.2, ...; if not, set `chances`"),
        ]
