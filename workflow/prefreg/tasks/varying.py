"""A task's numbers may vary: between the rows of a list, or between people, by naming a column."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from prefreg.keys import ONE_OR_MORE

MAX_ROWS = 200


class ColumnName(str):
    """Stands in a task for a number that the data will give."""


def _number_or_column(given: Any, as_number: ValidatorFunctionWrapHandler) -> Any:
    try:
        return as_number(given)
    except ValidationError:
        # What starts like a number, such as "10 EUR", is a mistyped one.
        if isinstance(given, str) and re.match(r"[^\W\d]", given):
            return ColumnName(given)
        raise


def _written_out(given: Any) -> Any:
    """[0, 10, ..., 40] as [0, 10, 20, 30, 40]."""
    if not isinstance(given, list):
        return given
    rows = ["..." if each == "…" else each for each in given]
    while "..." in rows:
        at = rows.index("...")
        try:
            before, start, end = (float(each) for each in (*rows[:at][-2:], rows[at + 1]))
            steps = (end - start) / (start - before)
        except (ValueError, TypeError, IndexError, ZeroDivisionError):
            raise ValueError("write equal steps as in [0, 10, ..., 190].") from None
        if not (0.5 < steps < MAX_ROWS and math.isclose(steps, round(steps))):
            raise ValueError(
                f"steps of {start - before:g} do not lead from {start:g} to {end:g} within "
                f"{MAX_ROWS} rows."
            )
        rows[at : at + 1] = [
            round(start + k * (start - before), 12) for k in range(1, round(steps))
        ]
    return rows


type OrColumn[T] = Annotated[T, WrapValidator(_number_or_column), PlainSerializer(lambda x: x)]
type ByRow[T] = Annotated[
    list[OrColumn[T]],
    Field(min_length=1, max_length=MAX_ROWS),
    ONE_OR_MORE,
    BeforeValidator(_written_out),
]


def columns_in(keys: Any) -> Iterator[str]:
    """The columns that stand for numbers, at any depth."""
    if isinstance(keys, ColumnName):
        yield str(keys)
    elif isinstance(keys, Mapping):
        yield from columns_in(list(keys.items()))
    elif isinstance(keys, BaseModel | list | tuple):
        for each in keys:
            yield from columns_in(each)


def filled(keys: Any, values: Mapping[str, float]) -> Any:
    """The keys with those columns' values in their place."""
    if isinstance(keys, ColumnName):
        return values[keys]
    if isinstance(keys, list | tuple):
        return [filled(each, values) for each in keys]
    if not isinstance(keys, BaseModel | Mapping):
        return keys
    merged: dict[Any, Any] = {}
    for key, value in filled(list(dict(keys).items()), values):
        # Two prizes of a lottery may turn out to be one.
        merged[key] = merged[key] + value if key in merged else value
    return merged
