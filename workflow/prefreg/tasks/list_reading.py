"""Intervals from price lists.

Each row has a cut-off. Above it a person takes the "high" option, safe or sooner, and below it
the other. A row in which one option is always better has an infinite cut-off.
"""

import numpy as np
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.tasks.reading import Reading, from_numbers, one_cell_each, whole_numbers
from prefreg.tasks.utility import Floats


def read_count(cutoffs: Floats, values: Floats, of_high: bool) -> Reading:
    """Answers that count the rows in which one option was taken."""
    count = whole_numbers(values, 0, len(cutoffs), hint="Check `coding` and the list's rows.")
    return _counted(cutoffs, values, count if of_high else len(cutoffs) - count)


def read_switch_row(cutoffs: Floats, values: Floats) -> Reading:
    """Answers that name the first row after the switch."""
    rows = len(cutoffs)
    hint = f"Never switching counts as {rows + 1}: `recode` any other code for it."
    before = whole_numbers(values, 1, rows + 1, hint=hint) - 1
    return _counted(cutoffs, values, before if _rises(cutoffs) else rows - before)


def _counted(cutoffs: Floats, values: Floats, count: NDArray[np.int64]) -> Reading:
    lower, upper, splits_tie = _count_bounds(cutoffs, count)
    dominated = count != _sensible(cutoffs, count)
    return from_numbers(values, lower, upper, inconsistent=splits_tie, dominated=dominated)


def _rises(cutoffs: Floats) -> bool:
    rises, falls = (cutoffs[1:] >= cutoffs[:-1]).all(), (cutoffs[1:] <= cutoffs[:-1]).all()
    if rises == falls:
        raise InputError("`switch_row` needs rows whose cut-offs rise, or fall, down the list.")
    return bool(rises)


def _sensible(cutoffs: Floats, count: NDArray[np.int64]) -> NDArray[np.int64]:
    """The nearest count of high choices that takes no dominated option."""
    return count.clip((cutoffs == -np.inf).sum(), (cutoffs < np.inf).sum())


def _edges(cutoffs: Floats) -> Floats:
    return np.unique(np.r_[-np.inf, cutoffs, np.inf])


def _count_bounds(
    cutoffs: Floats, count: NDArray[np.int64]
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Bounds from a count of high choices, and whether it splits two rows with one cut-off."""
    ordered, edges = np.r_[-np.inf, np.sort(cutoffs), np.inf], _edges(cutoffs)
    count = _sensible(cutoffs, count)
    lower, upper = (np.searchsorted(edges, ordered[count + side]) for side in (0, 1))
    tied = lower == upper
    return edges[lower - tied], edges[upper + tied], tied


def read_rows(
    cutoffs: Floats, choices: Floats, options: tuple[str, ...], mistakes: bool
) -> Reading:
    """Answers with a column for each row: 1 for the high option and 0 for the other."""
    high, low = choices == 1, choices == 0
    count, answered = high.sum(axis=1), (high | low).sum(axis=1)
    partial = answered < len(cutoffs)
    above = np.where(high, cutoffs, -np.inf).max(axis=1)
    below = np.where(low, cutoffs, np.inf).min(axis=1)
    inconsistent = (above > below) | ((above == below) & np.isfinite(above))
    marks = np.select([high, low], [option[0].upper() for option in options], "-")
    patterns = np.where(answered == 0, "no answer", ["".join(row) for row in marks])
    answers = {
        "value": np.where(partial, np.nan, count),
        "missing": partial,
        "inconsistent": inconsistent,
        "dominated": (above == np.inf) | (below == -np.inf),
    }
    if mistakes:
        table = {"choice": patterns, "rows": answered, **answers}
        cells = _cells_with_mistakes(cutoffs, high, low)
        return Reading(table, cells, choices=high.astype(np.int64) - low)
    lower, upper, _ = _count_bounds(cutoffs, count)
    # A partly filled list cannot be counted. Its answered rows bound the preference if they agree.
    usable = np.isfinite(cutoffs) & ~inconsistent[:, None]
    lower = np.where(partial, np.where(high & usable, cutoffs, -np.inf).max(axis=1), lower)
    upper = np.where(partial, np.where(low & usable, cutoffs, np.inf).min(axis=1), upper)
    choice = np.where(partial, patterns, [f"{each} {options[0]}" for each in count])
    return one_cell_each(lower, upper, choice=choice, **answers)


def _cells_with_mistakes(
    cutoffs: Floats, high: NDArray[np.bool_], low: NDArray[np.bool_]
) -> dict[str, np.ndarray]:
    """Every cell of the list for every answer, with the number of rows that go against it."""
    edges = _edges(cutoffs)
    prefers_high = (cutoffs[:, None] <= edges[:-1]).astype(int)
    wrong = low @ prefers_high + high @ (1 - prefers_high)
    answer, cell = np.indices(wrong.shape).reshape(2, -1)
    blank = ~(high | low).any(axis=1)[answer]
    cells = {
        "answer": answer,
        "lower": edges[cell],
        "upper": np.where(blank, np.inf, edges[cell + 1]),
        "mistakes": wrong.ravel(),
    }
    return {name: column[~blank | (cell == 0)] for name, column in cells.items()}
