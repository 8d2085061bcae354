"""One sure sum against a lottery whose chances change from row to row."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from prefreg.keys import Chance, Money
from prefreg.tasks.lottery_list import LotteryList
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.utility import Lottery
from prefreg.tasks.varying import ByRow, OrColumn


class ProbabilityEquivalent(LotteryList):
    """A probability-equivalent list."""

    task: Literal["probability_equivalent"]
    sure: OrColumn[Money] = Field(description="The safe option.")
    prizes: tuple[OrColumn[Money], OrColumn[Money]] = Field(
        description="The risky option's two payoffs."
    )
    chances: ByRow[Chance] = Field(description="For each row, the chance of the first payoff.")

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        return [("chances", self.chances)]

    @property
    def pairs(self) -> list[tuple[Lottery, Lottery]]:
        first, other = self.prizes
        return [([(self.sure, 1.0)], [(first, p), (other, 1 - p)]) for p in self.chances]

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not seen.is_list(named=r"pe|prob\w* eq\w*"):
            return None
        return [
            ("sure:", "FILL IN: the sure sum"),
            ("prizes:", "FILL IN: the lottery's two payoffs, as in [100, 0]"),
            ("chances:", "FILL IN: each row's chance of the first, as in [0.1, 0.2, ..., 1]"),
        ]
