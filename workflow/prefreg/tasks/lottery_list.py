"""What lists of choices between a safer and a riskier lottery share."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator

from prefreg.errors import InputError
from prefreg.keys import Chance, Money
from prefreg.tasks.price_list import PriceList
from prefreg.tasks.task import Choosers, once_known
from prefreg.tasks.utility import Floats, Lottery, best_lottery, preferred_ranges
from prefreg.tasks.varying import OrColumn, columns_in


def _sure_sum(given: Any) -> Any:
    return {given: 1} if isinstance(given, int | float | str) else given


def _complete(lottery: dict[float, float]) -> dict[float, float]:
    if not any(columns_in(list(lottery.values()))):
        total = sum(lottery.values())
        # Chances that a file holds in single precision are a little off.
        if not math.isclose(total, 1, abs_tol=1e-6):
            raise ValueError(f"the chances add up to {total:g}, not 1.")
    return lottery


Prizes = Annotated[
    dict[OrColumn[Money], OrColumn[Chance]], BeforeValidator(_sure_sum), AfterValidator(_complete)
]


class LotteryList(PriceList):
    """A list that measures r."""

    preference = "r"
    options = ("safe", "risky")

    @property
    def pairs(self) -> list[tuple[Lottery, Lottery]]:
        """For each row, the safe and the risky lottery."""
        raise NotImplementedError

    @once_known
    def _check_payoffs(self) -> None:
        self.check_losses(pay for row in self.pairs for lottery in row for pay, _ in lottery)

    def cutoffs_from_payoffs(self) -> Floats:
        safe, risky = zip(*self.pairs, strict=True)
        lower, upper = preferred_ranges(safe, risky, self.wealth)
        for row in np.flatnonzero(upper != np.inf):
            problem = "the lottery called safe is the riskier"
            if np.isnan(upper[row]):
                problem = "the lotteries have no single point of indifference"
            place = f"in row {row + 1} of the list " * (self.length > 1)
            raise InputError(f"{place}{problem}. Check the payoffs.")
        return lower

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        best = [best_lottery(pair, people.value, self.wealth) for pair in self.pairs]
        return np.column_stack(best) == 0
