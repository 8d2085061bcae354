"""Finds price lists that were recorded with one column for each row."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefreg.data.cells import as_text

MIN_ROWS = 4
_OPTION = re.compile(r"(?:option|lottery|gamble|plan|choice) \w\b|[^:]+(?=:)", re.IGNORECASE)


@dataclass(frozen=True)
class RowList:
    """A list's columns and its two options, without knowing which option is which."""

    columns: list[str]
    options: tuple[str, str]  # the one that is commoner at the top comes first
    shares: tuple[float, float]  # who chose that one, in the first row and in the last


def find_lists(table: pd.DataFrame) -> list[RowList]:
    """Numbered columns with the same two options, in which most people switch at most once."""
    numbered = defaultdict(list)
    for name in table.columns:
        if table[name].nunique() in (1, 2):
            numbered[re.sub(r"\d+", "#", name)].append(name)
    runs = (
        run
        for names in numbered.values()
        if len(names) >= MIN_ROWS
        for run in _runs(table, sorted(names, key=_numbers_in))
    )
    return [found for run in runs if (found := _as_list(run))]


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _options(column: pd.Series) -> pd.Series:
    """Each answer cut down to the words that name its option, such as "Lottery A"."""
    texts = {value: as_text(value) for value in column.dropna().unique()}
    return column.map(
        {
            value: found[0] if (found := _OPTION.match(text)) else text
            for value, text in texts.items()
        }
    )


def _runs(table: pd.DataFrame, names: list[str]) -> Iterator[pd.DataFrame]:
    run: dict[str, pd.Series] = {}
    seen: set[str] = set()
    for name in names:
        options = _options(table[name])
        if len(seen | set(options.dropna())) > 2:
            yield pd.DataFrame(run)
            run, seen = {}, set()
        run[name] = options
        seen |= set(options.dropna())
    yield pd.DataFrame(run)


def _as_list(run: pd.DataFrame) -> RowList | None:
    answers = run.dropna().to_numpy()
    options = sorted(set(answers.ravel()))
    if len(options) != 2 or run.shape[1] < MIN_ROWS:
        return None
    first, second = sorted(options, key=lambda option: -(answers[:, 0] == option).sum())
    chose = answers == first
    top, bottom = chose[:, 0].mean(), chose[:, -1].mean()
    # A battery of yes-or-no questions has neither a trend nor single switches.
    if abs(top - bottom) < 0.3 or (np.diff(chose).sum(axis=1) <= 1).mean() < 0.4:
        return None
    return RowList(list(run.columns), (first, second), (top, bottom))
