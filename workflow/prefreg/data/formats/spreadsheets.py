"""Excel and OpenDocument workbooks."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from prefreg.data import limits
from prefreg.data.dataset import Dataset
from prefreg.data.formats.grid import column_number, table_in
from prefreg.errors import InputError
from prefreg.expressions.cells import loose
from prefreg.study.data_file import DataFile

DAMAGE = (CalamineError, zipfile.BadZipFile)
# A sheet this many times the size of every other is the data; the rest are notes and codebooks.
DOMINANCE = 4
_SHEET = re.compile(r"xl/(?:workbook|worksheets/[^/]+)\.xml")
_SAVED_VALUE = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v>([^<]*)</v>)?")
_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


@dataclass(frozen=True)
class _Unsaved:
    """A formula that no spreadsheet program has yet computed."""

    cell: str


def read(source: DataFile, name: str) -> Dataset:
    """One sheet's cells as the workbook stores them; formulas give their saved values."""
    if zipfile.is_zipfile(source.path):
        _check_size(source.path, name)
    with source.path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = names if source.sheet is None else [_named(source.sheet, names, name)]
    merges = source.path.suffix.lower() != ".ods"  # which calamine does not read from these
    sheets = [book.get_sheet_by_name(title, load_merged_cells=merges) for title in titles]
    sheet = _data_sheet(sheets, name)
    place = f"{name}, sheet {sheet.name!r}" if len(names) > 1 else name
    last_row, last_column = sheet.end or (0, 0)
    limits.check_size(place, last_row, last_column + 1)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    unsaved = _mark_unsaved(source.path, sheet.name, rows)
    table = table_in(rows, source, place, _fill_merged(rows, sheet.merged_cell_ranges or []))
    for column, cells in table.cells.items() if unsaved else ():
        if first := next((cell for cell in cells if isinstance(cell, _Unsaved)), None):
            table.unreadable[str(column)] = (
                f"it holds formulas with no saved value, as in cell {first.cell}. Open the "
                "workbook in Excel or LibreOffice and save it, which computes them."
            )
    if source.sheet is None and len(names) > 1:
        table.notes.append(f"{name}: the largest sheet, {sheet.name!r}, was read (`sheet`).")
    return table


def _fill_merged(rows: list[list[Any]], merged: list[Any]) -> list[list[Any]]:
    """Fill merged cells downwards in place, and give a copy that is filled sideways too."""
    shown = [list(row) for row in rows] if merged else rows
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= (width := len(rows[top])):
            continue
        # A title or a footnote across the whole sheet is no value of every column.
        end = left + 1 if right - left + 1 >= width else min(right + 1, width)
        for row in range(top, min(bottom + 1, len(rows))):
            rows[row][left] = rows[top][left]
            shown[row][left:end] = [rows[top][left]] * (end - left)
    return shown


def _mark_unsaved(path: Path, title: str, rows: list[list[Any]]) -> bool:
    """Programs that write workbooks leave a formula's value empty, or 0 until it is opened."""
    if path.suffix.lower() not in (".xlsx", ".xlsm") or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        parts = [archive.read(part) for part in archive.namelist() if _SHEET.fullmatch(part)]
    values = {found[1] or b"" for part in parts for found in _SAVED_VALUE.finditer(part)}
    blanks: tuple[object, ...] = (
        ("", 0) if values == {b"0"} and b"fullCalc" in b"".join(parts) else ("",)
    )
    if b"" not in values and 0 not in blanks:
        return False
    import openpyxl

    with path.open("rb") as file:
        formulas, saved = (
            openpyxl.load_workbook(file, read_only=True, data_only=only)[title].iter_rows()
            for only in (False, True)
        )
        pairs = (
            pair for both in zip(formulas, saved, strict=True) for pair in zip(*both, strict=True)
        )
        cells = [cell for cell, value in pairs if cell.data_type == "f" and value.data_type == "n"]
    width = max([len(row) for row in rows[:1]] + [cell.column for cell in cells], default=0)
    limits.check_size(path.name, max((cell.row for cell in cells), default=0), width)
    rows += [[] for _ in range(len(rows), max((cell.row for cell in cells), default=0))]
    for row in rows:
        row += [""] * (width - len(row))
    for cell in cells:
        if rows[cell.row - 1][cell.column - 1] in blanks:
            rows[cell.row - 1][cell.column - 1] = _Unsaved(cell.coordinate)
    return True


def _check_size(path: Path, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could exhaust memory."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.refuse_past(limits.MAX_WORKBOOK_BYTES, unpacked, "bytes when unpacked", name)
        for member in archive.namelist():
            with archive.open(member) as part:
                extent = _EXTENT.search(part.read(4096))
            if extent:
                cells = column_number(extent[1].decode()) * int(extent[2])
                where = f"{name}, where a sheet reaches cell {(extent[1] + extent[2]).decode()},"
                limits.refuse_past(limits.MAX_CELLS, cells, "cells", where)


def _data_sheet(sheets: list[CalamineSheet], name: str) -> CalamineSheet:
    if not sheets:
        raise InputError(f"{name} has no worksheet.")
    largest, *others = sorted(sheets, key=_area, reverse=True)
    if others and _area(largest) < DOMINANCE * _area(others[0]):
        listed = ", ".join(repr(sheet.name) for sheet in sheets)
        raise InputError(
            f"{name} has several sheets: {listed}. Choose one with `sheet` under `data`."
        )
    return largest


def _area(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width


def _named(wanted: str | int, names: list[str], name: str) -> str:
    if wanted in names:
        return str(wanted)
    for title in names:
        if loose(title) == loose(str(wanted)):
            return title
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        f"{name} has no sheet {wanted!r}. Its sheets are {', '.join(map(repr, names))}."
    )
