"""Removes what Qualtrics and oTree add to their exports besides participants."""

import pandas as pd

from prefreg.data.cells import as_text

# Columns that open a Qualtrics export, and what the row of question texts has under each.
_QUALTRICS = {
    "startdate": "Start Date",
    "responseid": "Response ID",
    "recordeddate": "Recorded Date",
    "v1": "ResponseID",
}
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
    import_ids = [any(cell.startswith('{"ImportId"') for cell in row) for row in opening]
    if import_ids[:1] == [True]:
        return raw.iloc[1:], {}
    questions = dict(zip(raw.columns, opening[0], strict=True)) if opening else {}
    if any(import_ids):
        return raw.iloc[2:], questions
    if any(_QUALTRICS.get(column.casefold()) == text for column, text in questions.items()):
        return raw.iloc[1:], questions
    return raw, {}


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
