"""A preference's natural value, its value on its population's scale, and its regressor."""

import numpy as np

from prefreg.model.problem import Floats, Preference, Scale

# Beyond this a log-scale value is certain of its outcome, and its exponential would overflow.
_LARGEST_LOG = 130.0


def to_population(scale: Scale, natural: Floats) -> Floats:
    """The value on the population's scale. `log1m` reverses the order."""
    if scale == "identity":
        return natural
    with np.errstate(divide="ignore"):
        return np.log(natural) if scale == "log" else np.log1p(-natural)


def to_natural(scale: Scale, value: Floats) -> Floats:
    """The inverse of `to_population`."""
    if scale == "identity":
        return value
    value = np.minimum(value, _LARGEST_LOG)
    return np.exp(value) if scale == "log" else -np.expm1(value)


def natural_slope(scale: Scale, value: Floats) -> Floats:
    """The derivative of `to_natural`."""
    if scale == "identity":
        return np.ones_like(value)
    return to_natural("log", value) * (1 if scale == "log" else -1)


def natural_range(scale: Scale) -> tuple[float, float]:
    """The natural values that the scale can reach."""
    return {"identity": (-np.inf, np.inf), "log": (0.0, np.inf), "log1m": (-np.inf, 1.0)}[scale]


def to_regressor(preference: Preference, value: Floats) -> Floats:
    """What enters the formula, given the value on the population's scale."""
    return value if preference.regressor == "population" else to_natural(preference.scale, value)


def population_bounds(scale: Scale, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """Intervals on the population's scale. An exactly known value gets a negligible width."""
    ends = to_population(scale, lower), to_population(scale, upper)
    low, high = np.minimum(*ends), np.maximum(*ends)
    margin = np.where(low == high, 1e-7 * (1e-3 + np.abs(low)), 0.0)
    return low - margin, high + margin
