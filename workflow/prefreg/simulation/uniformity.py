"""Whether ranks are uniform, judged by their empirical CDF at every rank at once.

The statistic is the smallest binomial tail probability along the ECDF. Its distribution is
computed exactly, so the test and the band always agree.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from prefreg.tasks.utility import Floats

Counts = NDArray[np.int64]


def cumulative_counts(ranks: Counts, draws: int) -> Counts:
    """How many of the ranks, which run from 0 to `draws`, are at most 0, 1, ..., `draws` - 1."""
    return np.cumsum(np.bincount(ranks, minlength=draws + 1))[:-1]


def expected_shares(draws: int) -> Floats:
    return np.arange(1, draws + 1) / (draws + 1)


class Uniformity:
    """The null distribution for this many ranks, each among `draws` draws."""

    def __init__(self, count: int, draws: int) -> None:
        self.count, self.draws = count, draws
        possible = np.arange(count + 1)
        null = stats.binom(count, expected_shares(draws)[:, None])
        self._tails = np.minimum(null.cdf(possible), null.sf(possible - 1))

    def p_value(self, ranks: Counts) -> float:
        """The chance that uniform ranks stray as far, anywhere."""
        tails = self._tails[np.arange(self.draws), cumulative_counts(ranks, self.draws)]
        return self._chance_of_leaving(self._tails > tails.min() * (1 + 1e-9))

    def band(self, alpha: float) -> tuple[Counts, Counts]:
        """Bounds on the cumulative counts, which uniform ranks leave with chance up to `alpha`."""
        low, high = alpha / (2 * self.draws), 0.5
        for _ in range(20):
            middle = np.sqrt(low * high)
            rare = self._chance_of_leaving(self._tails > middle) <= alpha
            low, high = (middle, high) if rare else (low, middle)
        inside = self._tails > low
        return inside.argmax(axis=1), self.count - inside[:, ::-1].argmax(axis=1)

    def _chance_of_leaving(self, inside: NDArray[np.bool_]) -> float:
        # The counts of each rank are independent Poisson numbers, given their total.
        size = self.count + 1
        step = stats.poisson.pmf(np.arange(size), self.count / (self.draws + 1))
        step = np.trim_zeros(step, "b")
        stayed, left = np.eye(1, size)[0], np.zeros(size)
        for allowed in inside:
            stayed, left = np.convolve(stayed, step)[:size], np.convolve(left, step)[:size]
            stayed, left = stayed * allowed, left + stayed * ~allowed
        chance = np.convolve(left, step)[self.count] / stats.poisson.pmf(self.count, self.count)
        return min(float(chance), 1.0)
