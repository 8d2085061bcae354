"""Utility with constant relative risk aversion, u(x) = x^(1-r) / (1-r), for any r."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Lottery = Sequence[tuple[float, float]]  # (payoff, chance)

# Stands for log(0). From r = 1 up, lotteries then rank by their chance of paying nothing.
_LOG_NOTHING = -1e9
# Cut-offs grow with wealth, so the search covers r = ±sinh(21), about ±7e8.
_REACH = 21.0


def _curvature(r: ArrayLike) -> Floats:
    """1 - r, moved off zero by too little to matter, so that log utility needs no special case."""
    power = 1 - np.asarray(r, float)
    return np.where(power == 0, 1e-100, power)


def log_certainty_equivalent(
    r: ArrayLike, payoffs: ArrayLike, chances: ArrayLike, wealth: float = 0.0
) -> Floats:
    """Ranks lotteries, whose outcomes run along the last axis, as expected utility does."""
    power, payoffs, chances = _curvature(r), np.asarray(payoffs, float), np.asarray(chances, float)
    with np.errstate(divide="ignore"):
        logs = np.log1p(payoffs / wealth) if wealth else np.log(payoffs)
    exponents = np.where(chances > 0, power[..., None] * np.maximum(logs, _LOG_NOTHING), -np.inf)
    top = exponents.max(axis=-1)
    return (top + np.log1p((chances * np.expm1(exponents - top[..., None])).sum(axis=-1))) / power


def best_lottery(lotteries: Sequence[Lottery], r: Floats, wealth: float) -> NDArray[np.int64]:
    """For each r, the position of the lottery with the highest expected utility."""
    best, highest = np.zeros(len(r), np.int64), np.full(len(r), -np.inf)
    for position, lottery in enumerate(lotteries):
        payoffs, chances = np.transpose(lottery)
        worth = log_certainty_equivalent(r, payoffs, chances, wealth)
        best[worth > highest] = position
        highest = np.maximum(worth, highest)
    return best


def curved_discount(
    r: ArrayLike, wealth: float | Floats, sooner: ArrayLike, later: ArrayLike
) -> Floats:
    """The δ at which 1 + δ = (u(w + later) - u(w)) / (u(w + sooner) - u(w))."""
    power, sooner = _curvature(r), np.asarray(sooner, float)
    extra = np.log1p((np.asarray(later, float) - sooner) / (wealth + sooner))
    with np.errstate(over="ignore"):
        return np.expm1(power * extra) / -np.expm1(-power * np.log1p(sooner / wealth))


def log_gain(r: ArrayLike, wealth: Floats, smaller: Floats, larger: Floats) -> Floats:
    """log |u(w + larger) - u(w + smaller)|, up to a term that depends only on r and w."""
    power = _curvature(r)
    start, growth = np.log1p(smaller / wealth), np.log1p((larger - smaller) / (wealth + smaller))
    return power * start + np.maximum(power * growth, 0) + np.log(-np.expm1(-abs(power * growth)))


def find_cutoff(
    is_above: Callable[[Floats], NDArray[np.bool_]],
    low: ArrayLike = -_REACH,
    high: ArrayLike = _REACH,
) -> Floats:
    """The r at which each element of `is_above(r)` turns true. The bracket is in asinh(r)."""
    low, high = np.asarray(low, float), np.asarray(high, float)
    for _ in range(60):
        middle = (low + high) / 2
        above = is_above(np.sinh(middle))
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    # Rounded, so that equal cut-offs are equal and risk neutrality is exactly 0.
    return np.round(np.sinh(low), 10) + 0.0


def as_arrays(lotteries: Sequence[Lottery]) -> tuple[Floats, Floats]:
    """Payoffs and chances, a row for each lottery, padded with outcomes that never happen."""
    width = max(map(len, lotteries))
    padded = np.array([[*each, *[(1.0, 0.0)] * (width - len(each))] for each in lotteries])
    return padded[..., 0], padded[..., 1]


def preferred_ranges(
    first: Sequence[Lottery], second: Sequence[Lottery], wealth: float
) -> tuple[Floats, Floats]:
    """For each pair, the range of r over which the first lottery is the better.

    It is (inf, inf) if there is none, and NaN if the lotteries are alike or swap places twice.
    """
    one, other = as_arrays(first), as_arrays(second)

    def advantage(r: Floats) -> Floats:
        gain = log_certainty_equivalent(r, *one, wealth)
        return gain - log_certainty_equivalent(r, *other, wealth)

    grid = np.linspace(-_REACH, _REACH, 600)
    gains = advantage(np.sinh(grid)[:, None])
    better, worse = gains > 1e-14, gains < -1e-14
    points = grid[:, None]
    first_better, first_worse = (np.where(m, points, np.inf).min(axis=0) for m in (better, worse))
    last_better, last_worse = (np.where(m, points, -np.inf).max(axis=0) for m in (better, worse))
    rises, falls = last_worse < first_better, last_better < first_worse
    crosses = rises != falls
    cutoff = find_cutoff(
        lambda r: (advantage(r) > 0) == rises,
        np.where(crosses, np.minimum(last_worse, last_better), 0),
        np.where(crosses, np.maximum(first_better, first_worse), 0),
    )
    wins, loses = better.any(axis=0), worse.any(axis=0)
    cases = [wins & ~loses, loses & ~wins, crosses & rises, crosses & falls]
    lower = np.select(cases, [-np.inf, np.inf, cutoff, -np.inf], np.nan)
    return lower, np.select(cases, [np.inf, np.inf, np.inf, cutoff], np.nan)
