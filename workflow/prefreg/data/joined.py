"""One or two files seen as a single table, in which every cell knows where it came from."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.data.dataset import Dataset
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Mask
from prefreg.expressions.interpreter import Interpreter, same_cells
from prefreg.expressions.matching import same_names
from prefreg.keys import suggest

Positions = NDArray[np.intp]


@dataclass
class JoinedFile:
    """A file, and the row of it that each row of the table draws on (-1 for none)."""

    key: str  # "data" or "rounds"
    data: Dataset
    positions: Positions

    def column(self, name: str, is_id: bool = False) -> Column:
        """A column with the table's rows, indexed by the file's row numbers."""
        column = self.data.column(name, is_id)
        values = column.cells.array.take(self.positions, allow_fill=True)
        cells = pd.Series(values, column.cells.index[self.positions], name=name)
        return replace(column, cells=cells)


@dataclass
class JoinedFiles:
    """Columns are found by name when they are first needed. Rows can only be dropped."""

    parts: list[JoinedFile]  # the file with the outcome rows comes first
    kept: Positions
    columns: dict[str, Column] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Column:
        return self.whole(name).take(self.kept)

    @property
    def source(self) -> str:
        """The name of the file with the outcome rows."""
        return self.parts[0].data.source

    @property
    def row_numbers(self) -> pd.Index:
        """The kept rows' numbers in that file."""
        return self.parts[0].data.cells.index[self.parts[0].positions[self.kept]]

    @property
    def names(self) -> list[str]:
        """The columns that were made or are in a file."""
        own = (str(name) for part in self.parts for name in part.data.cells)
        return list(dict.fromkeys([*self.columns, *own]))

    def whole(self, name: str, is_id: bool = False) -> Column:
        """A column with the dropped rows still in it."""
        name = self.find(name)
        if name not in self.columns:
            self.columns[name] = self._from_files(name, is_id)
        return self.columns[name]

    def evaluate(self, node: ast.expr, as_condition: bool = False) -> Column:
        """An expression's value in each kept row."""
        interpreter = Interpreter(self.__getitem__, self.row_numbers, self.source, whole=self.whole)
        return interpreter.evaluate(node, as_condition)

    def drop(self, rows: Mask) -> None:
        """Leave out some of the kept rows."""
        self.kept = self.kept[~rows]

    def find(self, name: str, others: Iterable[str] = ()) -> str:
        """The name of the column that the study calls `name`. It may have meant one of `others`."""
        if name in self.columns:
            return name
        names = self.names
        if len(self.parts) > 1:
            names += [f"{part.key}.{each}" for part in self.parts for each in part.data.cells]
        files = " or ".join(part.data.source for part in self.parts)
        found = list(dict.fromkeys(same_names(name, names)))
        if len(found) > 1:
            raise InputError(f"'{name}' could be '{found[0]}' or '{found[1]}' in {files}.")
        if not found:
            hint = suggest(name, [*names, *others])
            raise InputError(f"There is no column '{name}' in {files}. {hint}")
        return found[0]

    def _from_files(self, name: str, is_id: bool) -> Column:
        copies = [
            part.column(each, is_id)
            for part in self.parts
            for each in same_names(name, part.data.cells.columns)[:1]
        ]
        if not copies:
            key, _, own = name.partition(".")
            return next(part for part in self.parts if part.key == key).column(own, is_id)
        return copies[0] if len(copies) == 1 else _agreed(*copies)


def _agreed(rounds: Column, people: Column) -> Column:
    """A column that both files have."""
    if (differ := ~rounds.missing & ~people.missing & ~same_cells(rounds, people)).any():
        raise InputError(
            f"{rounds.place(differ)} has '{rounds.shown(differ)}', but {people.place(differ)} "
            f"has '{people.shown(differ)}' for the same person. Say which you mean: write "
            f"`rounds.{rounds.name}` or `data.{people.name}`, in backticks in a formula."
        )
    if rounds.is_numeric != people.is_numeric:
        rounds, people = rounds.text(), people.text()
    filled = rounds.cells.where(~rounds.missing, people.cells.to_numpy())
    labels = {**people.about.labels, **rounds.about.labels}
    return Column(filled, replace(rounds.about, labels=labels)).settled()
