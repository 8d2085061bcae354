"""Everything that shapes a run of the sampler and leaves its posterior alone."""

from dataclasses import dataclass

import numpy as np

from prefreg.inference.arrays import distinct
from prefreg.inference.joint import Joint
from prefreg.inference.levels import Levels
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Plan:
    """Stan's parameters are `raw`: centre + whitening @ raw is unconstrained and near N(0, 1)."""

    rule: Rule | None  # None if the preferences are sampled
    density: list[Floats]
    typical: Floats  # (preferences, people)
    levels: Levels | None
    width: Floats  # finite for the slopes that have a funnel
    centre: Floats
    whitening: Floats
    person_scale: Floats
    force_limit: float = np.inf  # on a funnel's gradient, in its usual sizes

    @property
    def effect_in_nodes(self) -> bool:
        """Whether the rule integrates the random effect out too."""
        return len(self.density) > len(self.typical)


def stan_people(joint: Joint, sampled: bool) -> tuple[Ints, Ints]:
    """The people as Stan gets them, sorted by group, and how many each stands for."""
    problem, ones = joint.problem, np.ones_like(joint.people)
    if sampled:
        return joint.people, ones
    if len(problem.outcome.person) > len(joint.people) or problem.random_effect_prior:
        return np.argsort(joint.group, kind="stable"), ones
    columns: list[np.ndarray] = [joint.group]
    if len(problem.outcome.person):
        x = problem.regression.x
        # Neighbours with the same slopes share their nodes' exponentials.
        columns += [x[:, ~joint.role[0]], x, problem.outcome.lower, problem.outcome.upper]
    people, _, copies = distinct(*columns)
    return people, copies
