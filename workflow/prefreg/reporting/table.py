"""A table as readers see it: rounded, under headings, with a caption and notes."""

import html
import math
import re
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import pandas as pd
from tabulate import tabulate

from prefreg.reporting.records import SIMULATED

DIFFERS_MARK = "≠"  # a cell that starts with it stands out on the page
# Control characters, line separators, marks that reverse the direction of text, and what XML bars.
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Text that cannot break a row, or steer a terminal."""
    return _INVISIBLE.sub(" ", text)


def decimals_for(size: float) -> int:
    """Decimal places for numbers of this size: three, unless it is small or large."""
    if size == 0 or not math.isfinite(size):
        return 3
    power = math.floor(math.log10(abs(size)))
    return max(3, 1 - power) if power < 1 else max(0, 3 - power)


def format_number(value: float, decimals: int | None = None) -> str:
    """Round for reading. A missing value is blank, and what rounds to zero has no sign."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if decimals is None:
        decimals = decimals_for(value)
    if decimals > 6 or abs(value) >= 1e9:
        return f"{value:z.2e}"
    return f"{value:z.{decimals}f}"


def without_mathematics(markup: str) -> str:
    """HTML in which a notebook does not read "$5 to $10" as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def with_minus(cell: str) -> str:
    """A number, or an interval, with true minus signs. Words keep their hyphens."""
    return cell if re.search(r"[^\W\de]", cell) else cell.replace("-", "−")


@dataclass(frozen=True)
class Table:
    """Numbers at full precision, and how to show them.

    `columns` picks the columns that are shown and gives their headings; a CSV file has them all.
    A column with no `digits` is rounded to suit its row's `sd`, or else each value's own size.
    """

    frame: pd.DataFrame
    caption: str = ""
    notes: Sequence[str] = ()
    simulated: bool = False
    columns: Mapping[str, str] | None = None
    digits: int | Mapping[str, int] | None = None
    figures: Sequence[str] = ()  # text columns that hold numbers, and are aligned as numbers
    tidy: pd.DataFrame | None = None  # for the CSV file, where `frame` is laid out for reading
    numbered: bool = False  # the columns after the first are (1), (2) and so on
    panels: Collection[int] = ()  # the rows that hold only a panel's title
    foot: int | None = None  # the first row of those that describe each column

    @property
    def title(self) -> str:
        stamp = [SIMULATED + "."] if self.simulated else []
        return one_line(" ".join([*stamp, self.caption]).strip())

    @property
    def headings(self) -> list[str]:
        return [" ".join(filter(None, lines)) for lines in zip(*self.heading_rows, strict=True)]

    @property
    def heading_rows(self) -> list[list[str]]:
        words = [one_line(heading) for heading in self._shown.values()]
        numbers = ["", *(f"({number})" for number in range(1, len(words)))]
        return [numbers, words] if self.numbered else [words]

    @property
    def numeric(self) -> list[bool]:
        """For each column shown, whether it holds numbers."""
        numbers = {*self.frame.select_dtypes("number"), *self.figures}
        return [column in numbers for column in self._shown]

    @property
    def cells(self) -> list[list[str]]:
        rows = self.frame.to_dict("records")
        return [[self._cell(row, column) for column in self._shown] for row in rows]

    def lay_out(self, style: str, escape: Callable[[str], str] = str, panel: str = "{}") -> str:
        """The headings and cells in one of tabulate's formats."""
        headings, *rows = [list(map(escape, row)) for row in [self.headings, *self.cells]]
        for row in self.panels:
            rows[row][0] = panel.format(rows[row][0])
        sides = ["right" if numeric else "left" for numeric in self.numeric] if rows else None
        return tabulate(rows, headings, style, colalign=sides, disable_numparse=True)

    def as_text(self) -> str:
        """The table for a terminal."""
        notes = [textwrap.fill(one_line(note), 88) for note in self.notes]
        return "\n".join(filter(None, [self.title, self.lay_out("simple"), *notes]))

    def as_html(self) -> str:
        """The table for a notebook."""
        title, *notes = (f"<p>{html.escape(text)}</p>" for text in [self.title, *self.notes])
        table = self.lay_out("unsafehtml", html.escape, "<em>{}</em>")
        return without_mathematics("".join([title, table, *notes]))

    def __str__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        return self.as_html()

    @property
    def _shown(self) -> Mapping[str, str]:
        return self.columns or {column: str(column) for column in self.frame.columns}

    @cached_property
    def _has_four_decimals(self) -> bool:
        return 4 in map(decimals_for, self.frame["sd"])

    def _cell(self, row: Mapping[Any, Any], column: str) -> str:
        value = row[column]
        if pd.isna(value):
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, Integral) or not isinstance(value, Real):
            return one_line(str(value))
        digits = self.digits.get(column) if isinstance(self.digits, Mapping) else self.digits
        if digits is None and isinstance(sd := row.get("sd"), float) and sd > 0:
            digits = decimals_for(sd)
            if digits == 3 and self._has_four_decimals:  # one more, for an even column
                digits = 4
        return format_number(float(value), digits)
