"""What every family provides. The last axis of `eta`, the linear predictor, runs over draws."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from prefreg.families.links import Array, Link

type Indexes = NDArray[np.int64]


class Observed(Protocol):
    """The fields of a Problem's outcome that a family reads."""

    @property
    def lower(self) -> Array: ...
    @property
    def upper(self) -> Array: ...
    @property
    def response(self) -> str: ...
    @property
    def limits(self) -> tuple[float, float]: ...


@dataclass(frozen=True)
class Family(ABC):
    """The class describes a family, and an instance holds draws of its own parameters."""

    link: ClassVar[Link]
    keys: ClassVar[tuple[str, ...]]  # those of a study's `outcome` that apply
    effect_on: ClassVar[str]  # what a marginal effect changes, in words
    categorical: ClassVar[bool] = False  # otherwise the error has a scale, sigma
    ordered: ClassVar[bool] = False  # then cut-points replace the constant

    outcome: Observed
    cuts: Array  # (cut-points, draws)
    sigma: Array  # (draws,); ones if the family has none

    @classmethod
    @abstractmethod
    def read(cls, name: str, values: Any, keys: Any) -> dict[str, Any]:
        """The outcome's fields in a Problem, from its column and the study's `outcome` keys."""

    @property
    def curves(self) -> int:
        """How many predictions there are for each row."""
        return 1

    @abstractmethod
    def log_likelihood(self, rows: Indexes, eta: Array) -> Array:
        """Of the given rows, which the last axis but one of `eta` runs over."""

    @abstractmethod
    def predict(self, eta: Array) -> Array:
        """The predictions, along a new first axis."""

    @abstractmethod
    def slope(self, eta: Array) -> Array:
        """Their derivatives in `eta`."""

    @abstractmethod
    def simulate(self, eta: Array, rng: np.random.Generator) -> Array:
        """New outcomes: categories from 0, or values before any censoring."""
