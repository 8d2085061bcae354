"""Reads a sheet's range as R's readxl does.

openpyxl turns each number into a float, but in a column of text readxl passes on the digits that
the file stores: 0.05 is "5.0000000000000003E-2". The published cooperation study depends on them.
"""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

import pandas as pd
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from prefreg.chapter.cleaners.common import RawTable
from prefreg.errors import InputError

_LINKS = "xl/_rels/workbook.xml.rels"


def read_range(path: Path, sheet: str, cell_range: str) -> tuple[RawTable, frozenset[str]]:
    """Cells as their stored text, trimmed, and the columns that readxl would type as text.

    The range's first row holds the headers. Blank cells are missing, and blank rows left out.
    """
    left, top, right, bottom = range_boundaries(cell_range)
    rows: dict[int, dict[int, str]] = {}
    with_text = set()
    for row, column, value, is_text in _cells(path, sheet):
        if value and top <= row <= bottom and left <= column <= right:
            rows.setdefault(row, {})[column] = value
            if is_text and row > top:
                with_text.add(column)
    headers = rows.pop(top, {})
    cells = pd.DataFrame(list(rows.values()), index=list(rows), columns=list(headers), dtype="str")
    letters = {name: get_column_letter(column) for column, name in headers.items()}
    raw = RawTable(cells.rename(columns=headers), f"{path}, sheet {sheet}", letters)
    return raw, frozenset(headers[c] for c in with_text if c in headers)


def _cells(path: Path, sheet: str) -> Iterator[tuple[int, int, str, bool]]:
    """Row, column, stored text, and whether the cell is of type text."""
    with ZipFile(path) as book:
        if _LINKS not in book.namelist():
            raise InputError(f"{path} is a zip archive, but not a workbook. Unpack it first.")
        links = fromstring(book.read(_LINKS))
        parts = {
            link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for link in links
        }
        strings = [
            _text(item)
            for link in links
            if link.attrib["Type"].endswith("/sharedStrings")
            for item in fromstring(book.read(parts[link.attrib["Id"]]))
        ]
        sheets = {
            entry.get("name"): next(v for key, v in entry.items() if key.endswith("}id"))
            for entry in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        }
        if sheet not in sheets:
            raise InputError(f"{path} has no sheet named '{sheet}'. It has {list(sheets)}.")
        root = fromstring(book.read(parts[sheets[sheet]]))
    row = 0
    for line in root.iterfind("{*}sheetData/{*}row"):
        row, column = int(line.get("r", row + 1)), 0
        for cell in line:
            column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            kind, value = cell.get("t"), cell.findtext("{*}v", "")
            if kind == "s" and value:
                value = strings[int(value)]
            elif kind == "inlineStr":
                value = "".join(map(_text, cell.iterfind("{*}is")))
            elif kind == "b" and value:
                value = "TRUE" if value == "1" else "FALSE"
            if kind != "e":  # readxl reads an error, such as #N/A, as a blank
                yield row, column, value.strip(" \t"), kind in ("s", "inlineStr", "str")


def _text(item: Element) -> str:
    return "".join(t.text or "" for t in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))
