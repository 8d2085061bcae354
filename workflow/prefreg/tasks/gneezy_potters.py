"""The investment task of Gneezy and Potters: the larger the stake, the lower r."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from prefreg.keys import Chance, Positive, WrongKey
from prefreg.tasks.amount import Amount
from prefreg.tasks.reading import Reading, Scale, from_numbers, whole_numbers
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers, once_known
from prefreg.tasks.utility import Floats, log_certainty_equivalent
from prefreg.tasks.varying import OrColumn


class GneezyPotters(Amount):
    """A stake in a risky asset. It measures r."""

    task: Literal["gneezy_potters"]
    endowment: OrColumn[Positive] = Field(description="The most that can be invested.")
    multiple: OrColumn[Positive] = Field(
        description="Gross return on a win: 3 if the stake is tripled."
    )
    win_chance: OrColumn[Chance] = Field(
        description="Chance of a win; `1/3` and `50%` are read too."
    )
    step: OrColumn[Positive] = Field(1.0, description="The smallest unit that can be invested.")

    @property
    def units(self) -> int:
        return round(self.endowment / self.step)

    @property
    def unit(self) -> float:
        return self.step

    @property
    def default_scale(self) -> Scale:
        return "log"

    def population_scale(self, logged: bool) -> Scale:
        return "log" if logged else "identity"

    @once_known
    def _check_asset(self) -> None:
        if self.win_chance == 1:
            raise WrongKey("a sure win says nothing about risk.", "win_chance")
        if self.win_chance * self.multiple <= 1:
            raise WrongKey(
                "the asset must pay more than the stake on average. Count the stake in the "
                "multiple: winning 2.5 times the stake on top of it is 3.5.",
                "multiple",
            )
        if not math.isclose(self.units * self.step, self.endowment):
            raise WrongKey(f"it is not a multiple of `step`, {self.step:g}.", "endowment")

    def risk_at(self, stake: Floats) -> Floats:
        """The r for which a stake is best: infinite at nothing, and -inf at everything."""
        inside = (stake > 0) & (stake < self.endowment)
        interior = np.where(inside, stake, np.nan)
        odds = self.win_chance * (self.multiple - 1) / (1 - self.win_chance)
        spread = self.multiple * interior / (self.wealth + self.endowment - interior)
        ends = np.where(stake > 0, -np.inf, np.inf)
        return np.where(inside, np.log(odds) / np.log1p(spread), ends)

    def read(self, choices: Floats, scale: Scale) -> Reading:
        stakes = choices[:, 0]
        # By the rule of `heaped_units`, a stake between two units reaches half a unit each way too.
        between = (stakes > 0) & (stakes < self.endowment) & (self.rounding == "heaped_units")
        whole = np.where(between, 0, stakes)
        tokens = whole_numbers(whole, 0, self.units, "Check `endowment` and `step`.", self.step)
        tokens = np.where(between, np.round(stakes / self.step, 6), tokens)
        # In whole tokens' shares, so that the top of the range is exactly the endowment.
        least, most = (amount / self.units * self.endowment for amount in self.unrounded(tokens))
        reading = from_numbers(stakes, self.risk_at(most), self.risk_at(least))
        return self.with_careless_chances(reading, tokens)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        def worth(stake: Floats) -> Floats:
            payoffs = self.endowment + stake[:, None] * [self.multiple - 1, -1]
            chances = [self.win_chance, 1 - self.win_chance]
            return log_certainty_equivalent(people.value, payoffs, chances, self.wealth)

        low, high = np.zeros(len(people.value)), np.full(len(people.value), self.endowment)
        for _ in range(36):
            left, right = low + 0.49 * (high - low), low + 0.51 * (high - low)
            rising = worth(right) > worth(left)
            low, high = np.where(rising, left, low), np.where(rising, high, right)
        return {self.column: np.round(low / self.step) * self.step}

    def cautions(self, name: str, choices: Floats, population: Scale | None) -> Iterator[str]:
        stakes = choices[~np.isnan(choices)]
        if population == "log" and (count := (stakes == self.endowment).sum()):
            yield (
                f"{count:,} of {len(stakes):,} people invested everything, which the log scale "
                f"reads as {name} just above 0. To allow risk seeking, put {name} itself in the "
                "formula, with no `scale` for its population."
            )
        if len(stakes) and stakes.max() <= self.endowment / 10:
            yield (
                f"No stake for {name} is above a tenth of `endowment`. Check that both are in the "
                "same units."
            )

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        named = seen.mentions(r"gneezy|gp|g p|invest\w*|stake")
        if not (named and seen.layout == "number" and seen.values.min() >= 0):
            return None
        step = [("step:", "FILL IN: the smallest unit, as in 0.1")]
        return [
            ("endowment:", f"FILL IN: the largest stake is {seen.values.max():g}"),
            *([] if seen.counts_up_to(np.inf) else step),
            ("multiple:", "FILL IN: gross return on a win, 3 if the stake is tripled"),
            ("win_chance:", "FILL IN: as in 0.5 or 1/3"),
            ("rounding: none", "or heaped, if people favour multiples of 5 and 10"),
        ]
