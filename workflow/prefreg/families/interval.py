"""A number with a normal error, of which some rows give only bounds."""

from typing import Any

import numpy as np

from prefreg.errors import InputError
from prefreg.families.family import Indexes
from prefreg.families.linear import Linear, bounded
from prefreg.families.links import NORMAL, Array


class Interval(Linear):
    keys = ("lower", "upper", "censor_below", "censor_above", "response")

    @classmethod
    def read(cls, name: str, values: Any, keys: Any) -> dict[str, Any]:
        """`values` is the outcome, or its two columns of bounds if the study names them."""
        censored = (keys.censor_below, keys.censor_above) != (None, None)
        if not (censored or keys.lower or keys.response == "share"):
            raise InputError(
                "Family interval needs, under `outcome`, the columns `lower` and `upper`, or "
                "`censor_below` or `censor_above`."
            )
        if keys.response == "censored" and not censored:
            raise InputError("outcome.response: `censored` needs `censor_below` or `censor_above`.")
        response = keys.response or ("censored" if censored else "identity")
        if keys.lower:
            return {"response": response, "lower": values[:, 0], "upper": values[:, 1]}
        low = -np.inf if keys.censor_below is None else keys.censor_below
        high = np.inf if keys.censor_above is None else keys.censor_above
        lower = np.where(values <= low, -np.inf, np.minimum(values, high))
        upper = np.where(values >= high, np.inf, np.maximum(values, low))
        limits = {} if response == "share" else {"limits": (low, high)}
        return bounded(name, values, lower, upper, response) | limits

    def log_likelihood(self, rows: Indexes, eta: Array) -> Array:
        lower, upper = self.outcome.lower[rows, None], self.outcome.upper[rows, None]
        result, inexact = super().log_likelihood(rows, eta), (lower != upper)[:, 0]
        ends = ((end[inexact] - eta[..., inexact, :]) / self.sigma for end in (lower, upper))
        result[..., inexact, :] = NORMAL.log_between(*ends)
        return result

    def predict(self, eta: Array) -> Array:
        expected = super().predict(eta)
        for sign, limit in self._limits():
            beyond = sign * (eta - limit) / self.sigma
            excess = beyond * NORMAL.cdf(beyond) + NORMAL.density(beyond)
            expected = expected - sign * self.sigma * excess
        return expected

    def slope(self, eta: Array) -> Array:
        inside = super().slope(eta)
        for sign, limit in self._limits():
            inside -= NORMAL.cdf(sign * (eta - limit) / self.sigma)
        return inside

    def _limits(self) -> list[tuple[int, float]]:
        if self.outcome.response != "censored":
            return []
        pairs = zip((-1, 1), self.outcome.limits, strict=True)
        return [(sign, limit) for sign, limit in pairs if np.isfinite(limit)]
