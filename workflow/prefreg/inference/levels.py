"""A normal approximation to what each person's rows say about their random effect.

A person's level is their mean linear predictor, less the mean cut-point. Their rows inform the
level plus the random effect, whatever the parameters, so one approximation serves every draw.
"""

from dataclasses import dataclass

import numpy as np

from prefreg.inference.arrays import starts
from prefreg.inference.batches import log_sum, split
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import normal_rule
from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Levels:
    """For each person: their mean row of the design, and the approximation's two parameters."""

    x: Floats
    precision: Floats
    pull: Floats  # the estimate times the precision

    def conditional(
        self, joint: Joint, theta: Floats, people: Ints, values: Floats
    ) -> tuple[Floats, Floats]:
        """The random effect's approximate mean and sd, given values (preferences, ..., people)."""
        at = joint.layout.at
        regressors = [h[..., None] for h in joint.regressors(values)]
        level = joint.predictor(theta, self.x[people], regressors)
        level = level - theta[:, at["cut"]].sum(axis=1) / max(len(at["cut"]), 1)
        precision = self.precision[people, None]
        variance = 1 / (precision + theta[:, at["effect_sd"][0]] ** -2)
        return variance * (self.pull[people, None] - precision * level), np.sqrt(variance)

    def integrate(
        self, joint: Joint, theta: Floats, people: Ints, values: Floats, nodes: int
    ) -> tuple[Floats, Floats]:
        """Random effects (nodes, ..., people, draws) and their log weights in the likelihood."""
        mean, sd = self.conditional(joint, theta, people, values)
        prior_sd = theta[:, joint.layout.at["effect_sd"][0]]
        effects, terms = [], []
        for point, weight in zip(*normal_rule(nodes), strict=True):
            effect = mean + sd * point
            ratio = np.log(weight * sd / prior_sd) + 0.5 * (point**2 - (effect / prior_sd) ** 2)
            effects.append(effect)
            terms.append(ratio + joint.log_outcomes(theta, people, values, effect))
        return np.array(effects).reshape(np.shape(terms)), np.array(terms)


def estimate_levels(joint: Joint, theta: Floats, typical: Floats) -> Levels:
    """Matches each person's posterior mean and variance at one draw and typical preferences."""
    problem = joint.problem
    rows = np.bincount(problem.outcome.person)
    x = np.add.reduceat(problem.regression.x, starts(rows)) / rows[:, None]
    levels = Levels(x, np.zeros(len(x)), np.zeros(len(x)))
    prior_precision = theta[0, joint.layout.at["effect_sd"][0]] ** -2
    # With unit precision and no pull, the conditional mean is minus the level times the variance.
    unit_mean, unit_sd = Levels(x, np.ones(len(x)), np.zeros(len(x))).conditional(
        joint, theta, joint.people, typical
    )
    level = -(unit_mean / unit_sd**2)[:, 0]
    for people in split(joint, joint.people, 1):
        for _ in range(8):
            effects, terms = levels.integrate(joint, theta, people, typical[:, None, people], 12)
            effects, weights = effects[:, 0, :, 0], np.exp(terms - log_sum(terms))[:, 0, :, 0]
            mean = (weights * effects).sum(axis=0)
            # Narrowing gradually keeps the peak between the next round's nodes.
            least = 1 / (9 * (levels.precision[people] + prior_precision))
            variance = np.maximum((weights * (effects - mean) ** 2).sum(axis=0), least)
            precision = np.maximum(1 / variance - prior_precision, 0)
            levels.precision[people] = precision
            levels.pull[people] = mean * (precision + prior_precision) + precision * level[people]
    return levels
