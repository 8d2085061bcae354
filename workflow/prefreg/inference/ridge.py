"""Coordinates that straighten the ridge of a preference with two noisy measures.

The data fix each measure's mean and variance and their correlation, but not whose noise explains
it. So we sample those five things: see `straighten_jacobian` in stan/functions/constraints.stan.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Ridge:
    at: Ints  # the population's sd, the two noises, and the second measure's loading and shift
    least: Floats  # of the two noises
    centre: float  # a usual value of the preference

    def value(self, free: Floats) -> Floats:
        """The five parameters (draws, 5)."""
        log_first, split, log_second, angle, centred = free.T
        correlation, unshared = np.tanh(angle), np.cosh(angle) ** -2.0
        reliability = correlation**2 + unshared * expit(split)
        first, second = np.exp(log_first), np.exp(log_second)
        loading = second / first * correlation / reliability
        return np.column_stack(
            [
                first * np.sqrt(reliability),
                np.hypot(self.least[0], first * np.sqrt(unshared * expit(-split))),
                np.hypot(self.least[1], second * np.sqrt(unshared * expit(split) / reliability)),
                loading,
                centred - loading * self.centre,
            ]
        )

    def free(self, value: Floats) -> Floats:
        """The inverse of `value`, kept finite where a noise lies on its bound."""
        sd, *noises, loading, shift = value.T
        own = np.maximum(np.square(noises) - self.least[:, None] ** 2, 1e-12 * np.square(noises))
        first, second = sd**2 + own[0], (loading * sd) ** 2 + own[1]
        return np.column_stack(
            [
                np.log(first) / 2,
                np.log(sd**2 * own[1] / (own[0] * second)),
                np.log(second) / 2,
                np.arcsinh(loading * sd**2 / np.sqrt(sd**2 * own[1] + own[0] * second)),
                shift + loading * self.centre,
            ]
        )
