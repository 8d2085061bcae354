"""What a file holds. A column is interpreted only when a study asks for it."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.expressions.cells import (
    MISSING,
    SWAP_MARKS,
    as_text,
    is_number,
    loose,
    tidy,
    to_number,
)
from prefreg.expressions.column import Column, Metadata

# Beyond this many values a column holds ids or free text, where letter case may matter.
MAX_KEYWORDS = 50
UNDECODED = "\ufffd"
SET_ENCODING = (
    "Save the file as CSV UTF-8, or set `encoding` under `data`: windows-1252, windows-1251, gbk "
    "or shift_jis, for example."
)
_MEASUREMENTS = 2000  # distinct values
_EVIDENCE = 200  # cells of each column from which the file's decimal mark is told
_MARKED = re.compile(r"\d[.,]|[.,]\d")

type Use = Literal["id", "categories", "any"]


@dataclass
class Dataset:
    """A file's cells as they were stored, indexed by their rows' numbers."""

    cells: pd.DataFrame
    source: str  # the name to use in messages
    described: dict[str, Metadata] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what was left out or assumed
    delimiter: str | None = None
    decimal: str | None = None
    missing: frozenset[str] = frozenset()  # the user's own marks, as `loose` spells them
    has_types: bool = False  # so a string is a string, even "NA"
    unreadable: dict[str, str] = field(default_factory=dict)  # why, for each such column

    def about(self, name: str) -> Metadata:
        """What the file says about a column."""
        return replace(self.described.get(name, Metadata()), source=self.source)

    def column(self, name: str, use: Use = "any") -> Column:
        """Numbers where that loses nothing, and otherwise text with decimal points."""
        if name in self.unreadable:
            raise InputError(f"{self.source}, column '{name}': {self.unreadable[name]}")
        raw, about = self.cells[name], self.about(name)
        if raw.dtype == np.float64:
            return Column(raw.mask(raw.isin(self._missing_numbers)), about)
        codes, values = _distinct(raw)
        if use == "any" and self.decimal != "," and (plain := _as_measurements(values)) is not None:
            numbers = pd.Series(np.append(plain, np.nan)[codes], raw.index, name=name)
            return Column(numbers.mask(numbers.isin(self._missing_numbers)), about)
        typed = [text for value in values if isinstance(value, str) and (text := tidy(value))]
        filled = [text for text in typed if text.casefold() not in MISSING]
        if self.delimiter and (garbled := [text for text in filled if UNDECODED in text]):
            raise InputError(
                f"{self.source}, column '{name}': {garbled[0][:40]!r} has letters that cannot be "
                f"read. {SET_ENCODING}"
            )
        # Even where strings have a type, a "." among numbers is a gap.
        is_text = self.has_types and (use != "any" or not all(map(is_number, filled)) or not filled)
        gaps = frozenset({""}) if is_text and len(typed) else MISSING
        mark = "." if use == "id" else self._mark(filled)
        texts = [self._text(value, mark, gaps) for value in values]
        if use != "id" and (usual := _usual_spellings(texts, codes)):
            texts = [text and usual.get(text, text) for text in texts]
            self.notes.append(
                f"{self.source}: values of {name} that differ only in letter case, spacing or a "
                "final full stop count as one."
            )
        if about.order:
            order = (self._text(level, mark, gaps) for level in about.order)
            about = replace(about, order=tuple(filter(None, order)))
        if mark is None:
            about = replace(about, unclear=frozenset(filter(_is_ambiguous, typed)))
        cells = pd.array(texts, dtype="str").take(codes, allow_fill=True)
        column = Column(pd.Series(cells, raw.index, name=name), about)
        if (column := column.settled()).is_numeric or use == "any":
            return column
        return column.categories()

    def frame(self) -> pd.DataFrame:
        """Every column that can be read, as numbers unless it holds words or codes such as 007."""
        columns = {}
        for name in self.cells:
            with suppress(InputError):
                columns[name] = (column := self.column(str(name))).cells
                if not column.is_numeric and all(map(_is_amount, column.distinct())):
                    columns[name] = column.holding(column.numbers()).cells
        return pd.DataFrame(columns)

    @cached_property
    def _missing_numbers(self) -> list[float]:
        return [number for text in self.missing if (number := to_number(text)) is not None]

    def _text(self, value: object, mark: str | None, gaps: frozenset[str]) -> str | None:
        # Through text, so that a float32's 18.35 stays 18.35 and a long integer keeps its digits.
        text = tidy(as_text(value))
        if text.casefold() in gaps or (self.missing and loose(text) in self.missing):
            return None
        if mark == "," and isinstance(value, str) and to_number(text, ",") is not None:
            text = text.translate(SWAP_MARKS)
        return None if self._missing_numbers and to_number(text) in self._missing_numbers else text

    def _mark(self, texts: list[str]) -> str | None:
        """A column's decimal mark, or None if it could be either."""
        marked = [text for text in texts if _MARKED.search(text)]
        if self.decimal or not marked or (own := _only_mark(filter(is_number, marked))) == ".":
            return self.decimal or "."
        points, commas = self._evidence["."], self._evidence[","] or int(own == ",")
        # In a comma-separated file "1,2" is more often a list of ticked boxes than a number.
        if commas and self.delimiter != "," and commas + (self.delimiter == ";") > points:
            return ","
        has_commas = any("," in text for text in marked) and (commas or self.delimiter != ",")
        return None if not points and (self.delimiter == ";" or has_commas) else "."

    @cached_property
    def _evidence(self) -> Counter[str | None]:
        """For each decimal mark, the number of columns that can be read with it alone."""
        found: Counter[str | None] = Counter()
        for _, cells in self.cells.select_dtypes(exclude="number").items():
            texts = (tidy(cell) for cell in cells.head(_EVIDENCE) if isinstance(cell, str))
            found[_only_mark({text for text in texts if text.casefold() not in MISSING})] += 1
        return found


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[object]]:
    try:
        codes, values = pd.factorize(column.array)
    except TypeError:  # lists and the like
        codes, values = pd.factorize(column.astype("str").array)
    return codes, list(np.asarray(values))


