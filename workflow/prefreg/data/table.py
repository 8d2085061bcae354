"""One or two files seen as a single table, in which every cell knows where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.data.values import Mask, place, same_names, shown
from prefreg.errors import InputError
from prefreg.keys import suggest

Positions = NDArray[np.intp]


@dataclass
class Part:
    """A file, and the row of it that each row of the table draws on (-1 for none)."""

    key: str  # "data" or "rounds"
    frame: pd.DataFrame
    positions: Positions

    def column(self, name: str) -> pd.Series:
        """A column with the table's rows, indexed by the file's row numbers."""
        values = self.frame[name].array.take(self.positions, allow_fill=True)
        about = {key: self.frame.attrs.get(key, {}) for key in ("labels", "levels")}
        column = pd.Series(values, self.frame.index[self.positions], name=name)
        column.attrs = {key: {name: by[name]} for key, by in about.items() if name in by}
        column.attrs["source"] = self.frame.attrs["source"]
        return column


@dataclass
class Table:
    """Columns are found by name when they are first needed. Rows can only be dropped."""

    parts: list[Part]  # the file with the outcome rows comes first
    kept: Positions
    columns: dict[str, pd.Series] = field(default_factory=dict)

    def __getitem__(self, name: str) -> pd.Series:
        return self.whole(name).iloc[self.kept]

    @property
    def source(self) -> str:
        """The name of the file with the outcome rows."""
        return self.parts[0].frame.attrs["source"]

    @property
    def row_numbers(self) -> pd.Index:
        """The kept rows' numbers in that file."""
        return self.parts[0].frame.index[self.parts[0].positions[self.kept]]

    def whole(self, name: str) -> pd.Series:
        """A column with the dropped rows still in it."""
        name = self.find(name)
        if name not in self.columns:
            self.columns[name] = self._from_files(name)
        return self.columns[name]

    def drop(self, rows: Mask) -> None:
        """Leave out some of the kept rows."""
        self.kept = self.kept[~rows]

    def has(self, name: str) -> bool:
        """Whether a column has exactly this name."""
        return name in self.columns or any(name in part.frame for part in self.parts)

    def find(self, name: str, others: Iterable[str] = ()) -> str:
        """The name of the column that the study calls `name`. It may have meant one of `others`."""
        plain = [*self.columns, *(each for part in self.parts for each in part.frame.columns)]
        names = list(dict.fromkeys(plain))
        if len(self.parts) > 1:
            names += [f"{part.key}.{each}" for part in self.parts for each in part.frame.columns]
        files = " or ".join(part.frame.attrs["source"] for part in self.parts)
        found = list(dict.fromkeys(same_names(name, names)))
        if len(found) > 1:
            raise InputError(f"'{name}' could be '{found[0]}' or '{found[1]}' in {files}.")
        if not found:
            hint = suggest(name, [*names, *others])
            raise InputError(f"There is no column '{name}' in {files}. {hint}")
        return found[0]

    def _from_files(self, name: str) -> pd.Series:
        copies = [
            part.column(each) for part in self.parts for each in same_names(name, part.frame)[:1]
        ]
        if not copies:
            key, _, own = name.partition(".")
            return next(part for part in self.parts if part.key == key).column(own)
        return copies[0] if len(copies) == 1 else _agreed(*copies)


def _agreed(rounds: pd.Series, people: pd.Series) -> pd.Series:
    """A column that both files have."""
    both = rounds.notna().to_numpy() & people.notna().to_numpy()
    if (differ := both & (rounds.to_numpy(object) != people.to_numpy(object))).any():
        raise InputError(
            f"{place(rounds, differ)} has '{shown(rounds, differ)}', but {place(people, differ)} "
            f"has '{shown(people, differ)}' for the same person. Say which you mean: write "
            f"`rounds.{rounds.name}` or `data.{people.name}`, in backticks in a formula."
        )
    if rounds.dtype != people.dtype:
        return rounds if rounds.count() >= people.count() else people
    return rounds.where(rounds.notna(), people.to_numpy())
