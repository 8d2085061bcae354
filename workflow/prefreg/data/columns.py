"""Gives every column one of two types, float64 or text, whatever file it came from."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.data.cells import Missing, as_text, is_code, spelling_key, tidy, to_number
from prefreg.errors import InputError

# Beyond this many values a column holds ids or free text, where letter case may matter.
MAX_KEYWORDS = 50
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)

Floats = NDArray[np.float64]
Cell = float | str


@dataclass(frozen=True)
class _Distinct:
    """A column as its distinct cells, so that each is interpreted once."""

    codes: NDArray[np.intp]
    cells: list[Cell]  # NaN if missing
    readings: dict[str, Floats]  # the cells as numbers, under each decimal mark that fits them all


def typed(
    raw: pd.DataFrame, missing: Missing, decimal: str | None = None, delimiter: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The table with typed columns, and the columns in which spellings were merged."""
    distinct = {str(name): _distinct(column, missing) for name, column in raw.items()}
    mark = decimal or _evident_mark(list(distinct.values()), delimiter)
    columns: dict[str, object] = {}
    merged = []
    for name, column in distinct.items():
        numbers = _reading(column.readings, mark)
        if numbers is not None:
            columns[name] = np.where(np.isin(numbers, missing.numbers), np.nan, numbers)[
                column.codes
            ]
            continue
        texts = [_text(cell, mark) for cell in column.cells]
        if usual := _usual_spellings(texts, column.codes):
            texts = [text and usual.get(text, text) for text in texts]
            merged.append(name)
        columns[name] = pd.array(texts, dtype="str").take(column.codes)
    return pd.DataFrame(columns, index=raw.index), merged


def _distinct(column: pd.Series, missing: Missing) -> _Distinct:
    if column.dtype == np.float64:
        return _Distinct(np.arange(len(column)), [], dict.fromkeys(".,", column.to_numpy()))
    try:
        codes, values = pd.factorize(column.array)
    except TypeError:  # lists and the like
        codes, values = pd.factorize(column.astype("str").array)
    # Missing cells have the code -1, which picks the NaN at the end.
    cells = [_cell(value, missing) for value in np.asarray(values)] + [np.nan]
    readings = {mark: numbers for mark in ".," if (numbers := _numbers(cells, mark)) is not None}
    return _Distinct(codes % len(cells), cells, readings)


def _cell(value: object, missing: Missing) -> Cell:
    if isinstance(value, float | bool | np.bool_):
        return np.nan if value in missing.numbers else float(value)
    # Through text, so that a float32's 18.35 stays 18.35 and a long integer keeps its digits.
    text = tidy(str(value))
    return np.nan if text.casefold() in missing.texts else text


def _numbers(cells: list[Cell], mark: str) -> Floats | None:
    numbers = []
    for cell in cells:
        if isinstance(cell, float) or (_PLAIN.fullmatch(cell) and (mark == "." or "." not in cell)):
            numbers.append(float(cell))
        elif is_code(cell) or (number := to_number(cell, mark)) is None:
            return None
        else:
            numbers.append(number)
    return np.array(numbers)


def _evident_mark(columns: list[_Distinct], delimiter: str | None) -> str | None:
    """The file's decimal mark, or None if it could be either."""
    marks = {mark for column in columns if len(column.readings) == 1 for mark in column.readings}
    if "." in marks:
        return "."
    # In a comma-separated file "1,2" is more often a list of ticked boxes than a number.
    if marks and delimiter != ",":
        return ","
    has_commas = any(
        isinstance(cell, str) and "," in cell
        for column in columns
        if len(column.readings) == 2
        for cell in column.cells
    )
    return None if delimiter == ";" or (has_commas and (marks or delimiter != ",")) else "."


def _reading(readings: dict[str, Floats], mark: str | None) -> Floats | None:
    if mark:
        return readings.get(mark)
    agree = len(readings) == 2 and np.array_equal(readings["."], readings[","], equal_nan=True)
    return readings["."] if agree else None


def _text(cell: Cell, mark: str | None) -> str | None:
    """A number among words is respelled, if need be, to read the same without the file's mark."""
    if cell != cell:
        return None
    text = as_text(cell)
    if "." not in text and "," not in text:
        return text
    number = cell if isinstance(cell, float) else to_number(text, mark) if mark else None
    if number is None or _certain_number(text) == number:
        return text
    text = as_text(number)
    return text if _certain_number(text) == number else f"{text}0"


def _usual_spellings(texts: list[str | None], codes: NDArray[np.intp]) -> dict[str, str]:
    """Maps each rarer spelling of a keyword to the commonest."""
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes, minlength=len(texts)), strict=True):
        if text:
            counts[text] += int(count)
    if len(counts) > min(MAX_KEYWORDS, counts.total() - 1):
        return {}
    usual: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        usual.setdefault(spelling_key(text), text)
    return {text: best for text in counts if (best := usual[spelling_key(text)]) != text}


def as_numbers(column: pd.Series, source: str) -> pd.Series:
    """A column that has to hold numbers, or a message about its first cell that is not one."""
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    numbers = {text: _certain_number(str(text)) for text in column.dropna().unique()}
    if stray := [text for text, number in numbers.items() if number is None]:
        words = [text for text in stray if not _is_number(str(text))]
        raise _not_a_number(column, (words or stray)[0], source)
    return column.map(numbers).astype(float)


def refuse_stray_text(column: pd.Series, source: str) -> None:
    """Stop a column of numbers with a few typos from passing for categories."""
    if pd.api.types.is_numeric_dtype(column):
        return
    counts = column.value_counts()
    numeric = sum(count for text, count in counts.items() if _is_number(str(text)))
    if 2 * numeric > counts.sum():
        as_numbers(column, source)


def _is_number(text: str) -> bool:
    return any(to_number(text, mark) is not None for mark in ".,")


def _certain_number(text: str) -> float | None:
    """None also for 1,234 and 1.234, which a column left as text gives no means to tell apart."""
    point, comma = to_number(text, "."), to_number(text, ",")
    return point if comma is None or comma == point else None


def _not_a_number(column: pd.Series, text: str, source: str) -> InputError:
    row = column.index[column == text][0]
    shown = repr(text if len(text) <= 40 else f"{text[:40]}...")
    place = f"{source}, column {column.name!r}, row {row}"
    if _is_number(text):
        return InputError(
            f"{place}: the decimal mark of {shown} is unclear. "
            'Under `data`, set `decimal: ","` or `decimal: "."`, and use it in every row.'
        )
    return InputError(
        f"{place}: {shown} is not a number. Correct it, give it a value with `recode`, "
        "or list it in `missing` under `data`."
    )
