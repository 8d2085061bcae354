"""What a workbook shows that its saved values do not: merges, percent signs and bare formulas."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from prefreg.data import limits

type Cells = list[list[Any]]
type Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, from (0, 0)

_SAVED_VALUE = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v>([^<]*)</v>)?")
_PERCENT_STYLE = re.compile(rb'<xf [^>]*numFmtId="(?:9|10)"|formatCode="[^"]*%')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class UnsavedFormula:
    """One that no spreadsheet program has yet computed."""

    cell: str


def fill_merged(rows: Cells, merged: list[Merge]) -> Cells:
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


def ods_merges(path: Path, title: str) -> Iterator[Merge]:
    """Calamine reads the merges of every other format."""
    if b"-spanned" not in (content := _parts(path, r"content\.xml")):
        return

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    for table in ElementTree.fromstring(content).iter(f"{_ODS}table"):
        top = 0
        for row in table.iter(f"{_ODS}table-row") if table.get(f"{_ODS}name") == title else ():
            left = 0
            for cell in row:
                height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if height * width > 1:
                    yield (top, left), (top + height - 1, left + width - 1)
                left += count(cell, "columns-repeated")
            top += count(row, "rows-repeated")


def mark_unsaved(path: Path, title: str, rows: Cells) -> bool:
    """Programs that write workbooks leave a formula's value empty, or 0 until it is opened."""
    content = _parts(path, r"xl/(?:workbook|worksheets/[^/]+)\.xml")
    values = {found[1] or b"" for found in _SAVED_VALUE.finditer(content)}
    blanks = ("", 0) if values == {b"0"} and b"fullCalcOnLoad" in content else ("",)
    if b"" not in values and 0 not in blanks:
        return False
    pairs = zip(_cells(path, title), _cells(path, title, saved=True), strict=True)
    cells = [cell for cell, value in pairs if cell.data_type == "f" and value.data_type == "n"]
    height = max([len(rows), *(cell.row for cell in cells)])
    width = max([0, *map(len, rows[:1]), *(cell.column for cell in cells)])
    limits.check_size(path.name, height, width)
    rows += [[] for _ in range(len(rows), height)]
    for row in rows:
        row += [""] * (width - len(row))
    for cell in cells:
        if rows[cell.row - 1][cell.column - 1] in blanks:
            rows[cell.row - 1][cell.column - 1] = UnsavedFormula(cell.coordinate)
    return True


def mark_percentages(path: Path, title: str, rows: Cells) -> None:
    """A typed 45% is saved as 0.45. Beside a plain 45 it gets its sign back, to be refused."""
    if not _PERCENT_STYLE.search(_parts(path, r"xl/styles\.xml")):
        return
    percentages, plain = defaultdict(list), set()
    for cell in _cells(path, title, saved=True):
        if isinstance(cell.value, int | float) and "%" in re.sub(
            r'".*?"|\\.', "", cell.number_format
        ):
            percentages[cell.column].append(cell)
        elif isinstance(cell.value, int | float) and abs(cell.value) > 1:
            plain.add(cell.column)
    for cell in (cell for column in plain for cell in percentages[column]):
        rows[cell.row - 1][cell.column - 1] = f"{100 * cell.value:.15g}%"


def _parts(path: Path, names: str) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return b"".join(archive.read(x) for x in archive.namelist() if re.fullmatch(names, x))


def _cells(path: Path, title: str, saved: bool = False) -> Iterator[Any]:
    import openpyxl  # slow, so it reads only the workbooks that need it

    with path.open("rb") as file:
        sheet = openpyxl.load_workbook(file, read_only=True, data_only=saved)[title]
        sheet.reset_dimensions()  # some programs state them wrongly
        for row in sheet.iter_rows():
            yield from row
