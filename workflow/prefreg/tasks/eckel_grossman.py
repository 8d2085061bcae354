"""The task of Eckel and Grossman: a gamble's interval is where it beats all the others."""

from itertools import permutations
from typing import Literal

import numpy as np
from pydantic import Field

from prefreg.keys import Chance, Money, WrongKey
from prefreg.tasks.reading import Reading, Scale, from_numbers, whole_numbers
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers, SingleChoice, once_known
from prefreg.tasks.utility import Floats, Lottery, best_lottery, preferred_ranges
from prefreg.tasks.varying import OrColumn


class EckelGrossman(SingleChoice):
    """One choice among gambles, numbered from 1. It measures r."""

    task: Literal["eckel_grossman"]
    gambles: list[tuple[OrColumn[Money], OrColumn[Money]]] = Field(
        min_length=2,
        max_length=30,
        description="Each gamble's two payoffs, in the order of their numbers.",
    )
    chance: OrColumn[Chance] = Field(0.5, description="Chance of each gamble's first payoff.")

    @property
    def lotteries(self) -> list[Lottery]:
        return [[(first, self.chance), (other, 1 - self.chance)] for first, other in self.gambles]

    @once_known
    def _check_gambles(self) -> None:
        if self.chance in (0, 1):
            raise WrongKey("a sure payoff says nothing about risk.", "chance")
        if len(set(self.gambles)) < len(self.gambles):
            raise WrongKey("a gamble is listed twice.", "gambles")
        self.check_losses(payoff for gamble in self.gambles for payoff in gamble)

    def read(self, choices: Floats, scale: Scale) -> Reading:
        numbers, count = choices[:, 0], len(self.gambles)
        chosen = whole_numbers(numbers, 1, count, hint="Gambles are numbered from 1.") - 1
        first, second = zip(*permutations(self.lotteries, 2), strict=True)
        starts, ends = preferred_ranges(first, second, self.wealth)
        # Gambles that are alike set no bound on each other.
        lower = np.fmax.reduce(starts.reshape(count, -1), axis=1, initial=-np.inf)
        upper = np.fmin.reduce(ends.reshape(count, -1), axis=1, initial=np.inf)
        spread = np.abs(np.diff(self.gambles)).ravel()
        dominated = lower >= upper
        nearest = np.where(dominated, np.inf, np.abs(spread[:, None] - spread)).argmin(axis=1)
        counted = np.where(dominated, nearest, np.arange(count))[chosen]
        return from_numbers(numbers, lower[counted], upper[counted], dominated=dominated[chosen])

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        return {self.column: 1.0 + best_lottery(self.lotteries, people.value, self.wealth)}

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not (seen.mentions(r"eckel\w*|e ?g|gamble|lottery") and seen.counts_up_to(12)):
            return None
        return [("gambles:", "FILL IN: each gamble's payoffs, as in [[28, 28], [24, 36]]")]
