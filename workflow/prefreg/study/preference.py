"""The keys that every preference has, whatever task measured it."""

from collections.abc import Iterable
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from prefreg.keys import Section, WrongKey

Scale = Literal["identity", "log", "log1m"]
# How a formula writes a preference on each log scale.
LOG_TERMS = {"log": "log({})", "log1m": "log(1 - {})"}


class Population(Section):
    """How a preference is spread across people."""

    distribution: Literal["normal", "student_t"] = Field(
        "normal", description="Shape of the population. All preferences share one."
    )
    scale: Scale | None = Field(
        None,
        description="What has that shape: the preference, its log, or log(1 - preference). "
        "Each task has its own default.",
    )
    mean: str | None = Field(
        None,
        description="Right-hand side of a formula for the population's mean; `1` is a constant. "
        "By default, the formula's person-level covariates.",
    )
    jacobian: bool = Field(
        True,
        description="`false` leaves out a log scale's Jacobian. That is an error, offered only to "
        "reproduce published results.",
    )


class Preference(Section):
    """Keys of every task."""

    default_scale: ClassVar[Scale] = "identity"

    missing: Literal["drop", "keep"] = Field(
        "drop",
        description="People with no answer. `keep` allows them any value of the preference, and "
        "uses the answered rows of a partly filled list.",
    )
    limits: tuple[float, float] | None = Field(
        None, description="Lowest and highest value of the preference; they close open intervals."
    )
    population: Population = Field(
        default_factory=lambda: Population.model_validate({}),
        description="How the preference is spread across people.",
    )

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.limits and not self.limits[0] < self.limits[1]:
            raise WrongKey("the lower limit must come first.", "limits")
        return self

    @property
    def scale(self) -> Scale:
        """The population's scale, stated or by default."""
        return self.population.scale or self.default_scale

    @property
    def answer_columns(self) -> list[str]:
        """The data columns that hold the task's answers."""
        raise NotImplementedError


class Choice(Preference):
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
