"""People in batches that fit the processor's cache, with their nodes' weights at every draw."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefreg.model.joint import Draws, Joint
from prefreg.model.problem import Floats, Ints
from prefreg.model.quadrature import Rule

BATCH_NUMBERS = 120_000


@dataclass(frozen=True)
class Batch:
    """People who have the same number of nodes."""

    joint: Joint
    rule: Rule
    people: Ints
    node: Ints  # (nodes, people), into the rule

    @property
    def values(self) -> Floats:
        """Of shape (preferences, nodes, people)."""
        return self.rule.values[:, self.node]

    def log_choice(self, theta: Floats) -> Floats:
        """Log weights (nodes, people, draws) given the task alone, up to a constant in each draw."""
        joint, layout = self.joint, self.joint.layout
        _, member, number = np.unique(joint.group[self.people], True, True)
        node = self.node[:, member]
        weights = joint.log_population(theta, self.people[member], self.rule.values[:, node])
        weights += self.rule.log_weight[node, None]
        for at in layout.at["mistakes"]:
            log_odds = np.log(theta[:, at] / (1 - theta[:, at]))
            weights += self.rule.mistakes[layout.owner[at], node, None] * log_odds
        return weights[:, number]

    def log_joint(self, draws: Draws) -> Floats:
        """The same, given the outcomes too."""
        effect = draws.effect_of(self.people)
        outcomes = self.joint.log_outcomes(draws.theta, self.people, self.values, effect)
        return self.log_choice(draws.theta) + outcomes

    def draw(self, draws: Draws, rng: np.random.Generator) -> Floats:
        """Each person's preferences (preferences, people, draws), from their posterior weights."""
        chosen = np.zeros((len(self.people), len(draws)), np.int64)
        if len(self.node) > 1:
            weights = self.log_joint(draws)
            weights = np.exp(np.maximum(weights - weights.max(axis=0), -60))
            left = rng.random(chosen.shape) * weights.sum(axis=0)
            for weight in weights[:-1]:
                left -= weight
                chosen += left > 0
        return self.rule.values[:, self.node[0, :, None] + chosen]


def batches(joint: Joint, rule: Rule, draws: int) -> Iterator[Batch]:
    """Everyone once."""
    counts, first = rule.counts[joint.block], rule.first[joint.block]
    order = np.argsort(joint.group, kind="stable")
    for count in np.unique(counts):
        for people in split(joint, order[counts[order] == count], count * draws):
            yield Batch(joint, rule, people, first[people] + np.arange(count)[:, None])


def split(joint: Joint, people: Ints, numbers_per_row: int) -> list[Ints]:
    """These people in runs of about `BATCH_NUMBERS` numbers."""
    numbers = np.cumsum(np.maximum(joint.rows.per_person[people], 1)) * numbers_per_row
    return np.split(people, np.flatnonzero(np.diff(numbers // BATCH_NUMBERS)) + 1)


def preference_draws(
    joint: Joint, rule: Rule | None, draws: Draws, rng: np.random.Generator
) -> Iterator[tuple[Ints, Floats]]:
    """Batches of people with their preferences: as sampled, or drawn now if integrated out."""
    if draws.preference is not None:
        for people in split(joint, joint.people, len(draws)):
            yield people, draws.preference[:, people]
    elif rule is not None:
        for batch in batches(joint, rule, len(draws)):
            yield batch.people, batch.draw(draws, rng)


def log_sum(log_terms: Floats) -> Floats:
    """The log of a sum over the first axis; SciPy's logsumexp is several times slower."""
    largest = log_terms.max(axis=0)
    return largest + np.log(np.exp(np.maximum(log_terms - largest, -60)).sum(axis=0))
