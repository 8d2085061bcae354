"""A number with a normal error, or a share whose logit has one."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from prefreg.errors import InputError
from prefreg.families.family import Family, Indexes
from prefreg.families.links import LOGISTIC, NORMAL, ROOT_TWO_PI, Array


class Linear(Family):
    link = NORMAL
    keys: ClassVar[tuple[str, ...]] = ("response",)
    effect_on = "the expected value"

    @classmethod
    def read(cls, name: str, values: Any, keys: Any) -> dict[str, Any]:
        if keys.response == "censored":
            raise InputError("outcome.response: `censored` needs `family: interval`.")
        return bounded(name, values, values, values, keys.response or "identity")

    def log_likelihood(self, rows: Indexes, eta: Array) -> Array:
        residual = (self.outcome.upper[rows, None] - eta) / self.sigma
        return -0.5 * residual**2 - np.log(self.sigma * ROOT_TWO_PI)

    def predict(self, eta: Array) -> Array:
        if self.outcome.response == "share":
            return np.asarray(sum(weight * share for weight, share in self._shares(eta)))
        return eta[None]

    def slope(self, eta: Array) -> Array:
        if self.outcome.response == "share":
            return np.asarray(sum(weight * s * (1 - s) for weight, s in self._shares(eta)))
        return np.ones_like(eta)[None]

    def simulate(self, eta: Array, rng: np.random.Generator) -> Array:
        return eta + self.sigma * rng.standard_normal(eta.shape)

    def _shares(self, eta: Array) -> Iterator[tuple[float, Array]]:
        # Evenly spaced nodes suit a sigmoid, which a large sigma makes steep.
        points = np.linspace(-6, 6, int(np.clip(10 * self.sigma.max(), 15, 201)))
        weights = NORMAL.density(points)
        for point, weight in zip(points, weights / weights.sum(), strict=True):
            yield float(weight), LOGISTIC.cdf((eta + self.sigma * point).astype(np.float32))[None]


def bounded(name: str, values: Array, lower: Array, upper: Array, response: str) -> dict[str, Any]:
    """An outcome's bounds on the latent scale, which for a share is its logit."""
    if response == "share":
        if values.min() < 0 or values.max() > 1:
            raise InputError(f"outcome.response: the share {name} must lie from 0 to 1.")
        if upper.min() <= 0 or lower.max() >= 1:
            raise InputError(
                f"The share {name} is 0 or 1 in some rows, where its logit is infinite. "
                "With family interval, add `censor_below: 0.005` and `censor_above: 0.995`, say."
            )
        with np.errstate(divide="ignore"):
            lower, upper = (LOGISTIC.quantile(share.clip(0, 1)) for share in (lower, upper))
    return {"response": response, "lower": lower, "upper": upper}
