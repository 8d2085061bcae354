"""What every task provides: its keys, a reading of answers, simulated answers, and a draft."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from prefreg.errors import InputError
from prefreg.keys import Money, Section
from prefreg.tasks.reading import Reading, Scale
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.utility import Floats
from prefreg.tasks.varying import OrColumn, columns_in, filled


class Choosers(NamedTuple):
    """Simulated people."""

    value: Floats  # of the preference that the task measures
    others: Mapping[str, Floats] = {}  # by name, the preferences that the task `depends_on`
    rng: np.random.Generator = np.random.default_rng(0)
    scale: Scale = "identity"  # on which the task shows the preference


class DecisionRows(NamedTuple):
    """Where a list's answers are, in a file that has a row for each decision."""

    choice: str
    row: str | None
    where: str | None


def once_known[T: "Task"](check: Callable[[T], None]) -> Any:
    """A validator of a task's numbers. If some name columns, it waits for their values."""

    def validate(task: T) -> T:
        if not task.parameter_columns:
            check(task)
        return task

    return model_validator(mode="after")(validate)


class Task(Section):
    """One way to measure a preference."""

    # The usual name of what it measures; empty if that can be any preference.
    preference: ClassVar[str] = ""
    # A list's two options. The first is chosen above a row's cut-off, the second below it.
    options: ClassVar[tuple[str, ...]] = ()
    # Whether its cells are in the preference's own units, and so rise with it.
    direction_known: ClassVar[bool] = True
    # Moving bounds are shown at each person's own value of what they move with, not at zero.
    shown_at_own_values: ClassVar[bool] = False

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
    def main_column(self) -> str:
        """The column by which messages name the task."""
        return self.decisions.choice if self.decisions else self.answer_columns[0]

    @property
    def parameter_columns(self) -> list[str]:
        """The data columns that stand for some of the task's numbers."""
        return list(dict.fromkeys(columns_in(self)))

    @property
    def decisions(self) -> DecisionRows | None:
        """Set if the answers are in a row for each decision."""
        return None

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

    def with_values(self, values: Mapping[str, float]) -> Self:
        """The task of someone whose `parameter_columns` hold these values."""
        if not self.parameter_columns:
            return self
        # Once its payoffs are known, a single decision is the first row of a list of one.
        row = {"row": "1"} if self.decisions and not self.decisions.row else {}
        try:
            return self.model_validate(filled(self, values) | row)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first.get("ctx", {}).get("error")
            path = [*first["loc"][:1], *getattr(cause, "path", ())]
            problem = cause or first["msg"].replace("Input", "it") + "."
            raise InputError(f"{''.join(f'{key}: ' for key in path)}{problem}") from None

    def with_rows(self, rows: Sequence[Mapping[str, float]]) -> Self:
        """Given `decisions`: the list with a column for each of these, told by their columns."""
        raise NotImplementedError

    def read(self, choices: Floats, scale: Scale) -> Reading:
        """What each distinct answer, a row of `choices`, says of the preference."""
        raise NotImplementedError

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        """The answer columns of people who maximise utility.

        It uses no cut-off, so that it and `read` check each other.
        """
        raise NotImplementedError

    def choose_carelessly(
        self, people: int, rng: np.random.Generator
    ) -> dict[str, dict[str, np.ndarray]]:
        """For each kind of careless person that the task allows for, such people's answers."""
        return {}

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
    wealth: OrColumn[Annotated[Money, Field(ge=0)]] = Field(
        0.0,
        description="Background wealth added to every payoff, in the payoffs' units.",
    )

    def check_losses(self, payoffs: Iterable[float]) -> None:
        """Utility is defined only for sums that are not negative."""
        if (worst := min(payoffs)) + self.wealth < 0:
            raise ValueError(f"a payoff of {worst:g} needs `wealth` of at least {-worst:g}.")

    def sharing_wealth_with(self, other: Task) -> Self:
        wealth = getattr(other, "wealth", 0.0)
        if self.wealth not in (0, wealth):
            raise ValueError(f"the risk task has a wealth of {self.wealth}.")
        return self.model_copy(update={"wealth": wealth})


class SingleChoice(PaidTask):
    """A risk task whose answer is one number."""

    preference = "r"

    column: str = Field(description="Column with the choice.")

    @property
    def answer_columns(self) -> list[str]:
        return [self.column]
