"""A problem arranged for computing, and its densities in NumPy.

Stan samples the parameters. These densities measure the quadrature's error and recover each
person's preferences afterwards. Draws run along the last axis of every result.
"""

from dataclasses import dataclass

import numpy as np

from prefreg.families import Family
from prefreg.inference.arrays import distinct, expand, starts
from prefreg.inference.parameters import Layout
from prefreg.model.problem import Floats, Ints, Problem
from prefreg.model.scales import to_regressor


@dataclass(frozen=True)
class Draws:
    """Parameters of shape (draws, parameters), and what was sampled for each person."""

    theta: Floats
    person_effect: Floats | None = None  # (people, draws)
    preference: Floats | None = None  # (preferences, people, draws), on the population's scale

    def __len__(self) -> int:
        return len(self.theta)

    def take(self, which: Ints) -> "Draws":
        """Some of the draws."""
        personal = [
            x if x is None else x[..., which] for x in (self.person_effect, self.preference)
        ]
        return Draws(self.theta[which], *personal)

    def effect_of(self, people: Ints) -> Floats:
        """These people's random effects, or zeros that broadcast like them."""
        if self.person_effect is None:
            return np.zeros((len(people), 1))
        return self.person_effect[people]


class Rows:
    """The outcome rows that differ in `columns`, each with its number of copies."""

    def __init__(self, problem: Problem, *columns: np.ndarray) -> None:
        person = problem.outcome.person
        if len(person) > len(problem.people):
            self.index, _, self.copies = distinct(person, problem.regression.x, *columns)
        else:
            self.index, self.copies = np.arange(len(person)), np.ones(len(person), np.int64)
        self.per_person = np.bincount(person[self.index], minlength=len(problem.people))
        self._first = starts(self.per_person)

    def of(self, people: Ints) -> tuple[Ints, Ints, Ints]:
        """These people's rows, each row's owner among them, and its copies."""
        owner, position = expand(self.per_person[people])
        at = self._first[people][owner] + position
        return self.index[at], owner, self.copies[at]


class Joint:
    """People with the same answers form a block; with the same mean design too, a group."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.layout = Layout(problem)
        self.people = np.arange(len(problem.people))
        self.rows = Rows(problem, problem.outcome.lower, problem.outcome.upper)
        preferences = problem.preferences
        nothing = np.zeros((len(self.people), 1))
        self.block_member, self.block, _ = distinct(nothing, *(p.answer for p in preferences))
        self.w = np.hstack([nothing[:, :0], *(p.mean.x for p in preferences)])
        self.group = distinct(self.block, self.w)[1]
        # Row 0 marks the plain columns of the design, and row 1 + p those of preference p.
        self.role = np.arange(-1, len(preferences))[:, None] == np.array(problem.multiplies)

    def response(self, theta: Floats) -> Family:
        """The outcome's family at these draws."""
        outcome, at = self.problem.outcome, self.layout.at
        cuts = theta.T[at["cut"]] if outcome.kind.ordered else np.zeros((1, len(theta)))
        return outcome.kind(outcome, cuts, theta.T[at["sigma"]].prod(axis=0))

    def regressors(self, values: Floats) -> list[Floats]:
        """Each preference's regressor, from values of shape (preferences, ...)."""
        return [to_regressor(p, values[at]) for at, p in enumerate(self.problem.preferences)]

    def effect(self, draws: Draws, people: Ints, values: Floats) -> Floats:
        """Random effects: as sampled, or from the row of `values` that follows the preferences."""
        if len(values) > len(self.problem.preferences):
            return values[-1] * draws.theta[:, self.layout.at["effect_sd"][0]]
        return draws.effect_of(people)

    def predictor(self, theta: Floats, x: Floats, regressors: list[Floats]) -> Floats:
        """The linear predictor of the rows `x`, whose regressors have shape (..., rows, draws)."""
        coefficients = theta.T[self.layout.at["coefficient"]]
        eta = x[:, self.role[0]] @ coefficients[self.role[0]]
        for columns, regressor in zip(self.role[1:], regressors, strict=True):
            eta = eta + (x[:, columns] @ coefficients[columns]) * regressor
        return eta

    def population_mean(self, theta: Floats, preference: int, design: Floats) -> Floats:
        """Of shape (people, draws)."""
        return design @ theta.T[self.layout.means_of(preference)]

    def log_population(self, theta: Floats, people: Ints, values: Floats) -> Floats:
        """The log density of values (preferences, nodes, people), up to a constant in each draw."""
        root = np.linalg.inv(self.layout.cholesky(theta))
        deviations = [
            values[p, ..., None] - self.population_mean(theta, p, preference.mean.x[people])
            for p, preference in enumerate(self.problem.preferences)
        ]
        distance = np.zeros((*values.shape[1:], len(theta)))
        for a in range(len(deviations)):
            distance += sum(root[:, a, b] * deviations[b] for b in range(a + 1)) ** 2
        if not len(self.layout.at["df"]):
            return -0.5 * distance
        df = theta[:, self.layout.at["df"][0]]
        return -0.5 * (df + len(deviations)) * np.log1p(distance / df)

    def log_outcomes(self, theta: Floats, people: Ints, values: Floats, effect: Floats) -> Floats:
        """The log likelihood of each person's rows, of shape (nodes, people, draws).

        `values` has shape (preferences, nodes, people), and `effect` broadcasts to the result.
        """
        rows, owner, copies = self.rows.of(people)
        if not len(rows):
            return np.zeros((*values.shape[1:], len(theta)))
        regressors = [h[:, owner, None] for h in self.regressors(values)]
        eta = self.predictor(theta, self.problem.regression.x[rows], regressors)
        if self.problem.random_effect_prior:
            eta = eta + effect[..., owner, :]
        by_row = self.response(theta).log_likelihood(rows, eta if eta.ndim == 3 else eta[None])
        if len(rows) == len(people) == copies.sum():
            return by_row
        first = starts(self.rows.per_person[people])
        return np.add.reduceat(by_row * copies[:, None], first, axis=1)
