"""Intervals from price lists.

Each row has a cut-off. Above it a person takes the "high" option, the first of a list's
`options`, and below it the other. Where one option is always better, the cut-off is infinite.
"""

import numpy as np
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.tasks.list_codes import HIGH, LOW
from prefreg.tasks.reading import NO_ANSWER, Reading, from_numbers, one_cell_each, whole_numbers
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
    faced = np.broadcast_to(cutoffs, (len(count), len(cutoffs)))
    lower, upper, splits_tie = _count_bounds(faced, count)
    dominated = count != _sensible(faced, count)
    return from_numbers(values, lower, upper, inconsistent=splits_tie, dominated=dominated)


def _rises(cutoffs: Floats) -> bool:
    rises, falls = (cutoffs[1:] >= cutoffs[:-1]).all(), (cutoffs[1:] <= cutoffs[:-1]).all()
    if rises == falls:
        raise InputError("`switch_row` needs rows whose cut-offs rise, or fall, down the list.")
    return bool(rises)


def _sensible(faced: Floats, count: NDArray[np.int64]) -> NDArray[np.int64]:
    """The nearest count of high choices that takes no dominated option."""
    return count.clip((faced == -np.inf).sum(axis=1), (faced < np.inf).sum(axis=1))


def _count_bounds(
    faced: Floats, count: NDArray[np.int64]
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Bounds from a count of high choices, and whether it splits two rows with one cut-off.

    `faced` has each answer's cut-offs, and infinity for a row that does not count.
    """
    ordered = np.pad(np.sort(faced), [(0, 0), (1, 1)], constant_values=(-np.inf, np.inf))
    lower, upper = np.take_along_axis(ordered, _sensible(faced, count)[:, None] + [0, 1], 1).T
    tied = lower == upper
    below = np.where(ordered < lower[:, None], ordered, -np.inf).max(axis=1)
    above = np.where(ordered > upper[:, None], ordered, np.inf).min(axis=1)
    return np.where(tied, below, lower), np.where(tied, above, upper), tied


def read_rows(
    cutoffs: Floats, choices: Floats, options: tuple[str, ...], mistakes: bool, all_asked: bool
) -> Reading:
    """Answers with a column for each row. An indifferent answer bounds nothing."""
    high, low, blank = choices == HIGH, choices == LOW, np.isnan(choices)
    count, decided = high.sum(axis=1), high | low
    complete = decided.all(axis=1)
    above = np.where(high, cutoffs, -np.inf).max(axis=1)
    below = np.where(low, cutoffs, np.inf).min(axis=1)
    marks = np.select([high, low, blank], [*(option[0].upper() for option in options), "-"], "I")
    patterns = np.where(blank.all(axis=1), NO_ANSWER, ["".join(row) for row in marks])
    answers = {
        "value": np.where(blank.any(axis=1), np.nan, choices.sum(axis=1)),
        "missing": blank.any(axis=1) if all_asked else blank.all(axis=1),
        "inconsistent": (above > below) | ((above == below) & np.isfinite(above)),
        "dominated": (above == np.inf) | (below == -np.inf),
    }
    if mistakes:
        table = {"choice": patterns, **answers}
        cells = _cells_with_mistakes(cutoffs, high, low)
        return Reading(table, cells, choices=high.astype(np.int64) - low)
    lower, upper, _ = _count_bounds(np.where(decided, cutoffs, np.inf), count)
    choice = np.where(complete, [f"{each} {options[0]}" for each in count], patterns)
    return one_cell_each(lower, upper, choice=choice, **answers)


def check_order(cutoffs: Floats, moved: Floats) -> None:
    """An interval can move only if the same two rows always bound it."""
    finite = np.flatnonzero(np.isfinite(cutoffs))
    order = finite[np.argsort(cutoffs[finite])]
    one, other = moved[:, order[:-1]], moved[:, order[1:]]
    same = np.isclose(one, other, rtol=1e-9, atol=0)
    if not np.where(np.diff(cutoffs[order]) == 0, same, same | (one < other)).all():
        raise InputError(
            "the order of its rows' cut-offs changes with the preference that they move with. "
            "Give each row's choice and add `inconsistent: mistakes`, or give lists with "
            "different sums or delays as separate `measures`."
        )


def moving(reading: Reading, cutoffs: Floats, arguments: Floats) -> Reading:
    """Adds the row that sets each bound, or -1."""
    row_at = {cutoff: row for row, cutoff in enumerate(cutoffs) if np.isfinite(cutoff)}
    rows = {
        f"{side}_row": np.array([row_at.get(bound, -1) for bound in reading.cells[side]])
        for side in ("lower", "upper")
    }
    return reading._replace(cells=reading.cells | rows, cutoffs=cutoffs, arguments=arguments)


def _cells_with_mistakes(
    cutoffs: Floats, high: NDArray[np.bool_], low: NDArray[np.bool_]
) -> dict[str, np.ndarray]:
    """Every cell of the list for every answer, with the number of rows that go against it."""
    edges = np.unique(np.r_[-np.inf, cutoffs, np.inf])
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
