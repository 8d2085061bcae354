"""Priors as a study file writes them."""

import math
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from prefreg.keys import as_keyword, suggest

_ARGUMENTS = {
    "normal": ("location", "scale"),
    "student_t": ("df", "location", "scale"),
    "cauchy": ("location", "scale"),
    "flat": (),
    "lkj": ("shape",),
    "beta": ("a", "b"),
}


class Density(NamedTuple):
    """A Student-t (normal at infinite `df`, flat at infinite `scale`), an LKJ or a beta."""

    name: str
    location: float = 0.0
    scale: float = math.inf
    df: float = math.inf
    shape: float = 1.0
    a: float = 1.0
    b: float = 1.0


def parse_prior(text: str) -> Density:
    """Read `normal(0, 1)` and the like."""
    written, _, inside = text.strip().partition("(")
    name = as_keyword(written)
    if name not in _ARGUMENTS:
        raise ValueError(f"'{text}' is not a prior. {suggest(name, _ARGUMENTS)}")
    wanted = _ARGUMENTS[name]
    form = f"{name}({', '.join(wanted)})" if wanted else name
    try:
        numbers = [float(part) for part in inside.removesuffix(")").split(",") if part]
        values = dict(zip(wanted, numbers, strict=True))
    except ValueError:
        raise ValueError(f"write this prior as {form}, with plain numbers.") from None
    for argument, value in values.items():
        if not math.isfinite(value) or (value <= 0 and argument != "location"):
            raise ValueError(f"the {argument} in {form} cannot be {value:g}.")
    return Density(name, **({"df": 1.0} if name == "cauchy" else {}), **values)


def _checked(text: str) -> str:
    parse_prior(text)
    return text


PriorText = Annotated[str, AfterValidator(_checked)]
