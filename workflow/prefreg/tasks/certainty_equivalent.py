"""One lottery against a sure sum that changes from row to row."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from prefreg.keys import Money
from prefreg.tasks.lottery_list import LotteryList, Prizes
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.utility import Lottery
from prefreg.tasks.varying import ByRow


class CertaintyEquivalent(LotteryList):
    """A certainty-equivalent list."""

    task: Literal["certainty_equivalent"]
    lottery: Prizes = Field(description="The risky option, as `{payoff: chance, ...}`.")
    sure: ByRow[Money] = Field(description="The safe option in each row.")

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        return [("sure", self.sure)]

    @property
    def pairs(self) -> list[tuple[Lottery, Lottery]]:
        return [([(sure, 1.0)], list(self.lottery.items())) for sure in self.sure]

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not seen.is_list(named=r"ce|cem|certainty eq\w*", worded=r"sure|certain\w*|guaranteed"):
            return None
        return [
            ("lottery:", "FILL IN: its payoffs and their chances, as in {300: 0.5, 0: 0.5}"),
            ("sure:", "FILL IN: each row's sure sum, as in [10, 20, ..., 200]"),
        ]
