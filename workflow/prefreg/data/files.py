"""Reads a user's data, in any format, into one kind of table.

Columns are float64 or text, with NaN where a value is missing. The index, `row`, is the row's
number in the file. `attrs` holds:

source     the name to use in messages
notes      sentences about what was left out or assumed
labels     {column: {code: label}}, from Stata and SPSS
levels     {column: [level, ...]}, the order of a categorical column's values
questions  {column: its question or description}
"""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from prefreg.data import exports, limits
from prefreg.data.cells import Missing, as_text, tidy
from prefreg.data.columns import typed
from prefreg.data.formats.frame import numbered
from prefreg.data.formats.kinds import kind_of
from prefreg.errors import InputError
from prefreg.study.schema import DataFile

_UNNAMED = r"unnamed_\d+$"


def read_table(source: DataFile) -> pd.DataFrame:
    """The table in a data file."""
    name = source.path.name
    try:
        kind = kind_of(source)
        reader = kind.reader()
        try:
            raw = reader.read(source, name)
        except getattr(reader, "DAMAGE", ()) as error:
            raise InputError(
                f"{name} cannot be read as {kind.description} ({' '.join(str(error).split())}). "
                "It may be cut short, damaged or locked by a password: export it again."
            ) from None
    except FileNotFoundError:
        raise InputError(f"There is no data file at {source.path}.") from None
    except OSError as error:
        raise InputError(f"{source.path} cannot be read: {error.strerror or error}.") from None
    return _table(raw, raw.attrs.get("source", name), source.missing or (), source.decimal)


def from_frame(
    frame: pd.DataFrame, name: str = "data", missing: Iterable[object] = ()
) -> pd.DataFrame:
    """A user's DataFrame as `read_table` would give it. The original is left as it is."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"`{name}` should be a pandas DataFrame, not {type(frame).__name__}.")
    return _table(numbered(frame), name, missing, None)


def _table(
    raw: pd.DataFrame, name: str, missing: Iterable[object], decimal: str | None
) -> pd.DataFrame:
    limits.check_size(name, *raw.shape)
    about, raw.attrs = raw.attrs, {}
    raw, questions = exports.split_questions(raw.set_axis(_names(raw.columns), axis=1))
    _refuse_duplicates(list(raw.columns), name)
    if questions:  # Qualtrics writes decimal points, and "1,2" for two ticked boxes
        decimal = decimal or "."
    raw, notes = exports.participants_only(raw, name)
    table, merged = typed(raw, Missing.including(missing), decimal, about.get("delimiter"))
    filled = table.notna().to_numpy(dtype=bool)
    table = table.loc[filled.any(axis=1), filled.any(axis=0) | ~table.columns.str.match(_UNNAMED)]
    if table.empty:
        raise InputError(f"{name} has no rows of data.")
    if merged:
        notes.append(
            f"{name}: values that differ only in letter case, spacing or a final full stop "
            f"count as one in {', '.join(merged[:5])}{' and more' * (len(merged) > 5)}."
        )
    table = table.rename_axis("row")
    table.attrs = {
        "source": name,
        "notes": about.get("notes", []) + notes,
        "labels": about.get("labels", {}),
        "levels": {
            column: [level for level in levels if (table[column] == level).any()]
            for column, levels in about.get("levels", {}).items()
            if column in table and table[column].dtype != float
        },
        "questions": about.get("questions", questions),
    }
    return table


def _names(header: Iterable[object]) -> pd.Index:
    names = [
        " ".join(tidy(as_text(cell)).split()) or f"unnamed_{position}"
        for position, cell in enumerate(header, 1)
    ]
    return pd.Index(names, dtype="str")


def _refuse_duplicates(names: list[str], name: str) -> None:
    for column, count in Counter(names).items():
        if count > 1:
            first, second = [at for at, other in enumerate(names, 1) if other == column][:2]
            raise InputError(
                f"{name}: columns {first} and {second} are both named {column!r}. Rename one, "
                "or set `header_row` under `data` if the names are in another row."
            )
