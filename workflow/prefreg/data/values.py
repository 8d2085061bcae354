"""Matches the names and values that a study file writes to those in the data."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.data.cells import as_text, is_code, spelling_key, to_number
from prefreg.errors import InputError
from prefreg.keys import suggest

Mask = NDArray[np.bool_]
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def loose(text: str) -> str:
    """Text without the letter case, spacing and kind of quotes in which it was typed."""
    return spelling_key(text).translate(_QUOTES)


def labels_of(column: pd.Series) -> dict[float, str]:
    """The column's value labels, from Stata or SPSS."""
    return column.attrs.get("labels", {}).get(column.name, {})


def place(column: pd.Series, where: Mask | None = None) -> str:
    """The file and column, and the row of the first cell that `where` marks."""
    row = "" if where is None else f", row {column.index[where][0]}"
    return f"{column.attrs.get('source', 'data')}, column '{column.name}'{row}"


def shown(column: pd.Series, where: Mask) -> str:
    """The first cell that `where` marks, cut to fit a message."""
    return as_text(column.to_numpy(object)[where][0])[:60]


def matches(column: pd.Series, value: object) -> Mask:
    """Where the column holds `value`, as a number, a word or a value label."""
    wanted = loose(as_text(value))
    return _where(column, wanted, lambda cell: cell == wanted)


def starts_with(column: pd.Series, value: str) -> Mask:
    """Where the column holds `value`, or words that start with it."""
    wanted = loose(value)

    def starts(cell: str) -> bool:
        whole_word = not cell[len(wanted) : len(wanted) + 1].isalnum()
        return cell.startswith(wanted) and whole_word and to_number(cell) is None

    return matches(column, value) | _where(column, wanted, starts)


def mentions(column: pd.Series, value: str) -> Mask:
    """Where the column holds these words among others. A letter or a number would prove nothing."""
    wanted = loose(value)
    if sum(map(str.isalpha, wanted)) < 3:
        return np.zeros(len(column), bool)
    pattern = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    return _where(column, wanted, lambda cell: bool(pattern.search(cell)))


def _where(column: pd.Series, wanted: str, fits: Callable[[str], bool]) -> Mask:
    number = to_number(wanted)
    if pd.api.types.is_numeric_dtype(column):
        codes = [code for code, label in labels_of(column).items() if fits(loose(label))]
        # A number is always the code itself, even if another code has it as a label.
        return column.isin(codes if number is None else [number]).to_numpy()

    def is_same(cell: str) -> bool:
        as_number = number is not None and not (is_code(cell) or is_code(wanted))
        return fits(cell) or (as_number and to_number(cell) == number)

    found = [cell for cell in column.dropna().unique() if is_same(loose(str(cell)))]
    return column.isin(found).to_numpy()


def spellings(column: pd.Series) -> list[str]:
    """The column's commonest values, by their labels if they have any."""
    labels = labels_of(column)
    return [labels.get(value, as_text(value)) for value in column.value_counts().index[:200]]


def refuse_misspelt(column: pd.Series, values: Sequence[str]) -> None:
    """Words that never occur are a mistake if none occurs, or if one nearly does."""
    absent = [value for value in values if not matches(column, value).any()]
    others = [each for each in map(loose, spellings(column)) if each not in map(loose, values)]
    for value in absent:
        labelled = loose(value) in map(loose, labels_of(column).values())
        if labelled or to_number(value) is not None:
            continue
        if len(absent) == len(values) or difflib.get_close_matches(loose(value), others, 1, 0.85):
            raise InputError(
                f"{place(column)} never holds '{value}'. {suggest(value, spellings(column))}"
            )


def same_names(name: str, names: Iterable[str]) -> list[str]:
    """`name` if it is among `names`, or else those that differ from it only in case or spacing."""
    names = list(names)
    return [name] if name in names else [each for each in names if loose(each) == loose(name)]
