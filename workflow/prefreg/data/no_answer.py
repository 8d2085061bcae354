"""Refuses codes for no answer, such as -99 and "Don't know", that would be fitted as values."""

import re
from typing import Any

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, loose, to_number
from prefreg.expressions.column import Column
from prefreg.keys import in_yaml

_CODES = {
    sign * float(code)
    for sign in (1, -1)
    for code in (66, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999)
} | {-9.0, -8.0, -7.0}
_WORDS = re.compile(
    r"\b(?:do ?n.?t know|no answer|no response|no opinion|not (?:applicable|answered|asked)"
    r"|prefer not|rather not|(?:can.?t|cannot) (?:say|choose)|declined? to|wei(?:ss|ß) nicht"
    r"|keine angabe|ne sai[st] pas|no sabe|non so|weet niet|não sabe)\b"
    r"|^(?:dk|refus(?:ed|al)(?: to \w+)?|missing|not sure|unsure)$"
)


def refuse_no_answer(column: Column, is_scale: bool = False) -> None:
    """`is_scale`: an ordered outcome, in the middle of which "Not sure" has a place."""
    categories = column.cells.dtype == "category"
    values = column.levels() if categories else sorted(column.distinct())
    if len(values) <= 2:  # a dummy, whatever its codes are called
        return
    labels = column.about.labels
    candidates = [values[0], values[-1]] if is_scale or not categories else []
    suspects = [x for x in candidates if _WORDS.search(loose(labels.get(as_text(x), as_text(x))))]
    numbers = [to_number(as_text(value)) for value in values] if categories else values
    if None not in numbers:
        suspects += _far_codes(numbers, is_scale)
    for text in map(as_text, suspects):
        if text not in column.about.confirmed:
            label = f" ({labels[text]})" if text in labels else ""
            name, old = (in_yaml(each) for each in (column.name, text))
            raise InputError(
                f"{column.place()} holds {old}{label}, which looks like a code for no answer. Add "
                f"`recode: {{{name}: {{{old}: null}}}}` to leave it out or, if it is a real value, "
                f"`recode: {{{name}: {{{old}: {old}}}}}`."
            )


def _far_codes(numbers: list[Any], is_scale: bool) -> list[float]:
    """The usual codes, where they lie far outside the other values."""
    rest = [number for number in numbers if number not in _CODES]
    if len(rest) < 2:
        return []
    low, high = min(rest), max(rest)
    if is_scale and len(rest) > 2:
        second, last_but_one = sorted(rest)[1], sorted(rest)[-2]
        if low == -1 and second >= 1:
            return [low]
        if high in (8, 9) and last_but_one <= 5:
            return [high]
    return [
        code
        for code in sorted(_CODES.intersection(numbers))
        if code > 2 * high > 0 or code < 0 <= low or code < min(5 * low, -2 * high, 0)
    ]
