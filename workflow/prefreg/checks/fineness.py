"""How much of a population's variance a task's intervals resolve, whatever noise lies in them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, logsumexp

from prefreg.model.problem import Floats

_NODES = 48
_FURTHEST = {True: 9.0, False: 1e6}  # SDs beyond an open interval's end, by whether it is normal


@dataclass(frozen=True)
class Shown:
    """The distribution of what a measure shows of each person, on its scale."""

    mean: Floats
    sd: float
    df: float = np.inf


def interval_moments(
    shown: Shown, lower: Floats, upper: Floats, regressor: Callable[[Floats], Floats]
) -> tuple[Floats, Floats, Floats]:
    """The chance of each person's interval, and the regressor's mean and variance within it."""
    low, high = (lower - shown.mean) / shown.sd, (upper - shown.mean) / shown.sd
    reach = _FURTHEST[shown.df == np.inf]
    low, high = np.maximum(low, high.clip(max=0) - reach), np.minimum(high, low.clip(0) + reach)
    # Even steps in asinh are fine near the mean, and still reach the heaviest tail.
    start, length = np.arcsinh(low), np.arcsinh(high) - np.arcsinh(low)
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    along = start + np.outer((nodes + 1) / 2, length)
    log_mass = _log_density(np.sinh(along), shown.df) + np.log(np.cosh(along) * weights[:, None])
    log_total = logsumexp(log_mass, axis=0)
    share, values = np.exp(log_mass - log_total), regressor(shown.mean + shown.sd * np.sinh(along))
    mean = (share * values).sum(axis=0)
    return np.exp(log_total) * length / 2, mean, (share * (values - mean) ** 2).sum(axis=0)


def unexplained(values: Floats, design: Floats, weights: Floats) -> Floats:
    """What covariates predict is not the task's doing, and does not identify the slope."""
    root = np.sqrt(weights)
    return values - design @ np.linalg.lstsq(design * root[:, None], values * root)[0]


def resolved_share(mean: Floats, variance: Floats, design: Floats, weights: Floats) -> float:
    """The variance between people's intervals, over that and the variance within them."""
    between = weights @ unexplained(mean, design, weights) ** 2
    return float(between and between / (between + weights @ variance))


def _log_density(x: Floats, df: float) -> Floats:
    if df == np.inf:
        return -(x**2 + np.log(2 * np.pi)) / 2
    return -(df + 1) / 2 * np.log1p(x**2 / df) - betaln(df / 2, 0.5) - np.log(df) / 2
