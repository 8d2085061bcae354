"""Finds the table in rows of cells, for text files and workbooks alike."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.data.formats import ztree
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, tidy, to_number
from prefreg.study.data_file import DataFile

Row = Sequence[object]
HEADER_SEARCH = 50  # filled rows
_RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d*):([A-Z]{1,3})([1-9]\d*)?")
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def table_in(
    rows: Sequence[Row], source: DataFile, name: str, shown: Sequence[Row] | None = None
) -> Dataset:
    """The untyped cells under the header, indexed by their row in the file.

    `shown` has merged cells filled sideways too, which would make titles look like names.
    """
    first, shown = 1, shown or rows
    if source.range:
        rows, first = _cut(rows, source.range, name)
        shown = _cut(shown, source.range, name)[0]
    filled = {number: row for number, row in enumerate(rows, first) if any(map(_is_filled, row))}
    if not filled:
        raise InputError(f"{name} is empty{f' in {source.range}' if source.range else ''}.")
    top = next(iter(filled))
    if ztree.begins(islice(filled.values(), HEADER_SEARCH)):
        return ztree.one_table(filled, source.table, name)
    if source.table:
        raise InputError(f"{name} is not z-Tree's output, so `table` does not apply to it.")
    header_row = source.header_row or (top if source.range else _header_row(filled))
    if header_row not in filled:
        raise InputError(f"{name}: `header_row` is {header_row}, but that row holds no names.")
    header = [tidy(as_text(cell)) for cell in shown[header_row - first]]
    if not source.header_row and all(to_number(text) is not None for text in header if text):
        raise InputError(
            f"{name}: row {header_row} holds numbers, not column names. "
            "Add a row of names, or set `header_row` under `data`."
        )
    body = {number: shown[number - first] for number in filled if number > header_row}
    notes = []
    if header_row > top and not source.header_row:
        notes.append(f"{name}: the column names were taken from row {header_row} (`header_row`).")
    if not source.range and _ends_in_summary(list(body.values())):
        notes.append(f"{name}: row {body.popitem()[0]} was left out as a row of totals.")

    cells = np.empty((len(body), len(header)), dtype=object)
    for position, (number, row) in enumerate(body.items()):
        fits = len(row) == len(header)
        cells[position] = row if fits else _fitted(row, header, f"{name}, row {number}")
    table = pd.DataFrame(cells, index=list(body), columns=header, dtype=object, copy=False)
    return Dataset(table, name, notes=notes)


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _cut(rows: Sequence[Row], cell_range: str, name: str) -> tuple[list[Row], int]:
    found = _RANGE.fullmatch(re.sub(r"[\s$]", "", cell_range).upper())
    if not found:
        raise InputError(f"{name}: `range` should look like A2:U106 or A2:U, not {cell_range!r}.")
    left, right = column_number(found[1]), column_number(found[3])
    top, bottom = int(found[2]), int(found[4] or len(rows))
    return [row[left - 1 : right] for row in rows[top - 1 : bottom]], top


def column_number(letters: str) -> int:
    """A is 1 and AA is 27."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _header_row(filled: dict[int, Row]) -> int:
    """The fullest row of names above the data: titles and group names leave gaps."""
    opening = {
        number: [as_text(cell).strip() for cell in row if _is_filled(cell)]
        for number, row in list(filled.items())[:HEADER_SEARCH]
    }
    width = max(map(len, opening.values()))
    best = None
    for number, texts in opening.items():
        if 2 * len(texts) <= width:
            continue
        if any(to_number(text) is not None for text in texts):
            return best or number
        if best is None or len(texts) > len(opening[best]):
            best = number
    assert best is not None
    return best


def _ends_in_summary(body: list[Row]) -> bool:
    if len(body) < 2:
        return False
    position, label = next((at, cell) for at, cell in enumerate(body[-1]) if _is_filled(cell))
    return bool(_SUMMARY.fullmatch(str(label).strip())) and not any(
        label in row[position : position + 1] for row in body[:-1]
    )


def _fitted(row: Row, header: list[str], place: str) -> list[object]:
    """A row may differ from the header only by empty cells at the end."""
    if any(map(_is_filled, row[len(header) :])):
        cause = "Put values that hold the separator in quotes, or set `delimiter` or `header_row`"
    elif any(header[len(row) :]):
        cause = "The file may be cut short. If the row is not data, leave it out with `range`"
    else:
        return [*row, *[""] * (len(header) - len(row))][: len(header)]
    raise InputError(
        f"{place} has {len(row)} cell{'s' * (len(row) != 1)}, but the header has {len(header)}. "
        f"{cause} under `data`."
    )
