"""The scale on which a slope on a heavy-tailed preference is sampled."""

from dataclasses import dataclass

import numpy as np

from prefreg.model.problem import Floats


@dataclass(frozen=True)
class Funnel:
    """Linear within `width` of zero and beyond the prior's scale, and logarithmic in between."""

    width: float
    prior_scale: float

    @property
    def end(self) -> float:
        """Where it turns linear again."""
        return float(np.hypot(self.width, min(self.prior_scale, 1e6 * self.width)))

    def value(self, free: Floats) -> Floats:
        """The slope, from its unconstrained number."""
        return self.end * np.arcsinh(self.width / self.end * np.sinh(np.clip(free, -700, 700)))

    def free(self, value: Floats) -> Floats:
        """The inverse of `value`."""
        return np.arcsinh(self.end / self.width * np.sinh(np.clip(value / self.end, -300, 300)))

    def stretch(self, value: Floats) -> Floats:
        """The derivative of `value` there."""
        return np.hypot(
            self.width, np.tanh(value / self.end) * np.sqrt(self.end**2 - self.width**2)
        )


def most_normal_width(draws: Floats, old: Funnel) -> float:
    """The width under which these draws have the highest normal likelihood."""

    def misfit(width: float) -> float:
        funnel = Funnel(width, old.prior_scale)
        return np.log(funnel.free(draws).std() + 1e-300) + np.log(funnel.stretch(draws)).mean()

    # Draws that happen to share a sign favour a width of 0, which puts the other sign out of reach.
    least = float(np.quantile(np.abs(draws), 0.02))
    return min((max(old.width * 2.0**step, least) for step in range(-12, 9)), key=misfit)
