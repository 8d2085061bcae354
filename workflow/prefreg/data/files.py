"""Reads a user's data, in any format, into a Dataset."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from prefreg.data import exports, limits
from prefreg.data.dataset import Dataset
from prefreg.data.formats.frame import numbered
from prefreg.data.formats.recognise import format_of
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, loose, tidy
from prefreg.study.schema import DataFile


def read_table(source: DataFile) -> Dataset:
    """The table in a data file."""
    name = source.path.name
    try:
        found = format_of(source)
        reader = found.reader()
        try:
            data = reader.read(source, name)
        except getattr(reader, "DAMAGE", ()) as error:
            raise InputError(
                f"{name} cannot be read as {found.description} ({' '.join(str(error).split())}). "
                "It may be cut short, damaged or locked by a password: export it again."
            ) from None
    except FileNotFoundError:
        raise InputError(f"There is no data file at {source.path}.") from None
    except OSError as error:
        raise InputError(f"{source.path} cannot be read: {error.strerror or error}.") from None
    data.decimal = source.decimal
    return _tidied(data, source.missing)


def from_frame(frame: pd.DataFrame, name: str = "data", missing: Iterable[object] = ()) -> Dataset:
    """A user's DataFrame as `read_table` would give it. The original is left as it is."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"`{name}` should be a pandas DataFrame, not {type(frame).__name__}.")
    return _tidied(numbered(frame, name), missing)


def _tidied(data: Dataset, missing: Iterable[object]) -> Dataset:
    limits.check_size(data.source, *data.cells.shape)
    data.missing = frozenset(loose(tidy(as_text(value))) for value in missing)
    written = [_name(cell) for cell in data.cells.columns]
    names = [name or f"unnamed_{position}" for position, name in enumerate(written, 1)]
    data.cells = data.cells.set_axis(pd.Index(names, dtype="str"), axis=1)
    data.described = {_name(name): about for name, about in data.described.items()}
    exports.split_questions(data)
    _refuse_duplicates(list(data.cells.columns), data.source)
    exports.keep_participants(data)
    unnamed = [name for name, own in zip(data.cells.columns, written, strict=True) if not own]
    empty = [name for name in unnamed if data.column(name).missing.all()]
    data.cells = data.cells.drop(columns=empty).dropna(how="all").rename_axis("row")
    if data.cells.empty:
        raise InputError(f"{data.source} has no rows of data.")
    return data


def _name(cell: object) -> str:
    return " ".join(tidy(as_text(cell)).split())


def _refuse_duplicates(names: list[str], name: str) -> None:
    for column, count in Counter(names).items():
        if count > 1:
            first, second = [at for at, other in enumerate(names, 1) if other == column][:2]
            raise InputError(
                f"{name}: columns {first} and {second} are both named {column!r}. Rename one, "
                "or set `header_row` under `data` if the names are in another row."
            )
