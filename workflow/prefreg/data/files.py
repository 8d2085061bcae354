"""Reads a user's data, in any format, into a Dataset."""

from collections.abc import Iterable

import pandas as pd

from prefreg.data import exports, limits
from prefreg.data.dataset import Dataset
from prefreg.data.formats.frame import numbered
from prefreg.data.formats.recognise import format_of
from prefreg.data.stacking import stacked
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, loose, tidy
from prefreg.study.data_file import DataFile


def read_table(source: DataFile) -> Dataset:
    """The table in a data file, or in a stack of them."""
    if source.below is None:
        return _read_file(source)
    files, cells = [], 0
    for path in source.paths:
        files.append(_read_file(source.model_copy(update={"path": path})))
        cells += files[-1].cells.size
        limits.refuse_past(limits.MAX_CELLS, cells, "cells", f"The stack up to {path.name}")
    return stacked(files, source.paths, source.file_column)


def _read_file(source: DataFile) -> Dataset:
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
    data.unreadable = {_name(name): why for name, why in data.unreadable.items()}
    data.cells = data.cells.set_axis(_told_apart(names, data), axis=1)
    data.described = {_name(name): about for name, about in data.described.items()}
    exports.split_questions(data)
    exports.keep_participants(data)
    unnamed = [name for name, own in zip(data.cells.columns, written, strict=True) if not own]
    empty = [
        name
        for name in unnamed
        if data.cells[name].astype("str").str.strip().fillna("").eq("").all()
    ]
    data.cells = data.cells.drop(columns=empty).dropna(how="all").rename_axis("row")
    if data.cells.empty:
        raise InputError(f"{data.source} has no rows of data.")
    return data


def _name(cell: object) -> str:
    return " ".join(tidy(as_text(cell)).split())


def _told_apart(names: list[str], data: Dataset) -> pd.Index:
    """Columns may share a name. None keeps it, so none is used by mistake."""
    distinct, repeated = list(names), pd.Index(names).duplicated(keep=False)
    for at in repeated.nonzero()[0]:
        distinct[at] = f"{names[at]} (column {at + 1})"
        if names[at] in data.unreadable:
            data.unreadable[distinct[at]] = data.unreadable[names[at]]
    for at in repeated.nonzero()[0][::-1]:
        data.unreadable[names[at]] = (
            f"several columns have this name. Write `{distinct[at]}` for the first, or set "
            "`header_row` under `data` if the names are in another row."
        )
    return pd.Index(distinct, dtype="str")
