"""Loss aversion, from a list of gambles that may win or lose. A loss weighs λ times a gain."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from prefreg.keys import Chance, Money, WrongKey
from prefreg.tasks.curved_list import CurvedList
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.task import Choosers, once_known
from prefreg.tasks.utility import Floats, log_gain
from prefreg.tasks.varying import ByRow


class LossAversion(CurvedList):
    """It measures λ: the safe option, by default to reject the gamble, is taken above a cut-off."""

    preference = "loss_aversion"
    options = ("safe", "risky")

    task: Literal["loss_aversion"]
    gain: ByRow[Money] = Field(description="What the gamble may win, or one sum for each row.")
    loss: ByRow[Money] = Field(description="What it may lose, likewise, with or without a minus.")
    chances: ByRow[Chance] = Field([0.5], description="The chance of the gain, likewise.")
    safe_gain: ByRow[Money] = Field(
        [0.0], description="If the safe option is a smaller gamble at the same chances: its gain."
    )
    safe_loss: ByRow[Money] = Field([0.0], description="And its loss.")

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        keys = ("gain", "loss", "safe_gain", "safe_loss", "chances")
        return [(key, getattr(self, key)) for key in keys]

    @property
    def payoffs(self) -> Floats:
        return np.abs(super().payoffs)

    @once_known
    def _check_gambles(self) -> None:
        _, loss, _, safe_loss, _ = self.payoffs
        for key in ("gain", "safe_gain"):
            if min(getattr(self, key)) < 0:
                raise WrongKey("a gain cannot be negative.", key)
        if (loss < safe_loss).any():
            raise WrongKey("the safe option must have the smaller loss.", "safe_loss")
        if np.isnan(self.cutoffs_from_payoffs()).any():
            raise ValueError("in one row the two options are the same.")

    def cutoffs_from_payoffs(self) -> Floats:
        gain, loss, safe_gain, safe_loss, chance = self.payoffs
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = chance * (gain - safe_gain) / ((1 - chance) * (loss - safe_loss))
        return np.where(ratio <= 0, -np.inf, np.round(ratio, 12))

    @staticmethod
    def cutoff_at(others: Sequence[Floats], arguments: Floats) -> Floats:
        wealth, gain, loss, safe_gain, safe_loss, chance = np.moveaxis(arguments, -1, 0)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            more_won = log_gain(others[0], wealth, safe_gain, gain)
            more_lost = log_gain(others[0], wealth, safe_loss, loss)
            return chance / (1 - chance) * np.exp(more_won - more_lost)

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        gain, loss, safe_gain, safe_loss, chance = self.payoffs

        def expected(won: Floats, lost: Floats) -> Floats:
            pain = people.value[:, None] * self.worth(lost, people)
            return chance * self.worth(won, people) - (1 - chance) * pain

        return expected(safe_gain, safe_loss) > expected(gain, loss)

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not seen.is_list(named=r"loss ?avers\w*|la|loss (?:\w+ )?switch", worded="lose|loss"):
            return None
        return [
            ("gain:", "FILL IN: what each gamble may win; `safe` is to reject it"),
            ("loss:", "FILL IN: what it may lose, as in [2, 3, ..., 7]"),
            ("chances: 0.5", "CHECK: the chance of the gain"),
        ]
