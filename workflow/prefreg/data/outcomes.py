"""Checks the outcome against its family."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from prefreg.data.columns import as_numbers
from prefreg.data.functions import leading_number
from prefreg.data.recode import finite_numbers, numbers_if_possible, stated_levels
from prefreg.data.values import loose, matches, place, shown, spellings
from prefreg.errors import InputError
from prefreg.families import FAMILIES
from prefreg.keys import suggest
from prefreg.study.schema import Study


def outcome_column(study: Study, column: pd.Series) -> pd.Series:
    """Numbers, or categories from the lowest to the highest."""
    family = FAMILIES[study.family]
    if not family.categorical:
        return finite_numbers(column)
    if study.outcome.levels:
        return _in_levels(column, study.outcome.levels)
    ordered = family.ordered
    column = numbers_if_possible(column)
    if pd.api.types.is_numeric_dtype(column):
        if not ordered and (other := ~column.isin([0, 1]).to_numpy()).any():
            if set(map(loose, spellings(column))) == {"no", "yes"}:
                return _in_levels(column, ["No", "Yes"])
            raise InputError(
                f"{place(column, other)}: {shown(column, other)} is not 0 or 1. If the codes are "
                "others, add `outcome: {levels: [FAILURE, SUCCESS]}`; for more than two, use an "
                "ordered family."
            )
        return finite_numbers(column)
    values = list(column.unique())
    if set(map(loose, values)) <= {"no", "yes"}:
        return _in_levels(column, ["No", "Yes"])
    stated = [level for level in stated_levels(column) if level in values]
    # Alphabetical order is what pandas gives categories that nobody has ordered.
    if len(stated) == len(values) and stated != sorted(stated):
        return _in_levels(column, stated)
    scores = pd.Series(leading_number(column), column.index, name=column.name)
    if ordered and scores.notna().all() and scores.nunique() == len(values):
        return scores
    listed = ", ".join(value[:30] for value in spellings(column)[:11])
    raise InputError(
        f"{place(column)} holds words, whose order is unknown. Add `outcome: {{levels: "
        f"[{listed}]}}`, rearranged from the lowest to the highest."
    )


def _in_levels(column: pd.Series, levels: Sequence[str]) -> pd.Series:
    codes = np.full(len(column), -1)
    for code, level in enumerate(levels):
        codes[matches(column, level)] = code
    if (other := codes < 0).any():
        value = shown(column, other)
        raise InputError(
            f"{place(column, other)}: '{value}' is not in `levels`. {suggest(value, levels)}"
        )
    categories = pd.Categorical.from_codes(codes, pd.Index(levels), ordered=True)
    return pd.Series(categories, column.index, name=column.name)


def outcome_bounds(lower: pd.Series, upper: pd.Series) -> tuple[pd.Series, pd.Series]:
    """An interval outcome's bounds, infinite where a cell is empty."""
    low = as_numbers(lower, lower.attrs["source"]).fillna(-np.inf)
    high = as_numbers(upper, upper.attrs["source"]).fillna(np.inf)
    starts, ends = low.to_numpy(), high.to_numpy()
    if (empty := (starts > ends) | (starts == np.inf) | (ends == -np.inf)).any():
        raise InputError(
            f"{place(lower, empty)}: no outcome lies between {shown(low, empty)} and the upper "
            f"bound in '{upper.name}', {shown(high, empty)}."
        )
    return low, high
