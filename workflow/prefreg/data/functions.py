"""The functions and the three-valued logic of `derive` and `keep`."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from prefreg.data.ids import as_ids
from prefreg.data.values import Mask

# A number alone, or with words after it: "7 (Major impact)", "1 - Never".
_LEADING_NUMBER = r"^(-?\d+(?:\.\d+)?)(?:$|\s+\D|[(:=]|[-.)]\s*[^\W\d])"


def condition(holds: Mask, missing: Mask) -> np.ndarray:
    """1 or 0, and NaN where it cannot be known."""
    return np.where(missing, np.nan, holds)


def both(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """False if either is false, even if the other is missing."""
    return np.where((one == 0) | (other == 0), 0.0, one * other)


def either(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """True if either is true, even if the other is missing."""
    return 1 - both(1 - one, 1 - other)


def leading_number(column: pd.Series) -> np.ndarray:
    """The number that each cell starts with, or NaN."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy()
    return column.str.extract(_LEADING_NUMBER)[0].astype(float).to_numpy()


def _ifelse(test: np.ndarray, yes: pd.Series, no: pd.Series) -> Any:
    if yes.dtype != no.dtype:
        yes, no = as_ids(yes), as_ids(no)
    return yes.where(test == 1, no.to_numpy()).where(~np.isnan(test)).array


def _paste(*columns: pd.Series) -> Any:
    texts = (as_ids(column).reset_index(drop=True) for column in columns)
    return reduce(lambda joined, text: joined + " " + text, texts).array


def _is_missing(column: pd.Series) -> np.ndarray:
    return column.isna().to_numpy(float)


# name: (function, number of arguments; 0 for two or more). The first group takes only numbers.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "log": (np.log, 1),
    "exp": (np.exp, 1),
    "sqrt": (np.sqrt, 1),
    "abs": (np.abs, 1),
    "round": (np.round, 1),
    "floor": (np.floor, 1),
    "logit": (lambda share: np.log(share) - np.log1p(-share), 1),
    "min": (lambda *values: np.min(values, axis=0), 0),
    "max": (lambda *values: np.max(values, axis=0), 0),
}
TEXT_FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "missing": (_is_missing, 1),
    "is.na": (_is_missing, 1),
    "ifelse": (_ifelse, 3),
    "number": (leading_number, 1),
    "paste": (_paste, 0),
}
