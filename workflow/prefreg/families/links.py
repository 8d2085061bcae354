"""The distributions of a latent outcome's error, in NumPy. Stan has them in links.stan."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
import scipy
from numpy.typing import NDArray

type Array = NDArray[Any]

ROOT_TWO_PI = float(np.sqrt(2 * np.pi))


class Link(ABC):
    """A symmetric distribution."""

    code: ClassVar[int]  # in the Stan program
    unit: ClassVar[float]  # the scale of the default priors

    @abstractmethod
    def cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def log_cdf(self, x: Array) -> Array: ...

    @abstractmethod
    def density(self, x: Array) -> Array: ...

    @abstractmethod
    def quantile(self, chance: Array) -> Array:
        """Roughly: it serves only to start the optimiser."""

    def log_between(self, lower: Array, upper: Array) -> Array:
        # Mirrored into the lower tail, where a difference of probabilities keeps its digits.
        near, far = self.log_cdf(np.minimum(upper, -lower)), self.log_cdf(np.minimum(lower, -upper))
        return near + _log1m_exp(far - near)


class Normal(Link):
    code, unit = 2, 0.6

    def cdf(self, x: Array) -> Array:
        return scipy.special.ndtr(x)

    def log_cdf(self, x: Array) -> Array:
        return scipy.special.log_ndtr(x)

    def density(self, x: Array) -> Array:
        return np.exp(-0.5 * x * x) / ROOT_TWO_PI

    def quantile(self, chance: Array) -> Array:
        return scipy.special.ndtri(chance)


class Logistic(Link):
    """NumPy's vectorised functions are several times faster than SciPy's expit and log_expit."""

    code, unit = 1, 1.0

    def cdf(self, x: Array) -> Array:
        chance = np.tanh(0.5 * x)
        chance += 1
        chance *= 0.5
        return chance

    def log_cdf(self, x: Array) -> Array:
        excess = np.minimum(np.abs(x), 30, dtype=np.float32)
        np.log1p(np.exp(np.negative(excess, out=excess), out=excess), out=excess)
        return np.minimum(x, 0) - excess

    def density(self, x: Array) -> Array:
        chance = self.cdf(x)
        chance -= chance * chance
        return chance

    def quantile(self, chance: Array) -> Array:
        return np.log(chance / (1 - chance))

    def log_between(self, lower: Array, upper: Array) -> Array:
        return self.log_cdf(upper) + self.log_cdf(-lower) + _log1m_exp(lower - upper)


class ApproximateNormal(Normal):
    """Stan's Phi_approx: a logistic function of a cubic."""

    code = 3

    def cdf(self, x: Array) -> Array:
        return LOGISTIC.cdf(self._log_odds(x))

    def log_cdf(self, x: Array) -> Array:
        return LOGISTIC.log_cdf(self._log_odds(x))

    def density(self, x: Array) -> Array:
        return LOGISTIC.density(self._log_odds(x)) * (3 * 0.07056 * x * x + 1.5976)

    def _log_odds(self, x: Array) -> Array:
        return x * (0.07056 * x * x + 1.5976)


NORMAL, LOGISTIC, APPROXIMATE_NORMAL = Normal(), Logistic(), ApproximateNormal()


def _log1m_exp(x: Array) -> Array:
    return np.log(np.maximum(-np.expm1(x), 1e-300))
