"""The keys of tasks with a single answer, and the choice among all tasks."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, SerializeAsAny, model_validator

from prefreg.keys import Chance, Money, Positive, WrongKey, as_keyword, suggest
from prefreg.study.preference import Choice, Preference, Scale
from prefreg.study.price_lists import HoltLaury, TimeList


class SingleChoice(Choice):
    """A task whose answer is one number."""

    column: str = Field(description="Column with the choice.")

    @property
    def answer_columns(self) -> list[str]:
        return [self.column]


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


class GneezyPotters(Amount):
    """A stake in a risky asset. It measures r."""

    default_scale: ClassVar[Scale] = "log"

    task: Literal["gneezy_potters"] = Field(description="The task.")
    endowment: Positive = Field(description="The most that can be invested.")
    multiple: Positive = Field(description="Gross return on a win: 3 if the stake is tripled.")
    win_chance: Chance = Field(description="Chance of a win; `1/3` and `50%` are read too.")
    step: Positive = Field(1.0, description="The smallest unit that can be invested.")

    @property
    def units(self) -> int:
        return round(self.endowment / self.step)

    @model_validator(mode="after")
    def _check_asset(self) -> Self:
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
        return self


class Bomb(Amount):
    """The bomb task: boxes are collected, and one of them destroys the earnings. It measures r."""

    task: Literal["bret"] = Field(description="The task.")
    boxes: int = Field(100, ge=3, le=10_000, description="Number of boxes.")
    box_value: Positive = Field(1.0, description="Pay for a box. It matters only with `wealth`.")

    @property
    def units(self) -> int:
        return self.boxes

    @property
    def scale(self) -> Scale:
        # Only without wealth is r always below 1.
        return self.population.scale or ("identity" if self.wealth else "log1m")


class EckelGrossman(SingleChoice):
    """One choice among gambles, numbered from 1. It measures r."""

    task: Literal["eckel_grossman"] = Field(description="The task.")
    gambles: list[tuple[Money, Money]] = Field(
        min_length=2,
        max_length=30,
        description="Each gamble's two payoffs, in the order of their numbers.",
    )
    chance: Chance = Field(0.5, description="Chance of each gamble's first payoff.")

    @property
    def lotteries(self) -> list[list[tuple[float, float]]]:
        """The gambles as (payoff, chance) pairs."""
        return [[(first, self.chance), (other, 1 - self.chance)] for first, other in self.gambles]

    @model_validator(mode="after")
    def _check_gambles(self) -> Self:
        if self.chance in (0, 1):
            raise WrongKey("a sure payoff says nothing about risk.", "chance")
        if len(set(self.gambles)) < len(self.gambles):
            raise WrongKey("a gamble is listed twice.", "gambles")
        self.check_losses(payoff for gamble in self.gambles for payoff in gamble)
        return self


class Bounds(Preference):
    """Bounds that you worked out yourself, for any preference."""

    task: Literal["interval"] = Field(description="The task.")
    lower: str = Field(description="Column with the lower bound; empty where there is none.")
    upper: str = Field(description="Column with the upper bound; empty where there is none.")

    @property
    def answer_columns(self) -> list[str]:
        return [self.lower, self.upper]


type Task = HoltLaury | TimeList | GneezyPotters | EckelGrossman | Bomb | Bounds

TASKS: dict[str, type[Task]] = {
    "holt_laury": HoltLaury,
    "time_list": TimeList,
    "gneezy_potters": GneezyPotters,
    "eckel_grossman": EckelGrossman,
    "bret": Bomb,
    "interval": Bounds,
}


def task_from(keys: Any) -> Task:
    """The task that a preference's keys describe."""
    if isinstance(keys, HoltLaury | TimeList | GneezyPotters | EckelGrossman | Bomb | Bounds):
        return keys
    given = keys.items() if isinstance(keys, Mapping) else ()
    name = next((value for key, value in given if as_keyword(key) == "task"), None)
    if name is None:
        raise ValueError(f"add `task`, indented under this line. {suggest('', TASKS)}")
    if as_keyword(name) not in TASKS:
        raise WrongKey(f"'{name}' is not a task. {suggest(name, TASKS)}", "task")
    return TASKS[as_keyword(name)].model_validate(keys)


AnyTask = Annotated[Task, PlainValidator(task_from), SerializeAsAny()]
