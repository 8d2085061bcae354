"""Intervals from lottery and time lists.

Each row has a cut-off. Above it a person takes the "high" option, safe or sooner, and below it
the other. A row in which one option is always better has an infinite cut-off.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.study.price_lists import HoltLaury, TimeList
from prefreg.tasks.reading import Reading, from_numbers, one_cell_each, whole_numbers
from prefreg.tasks.utility import Floats, preferred_ranges

type PriceList = HoltLaury | TimeList


def row_cutoffs(task: PriceList) -> Floats:
    """The point of indifference in each row."""
    if task.cutoffs is not None:
        return np.array(task.cutoffs)
    if isinstance(task, TimeList):
        growth = np.log(np.divide(task.later, task.sooner)) / np.array(task.delay)
        rates = np.round(np.expm1(growth), 14)
        # On the log scale rates are positive, so waiting for no more money is dominated.
        return np.where((rates <= 0) & (task.scale == "log"), -np.inf, rates)
    safe, risky = zip(*task.pairs, strict=True)
    lower, upper = preferred_ranges(safe, risky, task.wealth)
    for row in np.flatnonzero(upper != np.inf):
        problem = "the lottery called safe is the riskier"
        if np.isnan(upper[row]):
            problem = "the lotteries have no single point of indifference"
        raise InputError(f"in row {row + 1} of the list {problem}. Check the payoffs.")
    return lower


def read_list(task: PriceList, choices: Floats) -> Reading:
    """`choices` has one column of numbers, or a column for each row with 1 for the high option."""
    cutoffs = row_cutoffs(task)
    if not np.isfinite(cutoffs).any():
        raise InputError("one option is the better in every row of the list. Check the payoffs.")
    read = _read_rows if task.columns else _read_numbers
    reading = read(task, cutoffs, choices)
    if isinstance(task, TimeList):
        _add_sums(task, cutoffs, reading.cells)
    return reading


def _read_numbers(task: PriceList, cutoffs: Floats, choices: Floats) -> Reading:
    values, rows = choices[:, 0], task.length
    if task.coding == "switch_row":
        hint = f"Never switching counts as {rows + 1}: `recode` any other code for it."
        before = whole_numbers(values, 1, rows + 1, hint=hint) - 1
        count = before if _rises(cutoffs) else rows - before
    else:
        count = whole_numbers(values, 0, rows, hint="Check `coding` and the list's rows.")
        count = count if task.coding == f"{task.options[0]}_count" else rows - count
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


def _read_rows(task: PriceList, cutoffs: Floats, choices: Floats) -> Reading:
    high, low = choices == 1, choices == 0
    count, answered = high.sum(axis=1), (high | low).sum(axis=1)
    partial = answered < task.length
    above = np.where(high, cutoffs, -np.inf).max(axis=1)
    below = np.where(low, cutoffs, np.inf).min(axis=1)
    inconsistent = (above > below) | ((above == below) & np.isfinite(above))
    marks = np.select([high, low], [option[0].upper() for option in task.options], "-")
    patterns = np.where(answered == 0, "no answer", ["".join(row) for row in marks])
    answers = {
        "value": np.where(partial, np.nan, count),
        "missing": partial,
        "inconsistent": inconsistent,
        "dominated": (above == np.inf) | (below == -np.inf),
    }
    if task.inconsistent == "mistakes":
        table = pd.DataFrame({"choice": patterns, "rows": answered, **answers})
        return Reading(table, _cells_with_mistakes(cutoffs, high, low))
    lower, upper, _ = _count_bounds(cutoffs, count)
    # A partly filled list cannot be counted. Its answered rows bound the preference if they agree.
    usable = np.isfinite(cutoffs) & ~inconsistent[:, None]
    lower = np.where(partial, np.where(high & usable, cutoffs, -np.inf).max(axis=1), lower)
    upper = np.where(partial, np.where(low & usable, cutoffs, np.inf).min(axis=1), upper)
    choice = np.where(partial, patterns, [f"{each} {task.options[0]}" for each in count])
    return one_cell_each(lower, upper, choice=choice, **answers)


def _cells_with_mistakes(
    cutoffs: Floats, high: NDArray[np.bool_], low: NDArray[np.bool_]
) -> pd.DataFrame:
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
    return pd.DataFrame(cells).loc[~blank | (cell == 0)]


def _add_sums(task: TimeList, cutoffs: Floats, cells: pd.DataFrame) -> None:
    for option, sums in (("sooner", task.sooner), ("later", task.later)):
        by_row = zip(cutoffs, np.broadcast_to(sums, task.length), strict=True)
        at_cutoff = {cutoff: amount for cutoff, amount in by_row if np.isfinite(cutoff)}
        for side in ("lower", "upper"):
            cells[f"{side}_{option}"] = cells[side].map(at_cutoff).astype(float)
