"""The record that a cleaner keeps, and its ways of reading columns."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from prefreg.errors import InputError


@dataclass
class Cleaned:
    """Analysis data, and the record of how they were reached."""

    data: pd.DataFrame = field(default_factory=pd.DataFrame)
    flow: list[tuple[str, int, int]] = field(default_factory=list)  # step, dropped, remaining
    counts: dict[str, float] = field(default_factory=dict)
    text_columns: list[str] = field(default_factory=list)
    covariates: Mapping[str, str] = field(default_factory=dict)  # the raw file's name, and ours
    notes: list[str] = field(default_factory=list)

    def start(self, step: str, rows: pd.DataFrame) -> pd.DataFrame:
        self.flow.append((step, 0, len(rows)))
        return rows

    def drop(self, step: str, rows: pd.DataFrame, dropped: pd.Series) -> pd.DataFrame:
        kept = rows[~dropped]
        self.flow.append((step, len(rows) - len(kept), len(kept)))
        return kept


@dataclass(frozen=True)
class RawTable:
    """A raw file's cells, indexed by their row there, and how a reader would find one."""

    cells: pd.DataFrame
    source: str  # the file, and its sheet
    letters: Mapping[str, str] = field(default_factory=dict)  # of a sheet's columns
    row_word: str = "row"

    def select(self, names: list[str]) -> pd.DataFrame:
        for name in names:
            if (found := list(self.cells.columns).count(name)) != 1:
                headers = textwrap.shorten(", ".join(map(repr, self.cells.columns)), 150)
                raise InputError(
                    f"{self.source} needs one column that R names {name}, and has {found}. "
                    f"Its columns are read as: {headers}"
                )
        return self.cells[names]

    def place(self, column: pd.Series) -> str:
        """Where the first of these cells is."""
        name, row = str(column.name), column.index[0]
        if letter := self.letters.get(name):
            return f"cell {letter}{row} ({name})"
        return f"column {name}, {self.row_word} {row}"

    def refuse(self, wrong: pd.Series, expected: str) -> None:
        """Stop at the first of these cells, if there is one."""
        if wrong.size:
            cell = wrong.iloc[0]
            shown = f"{cell!r:.40}" if isinstance(cell, str) else f"{cell:g}"
            raise InputError(f"{self.source}, {self.place(wrong)}: {shown} is not {expected}.")

    def numbers(self, column: pd.Series) -> pd.Series:
        """Blank, ".", NA and NaN are missing, and other text is refused."""
        text = column.astype("str").str.strip()
        values = numbers_or_missing(text)
        missing = text.isna() | text.str.lower().isin(["", ".", "na", "nan"])
        self.refuse(text[~np.isfinite(values) & ~missing], "a number")
        return values

    def within(self, values: pd.Series, most: int, whole: bool = True) -> pd.Series:
        """The values, if the chapter's Stan program would take them."""
        allowed = values.between(0, most) & ((values % 1 == 0) | (not whole))
        expected = f"a {'whole ' * whole}number from 0 to {most}" if most > 1 else "0 or 1"
        self.refuse(values[~allowed].dropna(), expected)
        return values


def numbers_or_missing(column: pd.Series) -> pd.Series:
    """Any text that is no number is missing, as in a column that readxl types as numeric."""
    return pd.to_numeric(column.replace({"TRUE": "1", "FALSE": "0"}), errors="coerce").astype(float)
