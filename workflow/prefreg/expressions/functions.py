"""The functions that formulas, `derive` and `keep` may use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

import numpy as np
import pandas as pd

from prefreg.expressions.column import Column, Floats

MAX_PASTED = 200

# A number alone, or with words after it: "7 (Major impact)", "1 - Never".
_LEADING_NUMBER = r"^(-?\d+(?:\.\d+)?)(?:$|\s+\D|[(:=]|[-.)]\s*[^\W\d])"


@dataclass(frozen=True)
class Function:
    """`sample`: a column and options, with the sample's means and knots kept for later calls."""

    compute: Callable[..., Any]
    arguments: int = 1  # 0 for two or more
    takes: Literal["numbers", "columns", "sample"] = "numbers"


def truth(column: Column) -> Floats:
    """A condition's 1, 0 and NaN."""
    values = column.numbers()
    if (other := ~np.isnan(values) & (values != 0) & (values != 1)).any():
        raise ValueError(
            f"{column.place(other)} is {column.shown(other)}, not true or false. "
            "Compare it with a value."
        )
    return values


def leading_number(column: Column) -> Floats:
    """The number that each cell starts with, or NaN."""
    if column.is_numeric:
        return column.numbers()
    return column.text().cells.str.extract(_LEADING_NUMBER)[0].to_numpy(float, na_value=np.nan)


def _ifelse(test: Column, yes: Column, no: Column) -> Any:
    if not (yes.is_numeric and no.is_numeric):
        yes, no = yes.text(), no.text()
    return yes.cells.where(truth(test) == 1, no.cells.to_numpy()).where(~test.missing).array


def _paste(*columns: Column) -> Any:
    if sum(column.text().each(len, 0).max() for column in columns) > MAX_PASTED:
        raise ValueError(f"paste() may join at most {MAX_PASTED} characters.")
    texts = [pd.Series(column.text().cells.array) for column in columns]
    return reduce(lambda joined, text: joined + " " + text, texts).array


def _from_formulaic(name: str, **options: str) -> Function:
    def compute(*given: Any, **stated: Any) -> Any:
        from formulaic.transforms import TRANSFORMS

        return TRANSFORMS[name](*given, **(options | stated))

    return Function(compute, takes="sample")


_NUMPY = ("log", "log2", "log10", "log1p", "exp", "sqrt", "arcsinh", "abs", "round", "floor")
FUNCTIONS = {
    **{name: Function(getattr(np, name)) for name in _NUMPY},
    "ln": Function(np.log),
    "logit": Function(lambda share: np.log(share) - np.log1p(-share)),
    **dict.fromkeys(("min", "minimum", "pmin"), Function(lambda *x: np.min(x, axis=0), 0)),
    **dict.fromkeys(("max", "maximum", "pmax"), Function(lambda *x: np.max(x, axis=0), 0)),
    **dict.fromkeys(("missing", "is.na"), Function(lambda x: x.missing, takes="columns")),
    "i": Function(lambda x: x, takes="columns"),
    "ifelse": Function(_ifelse, 3, "columns"),
    "number": Function(leading_number, takes="columns"),
    "paste": Function(_paste, 0, "columns"),
    **{name: _from_formulaic(name) for name in ("center", "scale", "standardize", "poly")},
    "bs": _from_formulaic("bs", extrapolation="extend"),
    "cr": _from_formulaic("cr", constraints="center"),
}
