"""What the investment and bomb tasks share: the answer is a number of units, perhaps rounded."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from prefreg.keys import WrongKey
from prefreg.tasks.reading import CARELESS, Reading
from prefreg.tasks.task import SingleChoice, once_known
from prefreg.tasks.utility import Floats


class Amount(SingleChoice):
    """A task whose answer is a number of tokens or boxes."""

    rounding: Literal["none", "heaped", "heaped_units"] = Field(
        "none",
        description="`none`: answers are exact to the nearest unit. `heaped`: people round to "
        "tenths and twentieths of the range. `heaped_units`: they round to 10 and 5 units.",
    )
    careless: bool = Field(
        True,
        description="Allow that some people give the lowest answer, the highest, or any at "
        "random, whatever their preference.",
    )

    @property
    def units(self) -> int:
        """The largest possible answer, in tokens or boxes."""
        raise NotImplementedError

    @property
    def unit(self) -> float:
        """One token or box, as the data record it."""
        return 1.0

    @once_known
    def _check_heaps(self) -> None:
        if self.rounding != "none" and self.units < 20:
            raise WrongKey(f"heaping needs at least 20 units, not {self.units}.", "rounding")

    def policy(self, fault: str) -> str | None:
        stated = super().policy(fault)
        return stated or ("careless" if self.careless and fault == "dominated" else None)

    def unrounded(self, chosen: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """The least and the most that someone who chose these amounts may have wanted."""
        if self.rounding == "heaped_units":
            heaps = [chosen % self.units == 0, chosen % 10 == 0, chosen % 5 == 0]
            reach = np.select(heaps, [10, 5, 2.5], 0.5)
            return chosen - reach, chosen + reach
        least, most = chosen - 0.5, chosen + 0.5
        for twentieth in range(21) if self.rounding == "heaped" else ():
            heap, left = divmod(twentieth * self.units, 20)
            if not left:
                # Answers that a heap reaches past are widened with it, to keep their order.
                half = self.units / (40 if twentieth % 2 else 20)
                least = np.where(chosen <= heap, np.minimum(least, heap - half), least)
                most = np.where(chosen >= heap, np.maximum(most, heap + half), most)
        return least, most

    def choose_carelessly(
        self, people: int, rng: np.random.Generator
    ) -> dict[str, dict[str, np.ndarray]]:
        taken = {
            "lowest": np.zeros(people),
            "highest": np.full(people, self.units),
            "random": rng.integers(self.units + 1, size=people),
        }
        return {kind: {self.column: units * self.unit} for kind, units in taken.items()}

    def with_careless_chances(self, reading: Reading, chosen: NDArray[np.int64]) -> Reading:
        """Adds the chance that each kind of careless person gives each answer."""
        if self.careless:
            least, most = np.clip(self.unrounded(chosen), -0.5, self.units + 0.5)
            chances = chosen == 0, chosen == self.units, (most - least) / (self.units + 1)
            for kind, chance in zip(CARELESS, chances, strict=True):
                reading.answers[kind] = np.where(reading.answers["missing"], 1.0, chance)
        return reading
