"""Tables for Word, ruled as journals rule them."""

import io
import zipfile
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Pt
from docx.text.paragraph import Paragraph

from prefreg.reporting.table import Table, one_line, with_minus

_PAGE_INCHES = 6.5
_INCHES_A_LETTER = 0.068
_NO_DATE = datetime(1980, 1, 1, tzinfo=UTC)  # so that equal tables are equal files


def as_word(table: Table) -> bytes:
    """A document with the caption, the table and its notes. Text goes in as runs, never as XML."""
    document = docx.Document()
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = _NO_DATE
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(10)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(0), 1

    headings, cells, numeric = table.heading_rows, table.cells, table.numeric
    widths = _widths([*headings, *(row for at, row in enumerate(cells) if at not in table.panels)])
    caption = document.add_paragraph()
    caption.add_run(table.title).bold = True
    caption.alignment, caption.paragraph_format.space_after = WD_ALIGN_PARAGRAPH.CENTER, Pt(6)
    caption.paragraph_format.keep_with_next = True
    grid = document.add_table(len(headings) + len(cells), len(widths))
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width)

    lines = zip(grid.rows, [*headings, *cells], strict=True)
    for at, (row, texts) in enumerate(lines, -len(headings)):
        for cell, width in zip(row.cells, widths, strict=True):
            cell.width = Inches(width)
        boxes = [row.cells[0].merge(row.cells[-1])] if at in table.panels else row.cells
        paragraphs = [cell.paragraphs[0] for cell in boxes]
        for paragraph, text, is_number in zip(paragraphs, texts, numeric, strict=False):
            run = paragraph.add_run(with_minus(text) if is_number and at >= 0 else text)
            run.italic = at in table.panels or None
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER if is_number else None
            if at in (*table.panels, table.foot, 0, -len(headings)):
                paragraph.paragraph_format.space_before = Pt(3)
            paragraph.paragraph_format.keep_with_next = bool(texts[0]) or at < 0
        if at in (-len(headings), 0, table.foot):
            _rule(paragraphs, "top", heavy=at < 0)
        if at == len(cells) - 1:
            _rule(paragraphs, "bottom", heavy=True)

    if table.notes:
        notes = document.add_paragraph()
        notes.add_run("Notes: ").italic = True
        notes.add_run(one_line(" ".join(table.notes)))
        for run in notes.runs:
            run.font.size = Pt(9)
        margin, layout = Inches((_PAGE_INCHES - sum(widths)) / 2), notes.paragraph_format
        layout.left_indent, layout.right_indent, layout.space_before = margin, margin, Pt(4)
    saved = io.BytesIO()
    document.save(saved)
    return _undated(saved)


def _widths(rows: Sequence[Sequence[str]]) -> list[float]:
    """In inches. The studies' columns are equally wide, and only words may wrap."""
    first = min(max(len(row[0]) for row in rows), 56)
    parts = (cell.split() if cell[:1] != "[" else [cell] for row in rows for cell in row[1:])
    other = max([13, *(len(part) for cell in parts for part in cell)])
    widths = [0.2 + _INCHES_A_LETTER * letters for letters in [first, *[other] * len(rows[0][1:])]]
    return [width * min(1, _PAGE_INCHES / sum(widths)) for width in widths]


def _rule(row: Sequence[Paragraph], side: str, heavy: bool) -> None:
    """python-docx has no borders, so they go into the XML of each paragraph's cell."""
    line = f'<w:{side} w:val="single" w:sz="{8 if heavy else 4}" w:color="000000"/>'
    for paragraph in row:
        if (cell := paragraph.paragraph_format.element.getparent()) is not None:
            borders = parse_xml(f"<w:tcBorders {nsdecls('w')}>{line}</w:tcBorders>")
            cell.find(qn("w:tcPr")).append(borders)


def _undated(saved: io.BytesIO) -> bytes:
    undated = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
