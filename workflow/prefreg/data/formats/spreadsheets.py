"""Excel and OpenDocument workbooks."""

import re
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from prefreg.data import limits
from prefreg.data.dataset import Dataset
from prefreg.data.formats import appearance
from prefreg.data.formats.grid import column_number, table_in
from prefreg.errors import InputError
from prefreg.expressions.cells import loose
from prefreg.study.data_file import DataFile

DAMAGE = (CalamineError, zipfile.BadZipFile)
# A sheet this many times the size of every other is the data; the rest are notes and codebooks.
DOMINANCE = 4
_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read(source: DataFile, name: str) -> Dataset:
    """One sheet's cells as the workbook stores them; formulas give their saved values."""
    if is_zip := zipfile.is_zipfile(source.path):
        _check_size(source.path, name)
    with source.path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = names if source.sheet is None else [_named(source.sheet, names, name)]
    is_ods = is_zip and zipfile.Path(source.path, "content.xml").exists()
    sheets = [book.get_sheet_by_name(title, load_merged_cells=not is_ods) for title in titles]
    sheet = _data_sheet(sheets, name)
    place = f"{name}, sheet {sheet.name!r}" if len(names) > 1 else name
    last_row, last_column = sheet.end or (0, 0)
    limits.check_size(place, last_row, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False)
    unsaved = is_zip and appearance.mark_unsaved(source.path, sheet.name, rows)
    if is_zip:
        appearance.mark_percentages(source.path, sheet.name, rows)
    merged = appearance.ods_merges(source.path, sheet.name) if is_ods else sheet.merged_cell_ranges
    table = table_in(rows, source, place, appearance.fill_merged(rows, list(merged or ())))
    for column, cells in table.cells.items() if unsaved else ():
        if first := next((x for x in cells if isinstance(x, appearance.UnsavedFormula)), None):
            table.unreadable[str(column)] = (
                f"it holds formulas with no saved value, as in cell {first.cell}. Open the "
                "workbook in Excel or LibreOffice and save it, which computes them."
            )
    if source.sheet is None and len(names) > 1:
        table.notes.append(f"{name}: the largest sheet, {sheet.name!r}, was read (`sheet`).")
    return table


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
