"""Gives columns the values and types that the model needs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.expressions.cells import MISSING, is_number, loose, to_number
from prefreg.expressions.column import Column
from prefreg.expressions.matching import matches, refuse_misspelt


def recode(column: Column, changes: Mapping[str, str | None]) -> Column:
    """The column with all the changes made at once, so that values can be swapped."""
    blanks = [old for old in changes if loose(old) in MISSING]
    refuse_misspelt(column, [old for old in changes if old not in blanks])
    targets = [None if new is None or loose(new) in MISSING else new for new in changes.values()]
    cells, labels = column.text().cells.to_numpy(object, copy=True), dict(column.about.labels)
    if any(new is not None and to_number(new) is None for new in targets):
        cells = column.text().each(lambda code: labels.get(code, code), None)
    for old, new in zip(changes, targets, strict=True):
        cells[column.missing if old in blanks else matches(column, old)] = new
        labels.pop(str(new), None)
    recoded = column.holding(pd.array(cells, dtype="str"))
    return replace(recoded, about=replace(column.about, labels=labels, order=())).settled()


def finite_numbers(column: Column) -> Column:
    """A column that must hold numbers that a regression can use."""
    numbers = column.numbers()
    if (infinite := np.isinf(numbers)).any():
        raise InputError(
            f"{column.place(infinite)} is {column.shown(infinite)}. Correct it, or leave the "
            "row out with `keep`."
        )
    return column.holding(numbers)


def mostly_numbers(column: Column) -> bool:
    """Whether text is numbers with a few typos, which must not pass for categories."""
    if column.is_numeric:
        return True
    return 2 * column.each(is_number, False).sum() > (~column.missing).sum()


def covariate(column: Column, as_categories: bool) -> Column:
    """Numbers, or categories: those that the formula asks for, and words."""
    column = column if column.about.order else column.settled()
    if column.is_numeric or (mostly_numbers(column) and not as_categories):
        return finite_numbers(column)
    return column.categories()
