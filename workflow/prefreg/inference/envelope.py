"""Where each preference's population may lie, over the people and the plausible draws."""

from dataclasses import dataclass, replace

import numpy as np

from prefreg.inference.answer_model import resolution
from prefreg.inference.arrays import spaced
from prefreg.inference.draws import Draws
from prefreg.model.problem import Floats


@dataclass(frozen=True)
class Envelope:
    centre: float
    scale: float
    lowest_mean: float
    highest_mean: float
    widest: float
    fewest_df: float  # infinite if normal
    finest: float  # the width of the narrowest smooth feature: of the population, or a measure
    theta: Floats  # some of the draws, at which a node must be negligible to be left out

    def widened(self) -> "Envelope":
        """For a first search, whose mode may be far from where it starts."""
        return replace(self, widest=3 * self.widest, finest=0.7 * self.finest, theta=self.theta[:0])

    def truncate(self, lower: Floats, upper: Floats, digits: Floats) -> tuple[Floats, Floats]:
        """Drops the ends of intervals that hold less than 10^-digits of their probability."""
        above = np.maximum(lower - self.highest_mean, 0) / self.widest
        below = np.maximum(self.lowest_mean - upper, 0) / self.widest
        return (
            np.maximum(lower, self.lowest_mean - self.widest * self._reach(below, digits)),
            np.minimum(upper, self.highest_mean + self.widest * self._reach(above, digits)),
        )

    def log_height(self, value: Floats) -> Floats:
        """The log of the envelope itself, which is flat over the means."""
        beyond = value - np.clip(value, self.lowest_mean, self.highest_mean)
        distance, df = (beyond / self.widest) ** 2, self.fewest_df
        return -0.5 * (distance if np.isinf(df) else (df + 1) * np.log1p(distance / df))

    def _reach(self, start: Floats, digits: Floats) -> Floats:
        drop, df = 2 * np.log(10) * digits, self.fewest_df
        if np.isinf(df):
            return np.sqrt(start**2 + drop)
        return np.sqrt((df + start**2) * np.exp(np.minimum(drop / df, 120)) - df)


def envelopes_from(draws: Draws) -> list[Envelope]:
    """One for each preference, covering these draws."""
    joint, theta = draws.joint, draws.theta
    layout, preferences = joint.layout, joint.problem.preferences
    factor = layout.cholesky(theta)
    # Leaving out a Jacobian moves a normal population by its covariance.
    bias = factor @ factor.transpose(0, 2, 1) @ np.array([not p.jacobian for p in preferences])
    envelopes = []
    for p, preference in enumerate(preferences):
        means, sd = draws.location(p, joint.people), theta[:, layout.at["population_sd"][p]]
        width = sd * (resolution(joint.answer_models, p, theta) if preference.is_noisy else 1)
        for model in joint.answer_models:
            if model.p == p and model.measure.rows and not model.is_noisy:
                width = (width**-2 + (1.3 * model.error_scale(theta)) ** -2) ** -0.5
        envelopes.append(
            Envelope(
                centre=float(np.median(means.mean(axis=0) + bias[:, p])),
                scale=float(np.hypot(np.median(sd), np.median(means.std(axis=0)))),
                lowest_mean=float((means + np.minimum(bias[:, p], 0)).min()),
                highest_mean=float((means + np.maximum(bias[:, p], 0)).max()),
                widest=float(sd.max()),
                fewest_df=float(theta[:, layout.at["df"]].min(initial=np.inf)),
                finest=float(np.quantile(width, 0.1)),
                theta=theta[spaced(len(theta), 16)],
            )
        )
    return envelopes