def _as_measurements(values: list[object]) -> np.ndarray | None:
    """The quick way, for plain decimals that are too many to be categories."""
    if len(values) < _MEASUREMENTS or not all(isinstance(value, str) for value in values):
        return None
    texts = pd.Series(values, dtype="str")
    texts = texts.mask(texts.str.lower().isin(MISSING))
    filled = texts.dropna().str
    if filled.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?").all() and (
        filled.contains(r"^-?0\.|\.(?:[0-9]{1,2}$|[0-9]{4})").any()  # so it marks no thousands
    ):
        return texts.to_numpy(object, na_value="nan").astype(float)
    return None


def _only_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark with which all these texts are numbers, if there is just one."""
    marks = [".", ","]
    for text in texts:
        if not (marks := [mark for mark in marks if to_number(text, mark) is not None]):
            break
    return marks[0] if len(marks) == 1 else None


def _is_ambiguous(text: str) -> bool:
    return to_number(text, ",") not in (None, to_number(text))


def _is_amount(text: str) -> bool:
    return to_number(text) is not None and not re.fullmatch(r"0\d+|\d{16,}", text)


def _usual_spellings(texts: list[str | None], codes: np.ndarray) -> dict[str, str]:
    """Maps each rarer spelling of a keyword to the commonest."""
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes + 1, minlength=1)[1:], strict=True):
        # In the code of a treatment, such as hL beside Hl, the case is the meaning.
        if text and not re.fullmatch("[a-z][A-Z]", text):
            counts[text] += int(count)
    if len(counts) > min(MAX_KEYWORDS, counts.total() - 1):
        return {}
    usual: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        usual.setdefault(loose(text), text)
    return {text: best for text in counts if (best := usual[loose(text)]) != text}
