"""Each person's preferences and effects, drawn from their posterior at each draw of the rest."""

from dataclasses import dataclass, replace

import numpy as np

from prefreg.inference.batches import batches, person_effects
from prefreg.inference.draws import Draws
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Individuals:
    draws: Draws
    values: Floats  # (preferences, people, draws), on the population's scale
    effects: Floats  # (effects, draws), of every grouping

    def predictor(
        self, rows: Ints, x: Floats, regressors: list[Floats], constant: float = 1.0
    ) -> Floats:
        """These rows' linear predictor at the design `x`, or with no `constant` its derivative."""
        joint = self.draws.joint
        eta = joint.predictor(self.draws.theta, x, regressors)
        for z, at in joint.group_design(None, rows, x, constant):
            for term in np.flatnonzero(z.any(axis=0)):
                eta = eta + z[:, term, None] * self.effects[at[:, term]]
        return eta

    def recentred(self, people_too: bool = False) -> "Individuals":
        """With effects that average zero over the rows, by default not people's intercepts.

        An average effect is then that of the population of groups, and is as uncertain as its
        coefficient. The sample's own groups would hide how few they are.
        """
        joint, effects = self.draws.joint, self.effects.copy()
        for g, grouping in enumerate(joint.groupings):
            at = joint.effects_of(g, np.arange(grouping.groups))
            share = np.bincount(grouping.group) / len(grouping.group)
            for term, column in enumerate(grouping.columns):
                if people_too or column >= 0 or not grouping.is_person:
                    effects[at[:, term]] -= share @ effects[at[:, term]]
        return replace(self, effects=effects)


def draw_individuals(rule: Rule, draws: Draws, rng: np.random.Generator) -> Individuals:
    joint, g = draws.joint, len(draws.joint.groupings) - 1
    values = np.empty((len(joint.problem.preferences), len(joint.people), len(draws)))
    effects = np.empty((joint.first_effect[-1], len(draws)))
    effects[: joint.shared_effects] = draws.shared
    for batch in batches(rule, draws):
        chosen = np.zeros((len(batch.people), len(draws)), np.int64)
        left = rng.random(chosen.shape, np.float32)
        for weight in batch.posterior()[:-1]:
            left -= weight
            chosen += left > 0
        drawn = np.take_along_axis(batch.values, chosen[None, None], axis=1)
        values[:, batch.people] = drawn[: len(values), 0]
        if joint.person_grouping:
            at = joint.effects_of(g, batch.people)
            standard = rng.standard_normal((*at.shape, len(draws))) if joint.is_linear else None
            effects[at.T] = person_effects(draws, batch.people, drawn, standard)[0][:, 0]
    return Individuals(draws, values, effects)
