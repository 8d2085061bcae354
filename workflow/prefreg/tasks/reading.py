"""What each task's reader makes of the distinct answers, before any policy is applied."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prefreg.errors import InputError
from prefreg.tasks.utility import Floats

Scale = Literal["identity", "log", "log1m"]  # of a value, its log, or log(1 - value)
CARELESS = ["if_lowest", "if_highest", "if_random"]
NO_ANSWER = "no answer"
FAULTS = ["missing", "inconsistent", "dominated"]


class Reading(NamedTuple):
    """Columns for the distinct answers, with one for each fault, and for the cells they allow."""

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
    usual = {"inconsistent": False, "dominated": False}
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
        choice=np.where(missing, NO_ANSWER, [f"{value:.10g}" for value in values]),
        value=values,
        missing=missing,
        **{fault: ~missing & np.asarray(found) for fault, found in faults.items()},
    )


def stacked(readings: Sequence[Reading]) -> Reading:
    """One reading for several versions of a task, with their answers and their rows in turn."""
    answers, cells, choices = [], [], []
    answers_before = rows_before = 0
    rows = sum(len(each.cutoffs) for each in readings if each.cutoffs is not None)
    for each in readings:
        own = dict(each.cells, answer=each.cells["answer"] + answers_before)
        for key in own.keys() & {"lower_row", "upper_row"}:
            own[key] = np.where(own[key] < 0, -1, own[key] + rows_before)
        answers.append(each.answers)
        cells.append(own)
        answers_before += len(each.answers["choice"])
        own_rows = 0 if each.cutoffs is None else len(each.cutoffs)
        if each.choices is not None:
            margins = [(0, 0), (rows_before, rows - rows_before - own_rows)]
            choices.append(np.pad(each.choices, margins))
        rows_before += own_rows
    return Reading(
        _joined(answers, "choice"),
        _joined(cells, "answer"),
        _end_to_end([each.cutoffs for each in readings]),
        _end_to_end([each.arguments for each in readings]),
        np.concatenate(choices) if choices else None,
    )


def _joined(tables: Sequence[dict[str, Any]], full: str) -> dict[str, Any]:
    return {
        key: np.concatenate([np.broadcast_to(table[key], len(table[full])) for table in tables])
        for key in tables[0]
    }


def _end_to_end(parts: Sequence[Any]) -> Floats | None:
    return None if parts[0] is None else np.concatenate(parts)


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
