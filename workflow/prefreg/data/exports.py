"""Removes what Qualtrics and oTree add to their exports besides participants."""

import re

import pandas as pd

from prefreg.data.cells import as_text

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


def split_questions(raw: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table without Qualtrics' extra header rows, and the question in each column."""
    opening = [[as_text(cell) for cell in row] for row in raw.head(2).to_numpy(dtype=object)]
    extra = next(
        (at for at, row in enumerate(opening, 1) if any(map(_IMPORT_ID.match, row))),
        int(bool(opening) and not _QUALTRICS.isdisjoint(zip(raw.columns, opening[0], strict=True))),
    )
    if not extra:
        return raw, {}
    # Qualtrics lets questions share a name. None keeps it, so none is used by mistake.
    repeated = raw.columns.duplicated(keep=False)
    names = [f"{name} (column {at + 1})" if repeated[at] else name for at, name in enumerate(raw)]
    texts = ["" if _IMPORT_ID.match(text) else text for text in opening[0]]
    return raw.iloc[extra:].set_axis(names, axis=1), dict(zip(names, texts, strict=True))


def participants_only(table: pd.DataFrame, name: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows of real participants, and a note on each kind of row that was found."""
    columns = {column.casefold(): column for column in table.columns}
    notes = []
    for key, marks, kind in _NOT_PARTICIPANTS:
        if key not in columns:
            continue
        marked = table[columns[key]].map(lambda cell: as_text(cell).strip().casefold()).isin(marks)
        count = int(marked.sum())
        if 0 < count == len(table):  # someone is trying out their analysis before the experiment
            notes.append(f"{name} holds only {kind}.")
        elif count:
            notes.append(f"{name}: {count:,} row{'s' * (count > 1)} left out as {kind}.")
            table = table[~marked]
    return table, notes
