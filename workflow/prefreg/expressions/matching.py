"""Matches the names and values that a study file writes to those in the data."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from prefreg.errors import InputError
from prefreg.expressions.cells import SWAP_MARKS, as_text, loose, rounded, to_number
from prefreg.expressions.column import Column, Mask
from prefreg.keys import suggest


def matches(column: Column, value: object) -> Mask:
    """Where the column holds `value`, as a word, a number or a value label."""
    return column.cells.isin(_meant(column, as_text(value))).to_numpy()


def _meant(column: Column, written: str) -> list[Any]:
    """The first reading that fits: "1.10" means the number 1.1 only if no cell is spelt so."""
    wanted, cells = loose(written), column.distinct()
    number = to_number(wanted)
    if number is None:
        number = to_number(wanted, ",")
    if not column.is_numeric:
        for spelling in (wanted, *[wanted.translate(SWAP_MARKS)] * ("," in wanted)):
            if found := [cell for cell in cells if loose(cell) == spelling]:
                return [written] if written in found else found
    if number is not None:
        # A number is always the code itself, even if another code has it as a label.
        values = cells if column.is_numeric else map(to_number, cells)
        pairs = zip(cells, values, strict=True)
        number = rounded(number)
        return [cell for cell, value in pairs if value is not None and rounded(value) == number]
    labels = column.about.labels
    return [cell for cell in cells if loose(labels.get(as_text(cell), "")) == wanted != ""]


def find_level(column: Column, written: object) -> Any:
    """The category that a study file means."""
    levels = column.levels()
    found = column.take(matches(column, written)).levels()
    if len(found) == 1:
        return found[0]
    problem = "names several of its values" if found else "is not among its values"
    hint = suggest(written, map(as_text, found) if found else column.about.names(levels[:200]))
    raise InputError(f"'{as_text(written)}' {problem}. {hint}")


def starts_with(column: Column, value: str) -> Mask:
    """Where the column holds `value`, or words that start with it."""
    wanted = loose(value)

    def starts(cell: str) -> bool:
        whole_word = not cell[len(wanted) : len(wanted) + 1].isalnum()
        return cell.startswith(wanted) and whole_word and to_number(cell) is None

    if column.is_numeric and to_number(wanted) is not None:
        return matches(column, value)
    return matches(column, value) | _where(column, starts)


def mentions(column: Column, value: str) -> Mask:
    """Where the column holds these words among others. A letter or a number would prove nothing."""
    wanted = loose(value)
    if sum(map(str.isalpha, wanted)) < 3:
        return np.zeros(len(column.cells), bool)
    pattern = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    return _where(column, lambda cell: bool(pattern.search(cell)))


def _where(column: Column, fits: Callable[[str], bool]) -> Mask:
    labels = column.about.labels
    return column.text().each(
        lambda cell: fits(loose(cell)) or fits(loose(labels.get(cell, ""))), False
    )


def spellings(column: Column) -> list[str]:
    """The column's commonest values, by their labels if they have any."""
    return column.about.names(column.cells.value_counts().index[:200].tolist())


def refuse_misspelt(column: Column, values: Sequence[str]) -> None:
    """Words that never occur are a mistake if none occurs, or if one nearly does."""
    known = {loose(each) for each in (*column.about.labels.values(), *column.about.order)}
    words = [value for value in values if to_number(value) is None and loose(value) not in known]
    if not words:
        return
    absent = [value for value in values if not matches(column, value).any()]
    others = [each for each in map(loose, spellings(column)) if each not in map(loose, values)]
    for value in (value for value in absent if value in words):
        if len(absent) == len(values) or difflib.get_close_matches(loose(value), others, 1, 0.85):
            raise InputError(
                f"{column.place()} never holds '{value}'. {suggest(value, spellings(column))}"
            )


def same_names(name: str, names: Iterable[str]) -> list[str]:
    """`name` if it is among `names`, or else those that differ from it only in case or spacing."""
    names = list(names)
    return [name] if name in names else [each for each in names if loose(each) == loose(name)]
