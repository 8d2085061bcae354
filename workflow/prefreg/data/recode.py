"""Gives columns the values and types that the model needs."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.expressions.cells import MISSING, is_number, loose, to_number
from prefreg.expressions.column import Column
from prefreg.expressions.matching import matches, refuse_misspelt
from prefreg.expressions.syntax import quoted

_WITH_UNIT = re.compile(r"-?\d[\d.,]*(?: ([^\W\d]\D{0,11}?)|([^\W\d]{2,12}?))s?")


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
    pairs = list(zip(changes, targets, strict=True))
    same = [old for old, new in pairs if new is not None and loose(old) == loose(new)]
    # A stated order survives the removal of levels. New values have no place in it.
    in_order = all(new is None or old in same for old, new in pairs)
    removed = {loose(old) for old in changes if old not in same}
    about = replace(
        column.about,
        labels=labels
        | {old: column.about.labels[old] for old in same if old in column.about.labels},
        order=tuple(x for x in column.about.order if in_order and loose(x) not in removed),
        confirmed=frozenset(new for new in targets if new is not None),
    )
    return Column(column.holding(pd.array(cells, dtype="str")).cells, about).settled()


def finite_numbers(column: Column) -> Column:
    """A column that must hold numbers that a regression can use."""
    numbers = column.numbers()
    if (infinite := np.isinf(numbers)).any():
        raise InputError(
            f"{column.place(infinite)} is {column.shown(infinite)}. Correct it, or leave the "
            "row out with `keep`."
        )
    return column.holding(numbers)


def covariate(column: Column, as_categories: bool) -> Column:
    """Numbers, or categories: those that the formula asks for, and words."""
    if (column := column.settled()).is_numeric:
        return finite_numbers(column)
    if as_categories or column.about.has_lists:
        return column.categories()
    advice = f"For categories, write C({quoted(column.name)})."
    if column.is_mostly(is_number):
        try:
            return finite_numbers(column)
        except InputError as error:
            raise InputError(f"{error} {advice}") from None
    _refuse_amounts_in_words(column, advice)
    return column.categories()


def _refuse_amounts_in_words(column: Column, advice: str) -> None:
    """10 kg, 12 kg and 15 kg are not three treatments."""
    found = [each for each in map(_WITH_UNIT.fullmatch, column.distinct()) if each]
    units = {loose(each[1] or each[2]): each[0] for each in reversed(found)}
    amounts = column.is_mostly(lambda text: bool(_WITH_UNIT.fullmatch(text)) or is_number(text))
    if amounts and not column.about.order and len(found) > 2 * len(units) > 0:
        if len(units) > 1:
            raise InputError(f"{column.mixed_units(*list(units.values())[:2])} {advice}")
        raise InputError(
            f"{column.place()} holds numbers with a unit, such as '{found[0][0]}'. For a slope, "
            f"write number({quoted(column.name)}) in the formula. {advice}"
        )
