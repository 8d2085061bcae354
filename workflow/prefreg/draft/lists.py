"""Finds price lists that were recorded choice by choice."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from prefreg.draft.roles import is_whole, words
from prefreg.expressions.cells import as_text

MIN_ROWS = 4
_OPTION = re.compile(r"(?:option|lottery|gamble|plan|choice) \w\b|[^:]+(?=:)", re.IGNORECASE)
_PLACE = re.compile(r"\b(?:row|line|item|question|decision)\b")
_CHOICE = re.compile(r"\b(?:choice|chose\w*|decision|answer|option|safe|risky|sooner|later)\b")
_WORDS = re.compile(r"\b[^\W\d_]+(?: [^\W\d_]+)*\b")


@dataclass(frozen=True)
class RowList:
    """A list's columns and its two options, without knowing which option is which."""

    columns: list[str]
    options: tuple[str, str]  # the one that is commoner at the top comes first
    shares: tuple[float, float]  # who chose that one, in the first row and in the last
    counts: pd.Series  # how often each person chose it
    rows: int
    row_column: str | None = None  # if there is a row for each decision


def find_lists(table: pd.DataFrame) -> list[RowList]:
    """Numbered columns with the same two options, in which most people switch at most once."""
    numbered = defaultdict(list)
    for name in table.columns:
        if table[name].nunique() in (1, 2):
            numbered[re.sub(r"\d+", "#", name)].append(name)
    lists: list[RowList] = []
    for names in (names for names in numbered.values() if len(names) >= MIN_ROWS):
        for option in (_by_name, _by_words):
            left = set(names).difference(*(found.columns for found in lists))
            runs = _runs(table, sorted(left, key=_numbers_in), option)
            lists += filter(None, map(_as_list, runs))
    return lists


def find_decisions(table: pd.DataFrame, person: list[str]) -> Iterator[RowList]:
    """Lists with a row for each decision, numbered within each person."""
    places = [name for name in table if _PLACE.search(words(name)) and is_whole(table[name])]
    choices = [n for n in table if _CHOICE.search(words(n)) and table[n].nunique() == 2]
    for place, choice in product(places, choices) if person else ():
        rows = table.dropna(subset=[*person, place, choice])
        if (
            len(rows)
            and rows[place].nunique() <= 50
            and not rows.duplicated([*person, place]).any()
        ):
            texts = rows.assign(**{choice: rows[choice].map(as_text)})
            if found := _as_list(texts.pivot(index=person, columns=place, values=choice)):
                yield replace(found, columns=[choice], row_column=place, counts=pd.Series())


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _by_name(answer: str) -> str:
    """The words that name an answer's option, such as "Lottery A"."""
    return found[0] if (found := _OPTION.match(answer)) else answer


def _by_words(answer: str) -> str:
    """An answer without the sums that change from row to row: "for sure" in "$20 for sure"."""
    words = max(_WORDS.findall(answer), key=len, default="")
    return words if len(words) >= 3 else answer


def _runs(
    table: pd.DataFrame, names: list[str], option: Callable[[str], str]
) -> Iterator[pd.DataFrame]:
    run: dict[str, pd.Series] = {}
    seen: set[str] = set()
    for name in names:
        options = table[name].map(
            {each: option(as_text(each)) for each in table[name].dropna().unique()}
        )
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
    return RowList(
        list(run.columns), (first, second), (top, bottom), (run == first).sum(axis=1), run.shape[1]
    )
