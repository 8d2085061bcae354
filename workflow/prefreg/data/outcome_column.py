"""Checks the outcome against its family."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.data.recode import finite_numbers
from prefreg.errors import InputError
from prefreg.expressions.cells import is_number, loose, to_number
from prefreg.expressions.column import Column
from prefreg.expressions.functions import leading_number
from prefreg.expressions.matching import matches, spellings
from prefreg.expressions.syntax import quoted
from prefreg.families import FAMILIES
from prefreg.keys import in_yaml, suggest
from prefreg.study.schema import Study


def outcome_column(study: Study, column: Column) -> Column:
    """Numbers, or categories from the lowest to the highest, in an order that someone stated."""
    family = FAMILIES[study.family]
    if not family.categorical:
        return finite_numbers(column)
    if levels := study.outcome.levels or column.about.order:
        return _in_levels(column, levels)
    words = set(map(loose, spellings(column)))
    if not column.is_numeric and any(to_number(word) is None for word in words):
        if words <= {"no", "yes"}:
            return _in_levels(column, ["No", "Yes"])
        numbered = not np.isnan(leading_number(column)).any() and column.is_mostly(is_number)
        listed = ", ".join(in_yaml(value[:60]) for value in spellings(column)[:11])
        raise InputError(
            f"{column.place()} holds words, whose order is unknown. Add `outcome: {{levels: "
            f"[{listed}]}}`, rearranged from the lowest to the highest."
            + f" To go by their numbers, write number({quoted(column.name)})."
            * numbered
        )
    column = finite_numbers(column)
    if not family.ordered and (other := ~column.cells.isin([0, 1]).to_numpy()).any():
        if words == {"no", "yes"}:
            return _in_levels(column, ["No", "Yes"])
        raise InputError(
            f"{column.place(other)}: {column.shown(other)} is not 0 or 1. If the codes are "
            "others, add `outcome: {levels: [FAILURE, SUCCESS]}`; for more than two, use an "
            "ordered family."
        )
    return column


def _in_levels(column: Column, levels: Sequence[str]) -> Column:
    codes = np.full(len(column.cells), -1)
    for code, level in enumerate(levels):
        codes[matches(column, level)] = code
    if (other := codes < 0).any():
        value = column.shown(other)
        raise InputError(
            f"{column.place(other)}: '{value}' is not in `levels`. {suggest(value, levels)}"
        )
    ordered = column.holding(pd.Categorical.from_codes(codes, pd.Index(levels), ordered=True))
    return replace(ordered, about=replace(column.about, order=tuple(levels)))


def outcome_bounds(lower: Column, upper: Column) -> tuple[Column, Column]:
    """An interval outcome's bounds, infinite where a cell is empty."""
    starts = np.where(lower.missing, -np.inf, lower.numbers())
    ends = np.where(upper.missing, np.inf, upper.numbers())
    low, high = lower.holding(starts), upper.holding(ends)
    if (empty := (starts > ends) | (starts == np.inf) | (ends == -np.inf)).any():
        raise InputError(
            f"{lower.place(empty)}: no outcome lies between {low.shown(empty)} and the upper "
            f"bound in '{upper.name}', {high.shown(empty)}."
        )
    return low, high
