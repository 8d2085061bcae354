"""Removes what Qualtrics and oTree add to their exports besides participants."""

import re
from datetime import date

import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.expressions.cells import as_text, is_number
from prefreg.expressions.column import Metadata

# Columns of a Qualtrics export, and how their cells start in a participant's row.
_QUALTRICS = dict.fromkeys(["StartDate", "EndDate", "RecordedDate"], r".*\d|$")
_QUALTRICS |= dict.fromkeys(["ResponseId", "ResponseID"], r"R_|.*\d|$")
_TICKED = re.compile(r"[1-9]\d?(?:,[1-9]\d?)*")
_IMPORT_ID = re.compile(r"""\{["']ImportId""")
# A column, the values that mark a row as no participant's, and what such rows are.
_NOT_PARTICIPANTS = (
    ("distributionchannel", ("preview", "test"), "Qualtrics previews and tests"),
    ("status", ("survey preview", "survey test"), "Qualtrics previews and tests"),
    ("session.is_demo", ("1", "true"), "oTree demo sessions"),
    ("participant._is_bot", ("1", "true"), "oTree bots"),
    ("participant.visited", ("0", "false"), "oTree slots that nobody opened"),
)


def split_questions(data: Dataset) -> None:
    """Take Qualtrics' extra header rows out of the cells, and keep each column's question."""
    raw = data.cells
    # A date may be too far out even to print, and all that matters here is that it has digits.
    top = raw.head(2).to_numpy(dtype=object)
    opening = [["0" if isinstance(cell, date) else as_text(cell) for cell in row] for row in top]
    extra = next(
        (at for at, row in enumerate(opening, 1) if any(map(_IMPORT_ID.match, row))),
        int(bool(opening) and _holds_questions(dict(zip(raw.columns, opening[0], strict=True)))),
    )
    if not extra:
        return
    data.cells = raw.iloc[extra:]
    data.decimal = data.decimal or "."
    data.has_types = False
    for name, text, last in zip(raw.columns, opening[0], opening[extra - 1], strict=True):
        data.described[name] = Metadata(
            question="" if _IMPORT_ID.match(text) else text,
            has_lists="_TEXT" not in name + last and _holds_ticked_boxes(data.cells[name]),
        )


def _holds_questions(row: dict[str, str]) -> bool:
    """In any language, it has words where a participant has dates and an id, and no number."""
    known = [re.match(start, row[name]) for name, start in _QUALTRICS.items() if name in row]
    is_export = (known and not any(known)) or row.get("V1") == "ResponseID"
    return bool(is_export) and 2 * sum(map(is_number, row.values())) < len(row)


def _holds_ticked_boxes(cells: pd.Series) -> bool:
    """Qualtrics lists them in rising order, as "1,2"."""
    texts = {as_text(cell) for cell in cells.dropna()} - {""}
    if not (any("," in text for text in texts) and all(map(_TICKED.fullmatch, texts))):
        return False
    lists = ([int(box) for box in text.split(",")] for text in texts)
    return all(boxes == sorted(set(boxes)) for boxes in lists)


def keep_participants(data: Dataset) -> None:
    """Leave out the rows that are no participant's, with a note on each kind."""
    columns = {column.casefold(): column for column in data.cells.columns}
    for key, marks, kind in _NOT_PARTICIPANTS:
        if key not in columns:
            continue
        cells = data.cells[columns[key]]
        marked = cells.map(lambda cell: as_text(cell).strip().casefold()).isin(marks)
        count = int(marked.sum())
        if 0 < count == len(cells):  # someone is trying out their analysis before the experiment
            data.notes.append(f"{data.source} holds only {kind}.")
        elif count:
            data.notes.append(
                f"{data.source}: {count:,} row{'s' * (count > 1)} left out as {kind}."
            )
            data.cells = data.cells[~marked]
