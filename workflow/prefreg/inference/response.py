"""What each family says of an outcome, given the linear predictor `eta`.

The last axis of `eta` runs over draws, as do the cut-points' and sigma's.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import log_ndtr, ndtr

from prefreg.model.problem import Floats, Ints, Outcome

LINKS = {"logit": 1, "ordered_logit": 1, "probit_approx": 3}  # otherwise 2, the normal
_ROOT_TWO_PI = float(np.sqrt(2 * np.pi))


def normal_rule(nodes: int) -> tuple[Floats, Floats]:
    """Nodes and weights for an expectation over the standard normal."""
    points, weights = hermegauss(nodes)
    return points, weights / _ROOT_TWO_PI


@dataclass(frozen=True)
class Response:
    """A family at some draws of its own parameters."""

    outcome: Outcome
    cuts: Floats  # (cut-points, draws); a binary outcome has one, at zero
    sigma: Floats  # (draws,)

    @property
    def link(self) -> int:
        """The link's number in the Stan program."""
        return LINKS.get(self.outcome.family, 2)

    def log_likelihood(self, rows: Ints, eta: Floats) -> Floats:
        """Of the given rows, which the last axis but one of `eta` runs over."""
        lower, upper = self.outcome.lower[rows, None], self.outcome.upper[rows, None]
        if len(self.cuts) == 1:
            return self._log_cdf((2 * lower - 1) * (eta - self.cuts))
        if len(self.cuts):
            edges = np.pad(self.cuts, ((1, 1), (0, 0)), constant_values=((-np.inf, np.inf), (0, 0)))
            category = lower[:, 0].astype(int)
            lower, upper = edges[category], edges[category + 1]
            if self.link == 1:
                gap = _log1m_exp(lower - upper)
                return _log_sigmoid(upper - eta) + _log_sigmoid(eta - lower) + gap
            return _log_normal_between(lower - eta, upper - eta)
        exact = (lower == upper)[:, 0]
        high = (upper - eta) / self.sigma
        result = -0.5 * high**2 - np.log(self.sigma * _ROOT_TWO_PI)
        low = (lower[~exact] - eta[..., ~exact, :]) / self.sigma
        result[..., ~exact, :] = _log_normal_between(low, high[..., ~exact, :])
        return result

    @property
    def curves(self) -> int:
        """How many predictions there are: P(y above each cut-point), or the expected outcome."""
        return max(len(self.cuts), 1)

    def predict(self, eta: Floats) -> Floats:
        """The predictions, along a new first axis."""
        if len(self.cuts):
            return self._cdf(self._from_cuts(eta))
        if self.outcome.response == "share":
            return np.asarray(sum(weight * share for weight, share in self._shares(eta)))
        expected = eta
        for sign, limit in self._limits():
            beyond = sign * (eta - limit) / self.sigma
            expected = expected - sign * self.sigma * (beyond * ndtr(beyond) + _density(beyond))
        return expected[None]

    def slope(self, eta: Floats) -> Floats:
        """Their derivatives in `eta`."""
        if len(self.cuts):
            x = self._from_cuts(eta)
            if self.link == 2:
                return _density(x)
            slope = self._cdf(x)
            slope -= slope * slope
            return slope if self.link == 1 else slope * (3 * 0.07056 * x * x + 1.5976)
        if self.outcome.response == "share":
            return np.asarray(sum(weight * s * (1 - s) for weight, s in self._shares(eta)))
        inside = np.ones_like(eta)
        for sign, limit in self._limits():
            inside -= ndtr(sign * (eta - limit) / self.sigma)
        return inside[None]

    def simulate(self, eta: Floats, rng: np.random.Generator) -> Floats:
        """New outcomes: categories from 0, or values before any censoring."""
        if not len(self.cuts):
            return eta + self.sigma * rng.standard_normal(eta.shape)
        return (rng.random(eta.shape) < self.predict(eta)).sum(axis=0, dtype=float)

    def _from_cuts(self, eta: Floats) -> Floats:
        # Single precision halves the time, and an average of probabilities needs no more.
        beyond_first = np.clip(eta - self.cuts[0], -1e9, 1e9).astype(np.float32)
        return beyond_first - (self.cuts - self.cuts[0]).astype(np.float32)[:, None]

    def _limits(self) -> list[tuple[int, float]]:
        if self.outcome.response != "censored":
            return []
        pairs = zip((-1, 1), self.outcome.limits, strict=True)
        return [(sign, limit) for sign, limit in pairs if np.isfinite(limit)]

    def _shares(self, eta: Floats) -> Iterator[tuple[float, Floats]]:
        # Evenly spaced nodes suit a sigmoid, which a large sigma makes steep.
        points = np.linspace(-6, 6, int(np.clip(10 * self.sigma.max(), 15, 201)))
        weights = _density(points)
        for point, weight in zip(points, weights / weights.sum(), strict=True):
            yield float(weight), _sigmoid((eta + self.sigma * point).astype(np.float32))[None]

    def _cdf(self, x: Floats) -> Floats:
        return ndtr(x) if self.link == 2 else _sigmoid(self._log_odds(x))

    def _log_cdf(self, x: Floats) -> Floats:
        return log_ndtr(x) if self.link == 2 else _log_sigmoid(self._log_odds(x))

    def _log_odds(self, x: Floats) -> Floats:
        return x if self.link == 1 else x * (0.07056 * x * x + 1.5976)


def _density(x: Floats) -> Floats:
    return np.exp(-0.5 * x * x) / _ROOT_TWO_PI


# NumPy's vectorised functions are several times faster than SciPy's expit and log_expit.
def _sigmoid(x: Floats) -> Floats:
    chance = np.tanh(0.5 * x)
    chance += 1
    chance *= 0.5
    return chance


def _log_sigmoid(x: Floats) -> Floats:
    excess = np.minimum(np.abs(x), 30, dtype=np.float32)
    np.log1p(np.exp(np.negative(excess, out=excess), out=excess), out=excess)
    return np.minimum(x, 0) - excess


def _log1m_exp(x: Floats) -> Floats:
    return np.log(np.maximum(-np.expm1(x), 1e-300))


def _log_normal_between(lower: Floats, upper: Floats) -> Floats:
    # Mirrored into the lower tail, where a difference of probabilities keeps its digits.
    log_near, log_far = log_ndtr(np.minimum(upper, -lower)), log_ndtr(np.minimum(lower, -upper))
    return log_near + _log1m_exp(log_far - log_near)
