"""One table out of z-Tree's output, in which the tables of every treatment are interleaved.

Each line starts with the session's date, the treatment's number and the table's name. A table's
header comes again with each treatment, and whenever it has gained columns.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, loose
from prefreg.keys import suggest

RAW_START = r"\ufeff?\d{6}_\d{4}\t\d+\t\w+\t"
_START = re.compile(r"\d{6}_\d{4}\t\d+(?:[.,]0+)?\t\w+")
_UNSET = "-"


def is_output(row: Sequence[object]) -> bool:
    """Whether a line is z-Tree's, also after its tables were separated or it was saved again."""
    return bool(_START.fullmatch("\t".join(as_text(cell).strip() for cell in row[:3])))


def begins(opening: Iterable[Sequence[object]]) -> bool:
    """Whether its first line is one of its headers. Otherwise someone has given it their own."""
    first = next(filter(is_output, opening), None)
    return first is not None and _first(first[3:]) in ("Period", "Subject")


def one_table(rows: Mapping[int, Sequence[object]], wanted: str | None, name: str) -> Dataset:
    """The table over all treatments and periods, with the columns `Session` and `Part`."""
    tables = list(dict.fromkeys(str(row[2]) for row in rows.values() if is_output(row)))
    table = wanted or (tables[0] if len(tables) == 1 else "subjects")
    if loose(table) not in map(loose, tables):
        raise InputError(f"{name} has no table '{table}'. Set `table`. {suggest(table, tables)}")
    headers: dict[tuple[str, str], list[str]] = {}
    records, starts = {}, {}
    for number, row in rows.items():
        if len(row) < 3 or loose(str(row[2])) != loose(table):
            continue
        if not is_output(row):
            raise InputError(f"{name}, row {number} lacks z-Tree's date or treatment number.")
        start, values = (as_text(row[0]), as_text(row[1])), list(row[3:])
        while values and values[-1] == "":
            values.pop()
        header = headers.get(start)
        if not header or _first(values) == _first(header):
            headers[start] = [as_text(cell) for cell in values]
        elif len(values) > len(header) or (len(values) < len(header) and number == max(rows)):
            raise InputError(
                f"{name}, row {number} has {len(values)} values, but its header has {len(header)}. "
                "The file may be cut short or edited: use the one that z-Tree wrote."
            )
        else:
            records[number] = {
                k: v for k, v in zip(header, values, strict=False) if k and v != _UNSET
            }
            starts[number] = start
    names = list(dict.fromkeys(key for record in records.values() for key in record))
    cells = pd.DataFrame(list(records.values()), list(records), names, dtype=object)
    for at, key in enumerate(("Session", "Part")):
        own = f"zTree{key}" if loose(key) in map(loose, names) else key
        cells.insert(
            at, own, pd.Series({number: s[at] for number, s in starts.items()}, dtype=object)
        )
    return Dataset(cells, name)


def _first(values: Sequence[object]) -> object:
    return next((value for value in values if value != ""), None)


def questionnaire(rows: Sequence[Sequence[str]], name: str) -> Dataset:
    """A .sbj file, which has a line for each question. It is named after its session."""
    subjects: list[str] = []
    questions = []
    for number, (question, *answers) in ((at, row) for at, row in enumerate(rows, 1) if row):
        if question == "Subject":
            subjects = [subject.strip() for subject in answers if subject.strip()]
        elif subjects and any(answers):
            if any(answers[len(subjects) :]) or len(answers) < len(subjects):
                raise InputError(
                    f"{name}, row {number} has {len(answers)} answers for {len(subjects)} subjects."
                )
            questions.append(pd.Series(answers[: len(subjects)], subjects, object, question))
    if not questions or len(set(subjects)) < len(subjects):
        raise InputError(f"{name} is not a z-Tree questionnaire: no line numbers its subjects.")
    cells = pd.concat(questions, axis=1).reset_index(names="Subject")
    cells.insert(0, "Session", name.rpartition(".")[0], allow_duplicates=True)
    return Dataset(cells.set_axis(range(1, len(cells) + 1)), name)
