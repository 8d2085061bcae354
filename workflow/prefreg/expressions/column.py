"""A column's cells, what is known about them, and their reading as numbers or categories."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, is_number, quantity, rounded, to_number
from prefreg.expressions.syntax import function_name

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.0+)?|true|false", re.IGNORECASE)


@dataclass(frozen=True)
class Derivation:
    """How `derive` made a column."""

    node: ast.expr
    state: dict[ast.AST, Any] = field(default_factory=dict)  # the interpreter's
    stands_for: tuple[str, ...] = ()  # the variables that determine it, and take its effect

    @property
    def is_step(self) -> bool:
        """Whether it changes only in jumps."""
        return _is_step(self.node)


@dataclass(frozen=True)
class Metadata:
    """What a file or a study says about a column, besides its cells."""

    source: str = "data"  # the file, as messages name it
    labels: Mapping[str, str] = field(default_factory=dict)  # by code, as `as_text` spells it
    order: tuple[str, ...] = ()  # of an ordered categorical, with its empty levels
    question: str = ""  # a survey's question, or Stata's or SPSS's variable label
    unclear: frozenset[str] = frozenset()  # cells such as 1.234 whose decimal mark is unknown
    has_lists: bool = False  # "1,2" is two ticked boxes
    confirmed: frozenset[str] = frozenset()  # values that `recode` gives, so they are real
    reference: str | None = None  # the level that a formula states
    made_by: Derivation | None = None

    def names(self, codes: list[Any]) -> list[str]:
        """Categories by their labels, with the code beside a label that several have."""
        texts = [as_text(code) for code in codes]
        names = [self.labels.get(text, text) for text in texts]
        return [
            name if names.count(name) == 1 or name == text else f"{name} ({text})"
            for name, text in zip(names, texts, strict=True)
        ]


@dataclass(frozen=True)
class Column:
    """Cells that are float64, text of no type yet, or categories. NaN is a missing value."""

    cells: pd.Series  # named, and indexed by the rows' numbers in the file
    about: Metadata = Metadata()

    @property
    def name(self) -> str:
        return str(self.cells.name)

    @property
    def is_numeric(self) -> bool:
        return pd.api.types.is_numeric_dtype(self.cells)

    @property
    def missing(self) -> Mask:
        return self.cells.isna().to_numpy()

    def take(self, rows: NDArray[Any]) -> "Column":
        """Some of the rows, by position or by a mask."""
        return replace(self, cells=self.cells.iloc[rows])

    def holding(self, values: Any) -> "Column":
        """The same column with other cells."""
        return replace(self, cells=pd.Series(values, self.cells.index, name=self.name))

    def place(self, where: Mask | None = None) -> str:
        """The file and column, and the row of the first cell that `where` marks."""
        row = "" if where is None else f", row {self.cells.index[where][0]}"
        return f"{self.about.source}, column '{self.name}'{row}"

    def shown(self, where: Mask) -> str:
        """The first cell that `where` marks, cut to fit a message."""
        return as_text(self.cells[where].tolist()[0])[:60]

    def distinct(self) -> list[Any]:
        """The values that occur."""
        return self.cells.dropna().unique().tolist()

    def each(self, read: Callable[[Any], Any], blank: Any) -> NDArray[Any]:
        """`read` of every cell, which is called once for each distinct one."""
        codes, values = pd.factorize(self.cells.array)
        kind = object if blank is None else type(blank)
        return np.array([*map(read, values.tolist()), blank], kind)[codes]

    def is_mostly(self, fits: Callable[[str], bool]) -> bool:
        """Whether most of the cells fit, or most of the distinct ones."""
        counts = self.text().cells.value_counts()
        found = np.array([fits(str(text)) for text in counts.index], bool)
        return bool(2 * counts[found].sum() > counts.sum() or 2 * found.sum() > len(found))

    def text(self) -> "Column":
        """The cells as text, so that 7 among numbers is "7" among words, but not "007"."""
        return self.holding(pd.array(self.each(as_text, None), dtype="str"))

    def numbers(self) -> Floats:
        """The cells as numbers, or a message about the first that is not one."""
        if self.is_numeric:
            return self.cells.to_numpy(float)
        read = {text: quantity(text) for text in self.distinct()}
        found = {text: each for text, each in read.items() if each}
        if stray := [text for text in read if text not in found or text in self.about.unclear]:
            raise self._not_a_number(min(stray, key=is_number))
        units = {unit: text for text, (number, unit) in reversed(found.items()) if number}
        if "%" not in units:  # among sums of money, one with no sign is no different
            units.pop("", None)
        if len(units) > 1:
            raise self.mixed_units(*list(units.values())[:2])
        return self.each(lambda text: found[text][0], np.nan)

    def mixed_units(self, one: str, other: str) -> InputError:
        """The message for two cells that are in different units."""
        rows = ((self.cells == text).to_numpy() for text in (one, other))
        first, second = sorted(rows, key=np.argmax)
        return InputError(
            f"{self.place(first)} holds {self.shown(first)!r}, but row "
            f"{self.cells.index[second][0]} holds {self.shown(second)!r}. Write every row in the "
            "same unit."
        )

    def settled(self) -> "Column":
        """Numbers if that loses nothing, as it would of 007, 1.10 or a long id."""
        if self.is_numeric or self.about.order:
            return self
        exact = all(_is_exact(text) and text not in self.about.unclear for text in self.distinct())
        return self.holding(self.numbers()) if exact else self

    def categories(self) -> "Column":
        """In their stated order, and otherwise numbers by size and then words alphabetically."""
        if self.cells.dtype == "category":
            return self
        if self.is_numeric:
            return self.holding(pd.Categorical(self.each(rounded, np.nan), ordered=True))
        others = sorted(set(self.distinct()).difference(self.about.order), key=_sort_key)
        levels = [*self.about.order, *others]
        return self.holding(pd.Categorical(self.cells.to_numpy(object), levels, ordered=True))

    def levels(self) -> list[Any]:
        """The categories that occur, in order."""
        return self.categories().cells.cat.remove_unused_categories().cat.categories.tolist()

    def _not_a_number(self, text: str) -> InputError:
        where = (self.cells == text).to_numpy()
        if is_number(text):
            return InputError(
                f"{self.place(where)}: the decimal mark of {self.shown(where)!r} is unclear. "
                'Under `data`, set `decimal: ","` or `decimal: "."`, and use it in every row.'
            )
        return InputError(
            f"{self.place(where)}: {self.shown(where)!r} is not a number. Correct it, give it a "
            "value with `recode`, or list it in `missing` under `data`."
        )


def column_of(rows: pd.DataFrame, codebook: Mapping[str, Metadata], name: str) -> Column:
    """One column of a table."""
    if name not in rows:
        raise InputError(f"{name} is not a column of the data.")
    return Column(rows[name], codebook[name])


def _is_step(node: ast.expr) -> bool:
    if isinstance(node, ast.Compare | ast.BoolOp | ast.Constant):
        return True
    if function_name(node).lower() in ("floor", "round", "missing", "is.na", "paste"):
        return True
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    inner = (part for part in parts if isinstance(part, ast.expr))
    return not isinstance(node, ast.Name) and all(map(_is_step, inner))


def _is_exact(text: str) -> bool:
    if _WHOLE.fullmatch(text):
        return True
    return not text.isdigit() and (number := to_number(text)) is not None and str(number) == text


def _sort_key(text: str) -> tuple[bool, float, str, str]:
    number = to_number(text)
    return number is None, number or 0, text.casefold(), text
