"""The behaviours of R on which the chapter's cleaning relies, where pandas behaves otherwise."""

import re
from pathlib import Path

import pandas as pd

_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # in ICU's order, ahead of digits and letters


def read_csv(path: Path) -> pd.DataFrame:
    """As read.csv: headers made into R's names, and cells untrimmed. Indexed by line."""
    options = {"dtype": "str", "keep_default_na": False, "encoding_errors": "replace"}
    headers = pd.read_csv(path, header=None, nrows=1, **options).iloc[0].str.strip().tolist()
    cells = pd.read_csv(path, index_col=False, na_values=["NA"], **options)
    cells.index += 2
    cells.columns = pd.Index([re.sub(r"[^\w.]", ".", header) for header in headers])
    # Of headers that come out alike, the name goes to one that needed no change, or to the first.
    order = sorted(range(len(headers)), key=lambda i: cells.columns[i] != headers[i])
    cells = cells.iloc[:, order]
    return cells.loc[:, ~cells.columns.duplicated()]


def equals(column: pd.Series, value: str) -> pd.Series:
    """As `==`: 1 or 0, and missing where the cell is."""
    return (column == value).astype(float).where(column.notna())


def parse_number(column: pd.Series) -> pd.Series:
    """As readr's parse_number: the first number in each cell."""
    return column.str.extract(r"(-?\d*\.?\d+(?:[eE][-+]?\d+)?)", expand=False).astype(float)


def factor_codes(column: pd.Series) -> pd.Series:
    """As data.matrix on text: each cell's rank, from 1, among the distinct strings."""
    levels = sorted(column.dropna().unique(), key=_collation_key)
    return column.map({level: rank for rank, level in enumerate(levels, 1)}).astype(float)


def _collation_key(text: str) -> tuple[list[int], str]:
    """An English locale's order: by letter whatever the case, then lower case first."""
    weights = [
        _PUNCTUATION.index(c) - len(_PUNCTUATION) if c in _PUNCTUATION else ord(c)
        for c in text.casefold()
    ]
    return weights, text.swapcase()
