"""People in batches that fit the processor's cache, with their nodes' weights at every draw."""

from collections.abc import Iterator

import numpy as np

from prefreg.inference.arrays import starts
from prefreg.inference.centring import prior_precision
from prefreg.inference.draws import Draws
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import Rule
from prefreg.inference.sampled_nodes import place_nodes
from prefreg.model.problem import Floats, Ints

BATCH_NUMBERS = 120_000


class Batch:
    """People who have the same number of nodes.

    Log densities broadcast to (nodes, people, draws), and omit what is constant in each draw.
    """

    def __init__(
        self, rule: Rule, draws: Draws, people: Ints, node: Ints, answers: list[tuple[Floats, Ints]]
    ) -> None:
        """`answers` has each measure's log chances at fixed nodes, and each node's row of them."""
        self.joint, self.rule, self.draws, self._answers = draws.joint, rule, draws, answers
        self.people, self.node = people, node  # (nodes, people), into the rule
        # Of shape (preferences, nodes, people, draws or 1), with any effect in the nodes last.
        self.values, self._log_step = rule.values[:, node, None], rule.log_weight[node, None]
        if rule.cells is not None:
            self.values, self._log_step = place_nodes(draws, people, rule.cells[:, :, node])

    def log_choice(self) -> Floats:
        """The nodes' log weights, given the tasks alone."""
        joint = self.joint
        member = number = np.arange(len(self.people))
        if self.rule.cells is None:
            _, member, number = np.unique(joint.stratum[self.people], True, True)
        people, values = self.people[member], self.values[:, :, member]
        weights = self._log_population(people, values) + self._log_step[:, member]
        for table, pair in self._answers:
            weights += table[pair[self.node[:, member]]]
        for model in joint.answer_models if self.rule.cells is not None else ():
            answer = np.tile(model.measure.answer[people], len(weights))
            at = values.reshape(len(values), len(answer), -1)
            careless = self.rule.careless[model.p, self.node].ravel()
            weights += model.log_chance(self.draws.theta, answer, at, careless).reshape(
                weights.shape
            )
        return weights if len(member) == 1 else weights[:, number]

    def log_outcomes(self, standard: Floats | None = None) -> Floats:
        """The log likelihood of each person's rows, with the density of their own effects.

        Those effects are the ones sampled, unless other `standard` numbers are given.
        """
        joint, theta = self.joint, self.draws.theta
        rows, owner, copies = joint.rows.of(self.people)
        if not len(rows):
            return np.zeros((1, len(self.people), 1))
        x = joint.problem.regression.x[rows]
        eta = joint.predictor(theta, x, [h[:, owner] for h in joint.regressors(self.values)])
        density: Floats | float = 0.0
        if joint.groupings:
            design = joint.group_design(None, rows, x)
            eta = eta + joint.group_sum(design, self.draws.shared)
        if joint.person_grouping:
            effects, density = person_effects(self.draws, self.people, self.values, standard)
            eta = eta + sum(
                z[:, None] * b[:, owner] for z, b in zip(design[-1][0].T, effects, strict=True)
            )
        by_row = joint.family(theta).log_likelihood(rows, eta if eta.ndim == 3 else eta[None])
        if not len(rows) == len(self.people) == copies.sum():
            first = starts(joint.rows.per_person[self.people])
            by_row = np.add.reduceat(by_row * copies[:, None], first, axis=1)
        return by_row + density if joint.person_grouping else by_row

    def log_joint(self) -> Floats:
        return self.log_choice() + self.log_outcomes()

    def posterior(self) -> Floats:
        """Each node's share of its person's posterior, at each draw."""
        if len(self.node) == 1:
            return np.ones((1, len(self.people), len(self.draws)))
        weights = self.log_joint()
        weights -= weights.max(axis=0)
        weights = np.exp(np.maximum(weights, -60, dtype=np.float32))
        return weights / weights.sum(axis=0)

    def _log_population(self, people: Ints, values: Floats) -> Floats:
        layout, theta = self.joint.layout, self.draws.theta
        inverse = np.linalg.inv(layout.cholesky(theta))
        count = inverse.shape[1]
        deviations = [values[p] - self.draws.location(p, people) for p in range(count)]
        distance = np.zeros((*values.shape[1:3], len(theta)))
        for a in range(count):
            distance += sum(inverse[:, a, b] * deviations[b] for b in range(a + 1)) ** 2
        if not len(layout.at["df"]):
            return -0.5 * distance
        df = theta[:, layout.at["df"][0]]
        return -0.5 * (df + count) * np.log1p(distance / df)


def person_effects(
    draws: Draws, people: Ints, values: Floats, standard: Floats | None = None
) -> tuple[Floats, Floats | float]:
    """Own effects (terms, nodes or 1, people, draws) at these nodes, and their log density.

    That is the density of the standardised numbers, less the log of (2 pi)^(terms / 2).
    """
    joint, theta, g = draws.joint, draws.theta, len(draws.joint.groupings) - 1
    if len(values) > len(joint.problem.preferences):
        return values[-1:] * theta[:, joint.layout.of("effect_sd", g)[0]], 0.0
    if standard is None:
        standard = draws.standard_of(g, people)
    parts, log_jacobian = draws.centring.effects(joint, g, people, theta, draws.shared, standard)
    effects, *slopes = parts.transpose(0, 2, 1, 3)[:, :, None]
    for slope, regressor in zip(slopes, joint.regressors(values), strict=False):
        effects = effects + slope * regressor
    precision, terms = prior_precision(joint, g, theta), range(len(effects))
    distance = sum(precision[:, a, b] * effects[a] * effects[b] for a in terms for b in terms)
    return effects, log_jacobian + 0.5 * (np.linalg.slogdet(precision)[1] - distance)


def batches(rule: Rule, draws: Draws) -> Iterator[Batch]:
    """Everyone once."""
    joint, member = draws.joint, draws.joint.pattern_member.repeat(rule.counts)
    answers = [
        model.table(draws.theta, member, rule.values, rule.careless[model.p])
        for model in (joint.answer_models if rule.cells is None else ())
    ]
    order = np.argsort(joint.stratum, kind="stable")
    counts = rule.counts[joint.pattern[order]]
    for count in np.unique(counts):
        for people in split(joint, order[counts == count], int(count) * len(draws)):
            first = rule.first[joint.pattern[people]]
            yield Batch(rule, draws, people, first + np.arange(count)[:, None], answers)


def split(joint: Joint, people: Ints, numbers_per_row: int) -> list[Ints]:
    """These people in runs of about `BATCH_NUMBERS` numbers."""
    numbers = np.cumsum(np.maximum(joint.rows.per_person[people], 1)) * numbers_per_row
    return np.split(people, np.flatnonzero(np.diff(numbers // BATCH_NUMBERS)) + 1)


def log_sum(log_terms: Floats) -> Floats:
    """The log of a sum over the first axis; SciPy's logsumexp is several times slower."""
    largest = log_terms.max(axis=0)
    return largest + np.log(np.exp(np.maximum(log_terms - largest, -60)).sum(axis=0))
