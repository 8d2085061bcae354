"""What every task provides: its keys, a reading of answers, simulated answers, and a draft."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from prefreg.keys import Section
from prefreg.tasks.reading import Reading, Scale
from prefreg.tasks.utility import Floats

type Hint = tuple[str, str]  # a line of a drafted study file, and its comment


class Choosers(NamedTuple):
    """Simulated people."""

    value: Floats  # of the preference that the task measures
    others: Mapping[str, Floats] = {}  # by name, the preferences that the task `depends_on`
    rng: np.random.Generator = np.random.default_rng(0)
    error_rate: float = 0.0  # in a list, the chance that a row's choice is reversed
    scale: Scale = "identity"  # of their population


class Sighting(NamedTuple):
    """Columns that may hold a task: one number, a pair of bounds, or a list's rows."""

    layout: Literal["number", "bounds", "rows"]
    columns: list[str]
    words: str  # of their names, and of a list's question and answers, in lower case
    values: Floats = np.empty(0)  # the distinct ones of a number

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))

    def counts_up_to(self, largest: float) -> bool:
        """Whether it is one column of whole numbers from 0 to `largest`."""
        whole = (self.values % 1 == 0) & (self.values >= 0) & (self.values <= largest)
        return self.layout == "number" and bool(whole.all())


class Task(Section):
    """One way to measure a preference."""

    # The usual name of what it measures; empty if that can be any preference.
    preference: ClassVar[str] = ""
    # A list's two options. The first is chosen above a row's cut-off, the second below it.
    options: ClassVar[tuple[str, ...]] = ()
    # Whether its cells are in the preference's own units, and so rise with it.
    direction_known: ClassVar[bool] = True

    task: str

    @property
    def default_scale(self) -> Scale:
        """The scale on which its intervals are most even. A later measure's noise is on it."""
        return "identity"

    def population_scale(self, logged: bool) -> Scale:
        """The default for a first measure, given whether the formula takes the log."""
        return self.default_scale

    @property
    def answer_columns(self) -> list[str]:
        """The data columns that hold the answers."""
        raise NotImplementedError

    @property
    def answer_codes(self) -> dict[str, float]:
        """The number that each written answer stands for, unless answers are numbers already."""
        return {}

    @property
    def depends_on(self) -> dict[str, str]:
        """The earlier preferences with which the cut-offs move, by the keys that name them."""
        return {}

    @staticmethod
    def cutoff_at(others: Sequence[Floats], arguments: Floats) -> Floats:
        """A row's cut-off, given those preferences. Its `arguments` run along the last axis."""
        raise NotImplementedError

    def policy(self, fault: str) -> str | None:
        """What the study says to do with an `inconsistent` or a `dominated` answer."""
        return getattr(self, fault, None)

    def sharing_wealth_with(self, other: "Task") -> Self:
        """This risk task, beside another whose cut-offs move with it."""
        return self

    def read(self, choices: Floats, scale: Scale) -> Reading:
        """What each distinct answer, a row of `choices`, says of the preference."""
        raise NotImplementedError

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        """The answer columns of people who maximise utility.

        It uses no cut-off, so that it and `read` check each other.
        """
        raise NotImplementedError

    def cautions(self, name: str, choices: Floats, population: Scale | None) -> Iterator[str]:
        """Notes on doubtful readings. Only a first measure is told the `population`'s scale."""
        return iter(())

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        """The keys still to be settled, if these columns look like this task."""
        return None

    @classmethod
    def planned_keys(cls) -> dict[str, object]:
        """The keys that say how a simulated experiment records its answers."""
        return {"column": "choice"}


class PaidTask(Task):
    """Keys of every task that has payoffs."""

    dominated: Literal["drop", "keep"] | None = Field(
        None,
        description="People whose choice is best for no value of the preference. `keep` gives "
        "them the nearest choice's interval. Required if there are any.",
    )
    wealth: float = Field(
        0.0,
        ge=0,
        allow_inf_nan=False,
        description="Background wealth added to every payoff, in the payoffs' units.",
    )

    def check_losses(self, payoffs: Iterable[float]) -> None:
        """Utility is defined only for sums that are not negative."""
        if (worst := min(payoffs)) + self.wealth < 0:
            raise ValueError(f"a payoff of {worst:g} needs `wealth` of at least {-worst:g}.")

    def sharing_wealth_with(self, other: Task) -> Self:
        wealth = getattr(other, "wealth", 0.0)
        if self.wealth not in (0, wealth):
            raise ValueError(f"the risk task has a wealth of {self.wealth:g}.")
        return self.model_copy(update={"wealth": wealth})


class SingleChoice(PaidTask):
    """A risk task whose answer is one number."""

    preference = "r"

    column: str = Field(description="Column with the choice.")

    @property
    def answer_columns(self) -> list[str]:
        return [self.column]
