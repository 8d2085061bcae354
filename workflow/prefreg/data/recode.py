"""Gives columns the values and types that the model needs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from prefreg.data.cells import MISSING, as_text, is_code, to_number
from prefreg.data.columns import as_numbers, refuse_stray_text
from prefreg.data.ids import as_ids
from prefreg.data.values import labels_of, loose, matches, place, refuse_misspelt, shown
from prefreg.errors import InputError


def recode(column: pd.Series, changes: Mapping[str, str | None]) -> pd.Series:
    """The column with all the changes made at once, so that values can be swapped."""
    blanks = [old for old in changes if loose(old) in MISSING]
    refuse_misspelt(column, [old for old in changes if old not in blanks])
    targets = [None if new is None or loose(new) in MISSING else new for new in changes.values()]
    words = [new for new in targets if new is not None and to_number(new) is None]
    labels = labels_of(column)
    texts = as_ids(column).to_numpy(object, copy=True)
    for code, label in labels.items() if words else ():
        texts[column.to_numpy() == code] = label
    untouched = dict(labels)
    for old, new in zip(changes, targets, strict=True):
        found = column.isna().to_numpy() if old in blanks else matches(column, old)
        texts[found] = new
        if new is not None and (code_taken := to_number(new)) is not None:
            untouched.pop(code_taken, None)
    result = pd.Series(texts, column.index, dtype="str", name=column.name)
    result.attrs = {
        "source": column.attrs["source"],
        "labels": {column.name: untouched},
        "levels": {column.name: list(dict.fromkeys(words))},
    }
    return numbers_if_possible(result)


def numbers_if_possible(column: pd.Series) -> pd.Series:
    """Text becomes numbers once a recode or a filter has taken its last word away."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    texts = map(str, column.dropna().unique())
    if any(is_code(text) or to_number(text) is None for text in texts):
        return column
    numbers = as_numbers(column, column.attrs["source"])
    numbers.attrs = column.attrs
    return numbers


def finite_numbers(column: pd.Series) -> pd.Series:
    """A column that must hold numbers that a regression can use."""
    numbers = as_numbers(column, column.attrs["source"])
    if (infinite := np.isinf(numbers.to_numpy())).any():
        raise InputError(
            f"{place(column, infinite)} is {shown(numbers, infinite)}. Correct it, or leave the "
            "row out with `keep`."
        )
    return numbers


def covariate(column: pd.Series) -> pd.Series:
    """Numbers, or categories in their stated order and otherwise alphabetically."""
    column = numbers_if_possible(column)
    if pd.api.types.is_numeric_dtype(column):
        return finite_numbers(column)
    refuse_stray_text(column, column.attrs["source"])
    present = set(column.dropna().unique())
    stated = [level for level in stated_levels(column) if level in present]
    others = sorted(present.difference(stated), key=lambda text: (text.casefold(), text))
    return column.astype(pd.CategoricalDtype([*stated, *others], ordered=True))


def stated_levels(column: pd.Series) -> Sequence[str]:
    """The order that the file or a recode gives the column's values."""
    return [as_text(level) for level in column.attrs.get("levels", {}).get(column.name, [])]
