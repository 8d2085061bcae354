"""How the choices in a list are written in the data, and the numbers that stand for them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from prefreg.keys import WrongKey

HIGH, LOW, INDIFFERENT = 1.0, 0.0, 0.5


def check_codes(codes: Mapping[str, str], options: tuple[str, ...], *optional: str) -> None:
    """Each option needs a code of its own."""
    high, low = options
    distinct = len({code.casefold() for code in codes.values()}) == len(codes)
    if not (distinct and set(options) <= set(codes) <= {*options, *optional}):
        raise WrongKey(
            f"say which value marks each option, as in `codes: {{{high}: A, {low}: B}}`.", "codes"
        )


def numbered(codes: Mapping[str, str], options: tuple[str, ...]) -> dict[str, float]:
    """The number for each code, that of the high option first."""
    numbers = zip((*options, "indifferent"), (HIGH, LOW, INDIFFERENT), strict=True)
    return {codes[option]: number for option, number in numbers if option in codes}


def written(
    high: NDArray[np.bool_], columns: list[str], codes: Mapping[str, float]
) -> dict[str, np.ndarray]:
    """Simulated choices, as the data would hold them."""
    marks = np.array(list(codes)[:2])
    if all(mark.isdecimal() for mark in marks):
        marks = marks.astype(float)
    return dict(zip(columns, np.where(high, *marks).T, strict=True))
