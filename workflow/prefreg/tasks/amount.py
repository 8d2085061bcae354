"""What the investment and bomb tasks share: the answer is a number of units, perhaps rounded."""

from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from prefreg.keys import WrongKey
from prefreg.tasks.task import SingleChoice
from prefreg.tasks.utility import Floats


class Amount(SingleChoice):
    """A task whose answer is a number of tokens or boxes."""

    rounding: Literal["none", "heaped"] = Field(
        "none",
        description="`none`: answers are exact to the nearest unit. `heaped`: a multiple of 10 "
        "stands for ±5, another multiple of 5 for ±2.5, and either end for the 10 nearest units.",
    )

    @property
    def units(self) -> int:
        """The largest possible answer, in tokens or boxes."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _check_heaps(self) -> Self:
        if self.rounding == "heaped" and self.units < 20:
            raise WrongKey(f"heaping needs at least 20 units, not {self.units}.", "rounding")
        return self

    def unrounded(self, chosen: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """The least and the most that someone who chose these amounts may have wanted."""
        heaps = [chosen % self.units == 0, chosen % 10 == 0, chosen % 5 == 0]
        reach = np.select(heaps, [10, 5, 2.5], 0.5) if self.rounding == "heaped" else 0.5
        return chosen - reach, chosen + reach
