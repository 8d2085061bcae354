"""Several files as one, under each other. Each file's cells are read as if it were alone."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from prefreg.data import limits
from prefreg.data.dataset import Dataset, Use
from prefreg.errors import InputError
from prefreg.expressions.cells import loose
from prefreg.expressions.column import Column, Metadata
from prefreg.expressions.matching import same_names


@dataclass
class Stack(Dataset):
    """A column that a file lacks is missing in its rows."""

    files: list[Dataset] = field(default_factory=list)

    def column(self, name: str, use: Use = "any") -> Column:
        parts = [_own(file, name, use) for file in self.files]
        if not any(parts):  # the column that names the file, or one that cannot be read
            return super().column(name, use)
        texts = [
            part.text().cells if part else pd.Series(None, file.cells.index, "str")
            for part, file in zip(parts, self.files, strict=True)
        ]
        about = _agreed(name, [part.about for part in parts if part])
        cells = pd.concat(texts).set_axis(self.cells.index).to_frame(name)
        # Read once more, so that spellings and types are settled across the files.
        together = Dataset(
            cells, self.source, {name: about}, self.notes, decimal=".", has_types=True
        )
        column = together.column(name, use)
        if about.unclear:
            column = Column(cells[name], replace(column.about, unclear=about.unclear))
        self.notes.extend(note for file in self.files for note in file.notes)
        return column


def stacked(files: list[Dataset], paths: list[Path], file_column: str) -> Stack:
    """The files' rows in turn, with each file's name, less its suffix, in `file_column`."""
    folder = os.path.commonpath([path.absolute().parent for path in paths])
    written = [path.absolute().relative_to(folder) for path in paths]
    stems = [path.with_suffix("").as_posix() for path in written]
    if len(set(stems)) < len(stems):
        twice = next(
            path for path, stem in zip(written, stems, strict=True) if stems.count(stem) > 1
        )
        raise InputError(f"{twice} is named twice, or has a copy in another format. List it once.")
    spelling: dict[str, str] = {}
    frames = []
    for file, path, stem in zip(files, written, stems, strict=True):
        if same_names(file_column, file.cells.columns):
            raise InputError(
                f"{path} has a column '{file_column}' of its own. Give the column that names "
                "the file another name, with `file_column`."
            )
        file.source = path.as_posix()
        names = [_shared(name, spelling, file) for name in file.cells.columns]
        rows = [f"{row} of {path}" for row in file.cells.index]
        frames.append(
            file.cells.set_axis(names, axis=1).set_axis(rows).assign(**{file_column: stem})
        )
    source = written[0].name + f" and {len(files) - 1} more" * (len(files) > 1)
    limits.check_size(source, sum(map(len, frames)), len(spelling))
    described = {name: about for file in reversed(files) for name, about in file.described.items()}
    unreadable = {name: why for file in files for name, why in file.unreadable.items()}
    notes = [note for file in files for note in file.notes]
    cells = pd.concat(frames).rename_axis("row")
    return Stack(
        cells, source, described, notes, has_types=True, unreadable=unreadable, files=files
    )


def _shared(name: str, spelling: dict[str, str], file: Dataset) -> str:
    """`Age` in one file is `age` in another, unless a file has both."""
    first = spelling.setdefault(loose(name), name)
    return name if first in file.cells else first


def _own(file: Dataset, name: str, use: Use) -> Column | None:
    found = same_names(name, [*file.cells.columns, *file.unreadable])
    return file.column(found[0], use) if found else None


def _agreed(name: str, abouts: list[Metadata]) -> Metadata:
    """A code must mean the same in every file."""
    labels: dict[str, str] = {}
    for about in abouts:
        for code, label in about.labels.items():
            if loose(labels.setdefault(code, label)) != loose(label):
                raise InputError(
                    f"{about.source}, column '{name}': {code} is labelled '{label}', but "
                    f"'{labels[code]}' in an earlier file. Code them alike before stacking them."
                )
    orders = {about.order for about in abouts if about.order}
    unclear = frozenset().union(*(about.unclear for about in abouts))
    order = orders.pop() if len(orders) == 1 else ()
    return replace(abouts[0], labels=labels, order=order, unclear=unclear)
