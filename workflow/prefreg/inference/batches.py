"""People in batches that fit the processor's cache, with their nodes' weights at every draw."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefreg.inference.joint import Draws, Joint
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats, Ints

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
        """Log weights given the task alone, which broadcast to (nodes, people, draws).

        Like the other densities here, they omit what is constant in each draw.
        """
        joint, layout = self.joint, self.joint.layout
        _, member, number = np.unique(joint.group[self.people], True, True)
        node = self.node[:, member]
        weights = joint.log_population(theta, self.people[member], self.rule.values[:, node])
        weights += self.rule.log_weight[node, None]
        for at in layout.at["mistakes"]:
            log_odds = np.log(theta[:, at] / (1 - theta[:, at]))
            weights += self.rule.mistakes[layout.owner[at], node, None] * log_odds
        return weights if len(member) == 1 else weights[:, number]

    def log_joint(self, draws: Draws) -> Floats:
        """The same, given the outcomes too."""
        effect = self.joint.effect(draws, self.people, self.values[..., None])
        outcomes = self.joint.log_outcomes(draws.theta, self.people, self.values, effect)
        return self.log_choice(draws.theta) + outcomes

    def draw(self, draws: Draws, rng: np.random.Generator) -> Floats:
        """Each person's preferences (preferences, people, draws), from their posterior weights."""
        chosen = np.zeros((len(self.people), len(draws)), np.int64)
        if len(self.node) > 1:
            weights = self.log_joint(draws)
            weights -= weights.max(axis=0)
            weights = np.exp(np.maximum(weights, -60, dtype=np.float32))
            left = rng.random(chosen.shape, np.float32) * weights.sum(axis=0)
            for weight in weights[:-1]:
                left -= weight
                chosen += left > 0
        return self.rule.values[:, self.node[0, :, None] + chosen]


def batches(joint: Joint, rule: Rule, draws: int, among: Ints | None = None) -> Iterator[Batch]:
    """Everyone once, or the people `among`, in order of their number of nodes."""
    among = _by_cost(joint, rule) if among is None else among
    counts = rule.counts[joint.block[among]]
    for count in np.unique(counts):
        for people in split(joint, among[counts == count], int(count) * draws):
            first = rule.first[joint.block[people]]
            yield Batch(joint, rule, people, first + np.arange(count)[:, None])


def split(joint: Joint, people: Ints, numbers_per_row: int) -> list[Ints]:
    """These people in runs of about `BATCH_NUMBERS` numbers."""
    numbers = np.cumsum(np.maximum(joint.rows.per_person[people], 1)) * numbers_per_row
    return np.split(people, np.flatnonzero(np.diff(numbers // BATCH_NUMBERS)) + 1)


def preference_draws(
    joint: Joint, rule: Rule | None, draws: Draws, rng: np.random.Generator, uses: int = 1
) -> Iterator[tuple[Ints, Floats]]:
    """Batches of people with their preferences: as sampled, or drawn now if integrated out.

    A batch leaves room for `uses` numbers for each row and draw.
    """
    numbers = len(draws) * max(uses, 3)
    if draws.preference is not None:
        for people in split(joint, joint.people, numbers):
            yield people, draws.preference[:, people]
    elif rule is not None:
        for people in split(joint, _by_cost(joint, rule), numbers):
            found = [batch.draw(draws, rng) for batch in batches(joint, rule, len(draws), people)]
            yield people, np.hstack(found)


def _by_cost(joint: Joint, rule: Rule) -> Ints:
    return np.lexsort((joint.group, rule.counts[joint.block]))


def log_sum(log_terms: Floats) -> Floats:
    """The log of a sum over the first axis; SciPy's logsumexp is several times slower."""
    largest = log_terms.max(axis=0)
    return largest + np.log(np.exp(np.maximum(log_terms - largest, -60)).sum(axis=0))
