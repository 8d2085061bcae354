"""The record that a cleaner keeps, and its ways of reading columns."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from prefreg.errors import InputError


@dataclass
class Cleaned:
    """Analysis data, and the record of how they were reached."""

    data: pd.DataFrame = field(default_factory=pd.DataFrame)
    flow: list[tuple[str, int, int]] = field(default_factory=list)  # step, dropped, remaining
    counts: dict[str, float] = field(default_factory=dict)
    text_columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def start(self, step: str, rows: pd.DataFrame) -> pd.DataFrame:
        self.flow.append((step, 0, len(rows)))
        return rows

    def drop(self, step: str, rows: pd.DataFrame, dropped: pd.Series) -> pd.DataFrame:
        kept = rows[~dropped]
        self.flow.append((step, len(rows) - len(kept), len(kept)))
        return kept


def select(cells: pd.DataFrame, names: list[str], source: Path | str) -> pd.DataFrame:
    for name in names:
        if (found := list(cells.columns).count(name)) != 1:
            raise InputError(f"{source} needs one column that R names {name}, and has {found}.")
    return cells[names]


def numbers(column: pd.Series, source: Path | str) -> pd.Series:
    """Blank or "." is missing, and other text is refused."""
    text = column.astype("str").str.strip()
    values = numbers_or_missing(text)
    if (stray := text[values.isna() & ~text.isin(["", ".", "NA"])].dropna()).size:
        place = f"{source}, column {column.name}, row {stray.index[0]}"
        raise InputError(f"{place}: {stray.iloc[0]!r:.40} is not a number.")
    return values


def numbers_or_missing(column: pd.Series) -> pd.Series:
    """Any text that is no number is missing, as in a column that readxl types as numeric."""
    return pd.to_numeric(column.replace({"TRUE": "1", "FALSE": "0"}), errors="coerce").astype(float)
