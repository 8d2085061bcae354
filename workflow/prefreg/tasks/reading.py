"""What each task's reader makes of the distinct answers, before any policy is applied."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prefreg.errors import InputError
from prefreg.tasks.utility import Floats

Scale = Literal["identity", "log", "log1m"]  # of a value, its log, or log(1 - value)
CARELESS = ["if_lowest", "if_highest", "if_random"]
FAULTS = ["missing", "inconsistent", "dominated"]


class Reading(NamedTuple):
    """The columns of a Measurement's two tables. `answers` also has one for each fault."""

    answers: dict[str, Any]
    cells: dict[str, Any]
    cutoffs: Floats | None = None  # (rows,) of a list
    arguments: Floats | None = None  # (rows, k) of `cutoff_at`, if they move
    choices: NDArray[np.int64] | None = None  # (answers, rows), if mistakes are modelled


class BadAnswer(InputError):
    """The distinct answer at `position` is one that the task cannot have produced."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = position


def one_cell_each(lower: Floats, upper: Floats, **answers: ArrayLike) -> Reading:
    """A reading in which each answer is an interval, and a missing one the whole line."""
    usual = {"rows": 0, "inconsistent": False, "dominated": False}
    cells = {
        "answer": np.arange(len(lower)),
        "lower": np.where(np.isnan(lower), -np.inf, lower),
        "upper": np.where(np.isnan(upper), np.inf, upper),
        "mistakes": 0,
    }
    return Reading(usual | answers, cells)


def from_numbers(values: Floats, lower: Floats, upper: Floats, **faults: ArrayLike) -> Reading:
    """The reading of answers that are one number each."""
    missing = np.isnan(values)
    return one_cell_each(
        np.where(missing, np.nan, lower),
        np.where(missing, np.nan, upper),
        choice=np.where(missing, "no answer", [f"{value:.10g}" for value in values]),
        value=values,
        missing=missing,
        **{fault: ~missing & np.asarray(found) for fault, found in faults.items()},
    )


def whole_numbers(
    values: Floats, lowest: int, highest: int, hint: str, step: float = 1.0
) -> NDArray[np.int64]:
    """Answers in steps, refusing any that is out of range. A missing one becomes `lowest`."""
    steps = np.where(np.isnan(values), lowest, values / step)
    whole = np.round(steps.clip(lowest, highest))
    for position in np.flatnonzero(np.abs(steps - whole) > 1e-6):
        kind = "a whole number" if step == 1 else f"a multiple of {step:g}"
        raise BadAnswer(
            int(position),
            f"{values[position]:g} is not {kind} from {lowest * step:g} to {highest * step:g}. "
            f"{hint} A code for no answer belongs in `missing`, under `data`.",
        )
    return whole.astype(np.int64)
