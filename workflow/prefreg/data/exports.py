"""Removes what Qualtrics and oTree add to their exports besides participants."""

import re

from prefreg.data.dataset import Dataset
from prefreg.expressions.cells import as_text
from prefreg.expressions.column import Metadata

# Columns that open a Qualtrics export, and what the row of question texts has under each.
_QUALTRICS = {
    ("StartDate", "Start Date"),
    ("ResponseId", "Response ID"),
    ("RecordedDate", "Recorded Date"),
    ("V1", "ResponseID"),
}
_IMPORT_ID = re.compile(r"""\{["']ImportId""")
# A column, the values that mark a row as no participant's, and what such rows are.
_NOT_PARTICIPANTS = (
    ("distributionchannel", ("preview", "test"), "Qualtrics previews and tests"),
    ("status", ("survey preview", "survey test"), "Qualtrics previews and tests"),
    ("session.is_demo", ("1", "true"), "oTree demo sessions"),
    ("participant.visited", ("0", "false"), "oTree slots that nobody opened"),
)


def split_questions(data: Dataset) -> None:
    """Take Qualtrics' extra header rows out of the cells, and keep each column's question."""
    raw = data.cells
    opening = [[as_text(cell) for cell in row] for row in raw.head(2).to_numpy(dtype=object)]
    extra = next(
        (at for at, row in enumerate(opening, 1) if any(map(_IMPORT_ID.match, row))),
        int(bool(opening) and not _QUALTRICS.isdisjoint(zip(raw.columns, opening[0], strict=True))),
    )
    if not extra:
        return
    # Qualtrics lets questions share a name. None keeps it, so none is used by mistake.
    repeated = raw.columns.duplicated(keep=False)
    names = [f"{name} (column {at + 1})" if repeated[at] else name for at, name in enumerate(raw)]
    data.cells = raw.iloc[extra:].set_axis(names, axis=1)
    data.decimal = data.decimal or "."  # Qualtrics writes "1,2" for two ticked boxes
    for name, text in zip(data.cells.columns, opening[0], strict=True):
        data.described[name] = Metadata(question="" if _IMPORT_ID.match(text) else text)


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
