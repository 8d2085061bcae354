"""Draws of the parameters, with what was sampled for each group and each person."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from prefreg.inference.centring import Centring
from prefreg.inference.joint import Joint
from prefreg.model.problem import Floats, Ints


@dataclass(frozen=True)
class Draws:
    joint: Joint
    centring: Centring
    theta: Floats  # (draws, parameters)
    positions: Floats  # (draws, preferences * people) if those are sampled: see sampled_nodes.py
    standard: Floats  # (draws, effects that are sampled); the rest count as zero

    def __len__(self) -> int:
        return len(self.theta)

    def take(self, which: Ints) -> "Draws":
        """Some of the draws."""
        return replace(
            self,
            theta=self.theta[which],
            positions=self.positions[which],
            standard=self.standard[which],
        )

    @cached_property
    def shared(self) -> Floats:
        """The effects (effects, draws) of every grouping but people."""
        found = np.empty((0, len(self)))
        for g, grouping in enumerate(self.joint.shared_groupings):
            groups = np.arange(grouping.groups)
            standard = self.standard_of(g, groups)
            effects = self.centring.effects(self.joint, g, groups, self.theta, found, standard)[0]
            found = np.vstack([found, effects[0].reshape(-1, len(self))])
        return found

    def standard_of(self, grouping: int, groups: Ints) -> Floats:
        """Of shape (groups, terms, draws)."""
        at = self.joint.effects_of(grouping, groups)
        sampled = self.joint.first_effect[grouping] < self.standard.shape[1]
        return self.standard.T[at] if sampled else np.zeros((*at.shape, 1))

    def location(self, preference: int, people: Ints) -> Floats:
        """The mean (people, draws) of these people's population."""
        joint = self.joint
        x = joint.problem.preferences[preference].mean.x[people]
        groups = joint.group_sum(joint.group_design(preference, people, x), self.shared)
        return joint.population_mean(self.theta, preference, x) + groups
