"""Turns standardised numbers into group effects, as stan/functions/groups.stan does."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from prefreg.inference.joint import Joint
from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Centring:
    """A normal approximation to what the data say of each effect, in units of their noise."""

    information: Floats  # (effects, terms): the effect's row of its group's matrix
    score: Floats  # (effects,) with the coefficients and the outer effects at zero
    # (1 + regressors followed, effects, linear parameters): what each of those takes from it
    coupling: Floats
    parents: sparse.csr_array  # (effects, effects): likewise, for outer groupings' effects

    @property
    def followed(self) -> int:
        """On how many regressors a person's effects depend: all, or none."""
        return len(self.coupling) - 1

    def effects(
        self, joint: Joint, g: int, groups: Ints, theta: Floats, outer: Floats, standard: Floats
    ) -> tuple[Floats, Floats]:
        """Some groups' effects (1 + followed, groups, terms, draws), and their log Jacobians.

        `outer` holds the effects of the earlier groupings, and `standard` broadcasts to
        (groups, terms, draws).
        """
        at, layout = joint.effects_of(g, groups), joint.layout
        weight = 1 / noise_of(joint, g, theta) ** 2
        effect = -self.coupling[:, at] @ theta.T[layout.linear]
        effect[0] += self.score[at, None]
        if len(outer):
            effect[0] -= (self.parents[at.ravel(), : len(outer)] @ outer).reshape(effect[0].shape)
        effect *= weight

        terms, prior = at.shape[1], prior_precision(joint, g, theta)
        root = np.zeros((terms, terms, len(groups), len(theta)))
        for a in range(terms):
            for b in range(a + 1):
                rest = weight * self.information[at[:, a], b, None] + prior[:, a, b]
                rest -= (root[a, :b] * root[b, :b]).sum(axis=0)
                root[a, b] = np.sqrt(rest) if a == b else rest / root[b, b]
            for b in range(a):
                effect[:, :, a] -= root[a, b] * effect[:, :, b]
            effect[:, :, a] /= root[a, a]
        effect[0] += standard
        for a in reversed(range(terms)):
            for b in range(a + 1, terms):
                effect[:, :, a] -= root[b, a] * effect[:, :, b]
            effect[:, :, a] /= root[a, a]
        return effect, -np.log(np.diagonal(root)).sum(axis=-1)


def noise_of(joint: Joint, grouping: int, theta: Floats) -> Floats:
    """The sd of what a grouping's effects are seen through: sigma, 1, or a population's."""
    at, preference = joint.layout.at, joint.groupings[grouping].preference
    if preference is None:
        return theta[:, at["sigma"]].prod(axis=1)
    return theta[:, at["population_sd"][preference]]


def prior_precision(joint: Joint, grouping: int, theta: Floats) -> Floats:
    """Of shape (draws, terms, terms)."""
    inverse = np.linalg.inv(joint.layout.cholesky(theta, grouping))
    return inverse.transpose(0, 2, 1) @ inverse
