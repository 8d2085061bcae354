"""Files seen as a single table, in which every cell knows where it came from."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial, reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.data.dataset import Dataset, Use
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Mask
from prefreg.expressions.interpreter import Interpreter, State, same_cells
from prefreg.expressions.matching import same_names
from prefreg.keys import suggest

Positions = NDArray[np.intp]


@dataclass
class JoinedFile:
    """A file, and the row of it that each row of the table draws on (-1 for none)."""

    key: str  # the study's key for it
    data: Dataset
    positions: Positions

    def column(self, name: str, use: Use) -> Column:
        """A column with the table's rows, indexed by the file's row numbers."""
        column = self.data.column(name, use)
        values = column.cells.array.take(self.positions, allow_fill=True)
        cells = pd.Series(values, column.cells.index[self.positions], name=name)
        return replace(column, cells=cells)


@dataclass
class JoinedFiles:
    """Columns are found by name when they are first needed. Rows can only be dropped."""

    parts: list[JoinedFile]  # the file with the outcome rows comes first
    kept: Positions
    columns: dict[str, Column] = field(default_factory=dict)
    uses: dict[str, Use] = field(default_factory=dict)  # set before a column is first needed
    lagged: Callable[[str], Column] | None = None  # makes columns such as lag(x)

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

    def whole(self, name: str) -> Column:
        """A column with the dropped rows still in it."""
        name = self.find(name)
        if name not in self.columns:
            is_lag = name not in self.names and name.startswith("lag(")
            self.columns[name] = (self.lagged if is_lag and self.lagged else self._from_files)(name)
        return self.columns[name]

    def has(self, name: str) -> bool:
        """Whether `find` would find it."""
        return len(self._named(name)) == 1

    def evaluate(
        self, node: ast.expr, as_condition: bool = False, state: State | None = None
    ) -> Column:
        """An expression's value in each kept row."""
        state = {} if state is None else state
        rows = Interpreter(self.__getitem__, self.row_numbers, self.source, state, self.whole)
        return rows.evaluate(node, as_condition)

    def drop(self, rows: Mask) -> None:
        """Leave out some of the kept rows."""
        self.kept = self.kept[~rows]

    def find(self, name: str, others: Iterable[str] = ()) -> str:
        """The name of the column that the study calls `name`. It may have meant one of `others`."""
        found, files = self._named(name), " or ".join(part.data.source for part in self.parts)
        if len(found) > 1:
            raise InputError(f"'{name}' could be '{found[0]}' or '{found[1]}' in {files}.")
        if not found:
            for part in self.parts:  # a name that two columns share
                for each in same_names(name, part.data.unreadable):
                    part.data.column(each)
            hint = suggest(name, [*self.names, *others])
            raise InputError(f"There is no column '{name}' in {files}. {hint}")
        return found[0]

    def _named(self, name: str) -> list[str]:
        if name in self.columns:
            return [name]
        if found := same_names(name, self.names):
            return found
        key, _, own = name.partition(".")
        holders = {part.key: same_names(own, part.data.cells.columns) for part in self.parts}
        if len(holders) > 1 and (found := holders.get(key.lower(), [])):
            return (
                [f"{key.lower()}.{each}" for each in found]
                if sum(map(bool, holders.values())) > 1
                else found
            )
        return [name] if name.startswith("lag(") and self.lagged else []

    def _from_files(self, name: str) -> Column:
        use = self.uses.get(name, "any")
        copies = [
            part.column(each, use)
            for part in self.parts
            for each in same_names(name, part.data.cells.columns)[:1]
        ]
        if not copies:
            key, _, own = name.partition(".")
            return next(part for part in self.parts if part.key == key).column(own, use)
        keys = [part.key for part in self.parts if same_names(name, part.data.cells.columns)]
        return reduce(partial(_agreed, keys), copies)


def _agreed(keys: list[str], rounds: Column, people: Column) -> Column:
    """A column that both files have."""
    if (differ := ~rounds.missing & ~people.missing & ~same_cells(rounds, people)).any():
        raise InputError(
            f"{rounds.place(differ)} has '{rounds.shown(differ)}', but {people.place(differ)} "
            f"has '{people.shown(differ)}' for the same person. Say which you mean: write "
            f"`{keys[0]}.{rounds.name}` or `{keys[-1]}.{people.name}`, in backticks in a formula."
        )
    if not (rounds.is_numeric and people.is_numeric):
        rounds, people = rounds.text(), people.text()
    filled = rounds.cells.where(~rounds.missing, people.cells.to_numpy())
    labels = {**people.about.labels, **rounds.about.labels}
    return Column(filled, replace(rounds.about, labels=labels)).settled()
