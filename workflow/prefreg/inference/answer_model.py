"""The chance of each answer given the preferences, as stan/functions/answers.stan has it."""

from functools import cached_property

import numpy as np
from scipy.special import log_expit, ndtr

from prefreg.inference.arrays import distinct
from prefreg.inference.cutoffs import bounds_at, cutoffs_at, noise_grid
from prefreg.inference.layout import ParameterLayout
from prefreg.model.parameters import all_measures
from prefreg.model.problem import Floats, Ints, Problem

FAR = 1e30  # stands for infinity where autodiff would multiply that by zero
_CERTAIN = 1e4  # the margin of a row in which one option is always better
# Of tasks that nobody did together. They are as good as exact, but fixed nodes can follow them.
_POOLED_RELIABILITY = 0.98


class AnswerModel:
    """One measure, and where its parameters are."""

    def __init__(self, problem: Problem, layout: ParameterLayout, number: int) -> None:
        self.problem, self.layout, self.number = problem, layout, number
        self.p, self.measure = all_measures(problem)[number]
        self.preference = preference = problem.preferences[self.p]
        self.is_noisy = preference.is_noisy
        self.is_exact = not (self.is_noisy or self.measure.rows or self.measure.careless)
        self.stated_noise = 0.0  # in sds of what the measure shows of the preference
        if self.is_noisy and not self.measure.noise:
            reliability = preference.reliability or 1
            if len(preference.measures) > 1:
                reliability = min(reliability, _POOLED_RELIABILITY)
            self.stated_noise = np.sqrt(1 / reliability - 1)

    def loading(self, theta: Floats) -> Floats:
        return theta[:, self.layout.of("loading", self.number)].prod(axis=1)

    def signal(self, theta: Floats) -> Floats:
        """The sd of what the measure shows of the preference, given the covariates."""
        return np.abs(self.loading(theta)) * theta[:, self.layout.at["population_sd"][self.p]]

    def noise(self, theta: Floats) -> Floats:
        own = theta[:, self.layout.of("noise", self.number)].sum(axis=1)
        return own + self.stated_noise * self.signal(theta)

    def error_scale(self, theta: Floats) -> Floats:
        return theta[:, self.layout.of("error_scale", self.number)].sum(axis=1)

    def derived(self, theta: Floats) -> dict[str, Floats]:
        """The reliability, where it is estimated."""
        if not self.measure.noise:
            return {}
        name = f"reliability({self.preference.label_of(self.measure)})"
        return {name: 1 / (1 + (self.noise(theta) / self.signal(theta)) ** 2)}

    @cached_property
    def grid(self) -> tuple[Floats, Floats]:
        """For a noisy list: the edges between its cells, and a value in each."""
        return noise_grid(cutoffs_at(self.problem, self.measure, np.empty((0, 1)))[0])

    def bounds(self, answer: Ints, values: Floats) -> Floats:
        """The intervals (2, answers) of a noisy measure, whose error knows no limits."""
        own = bounds_at(self.problem, self.measure, answer, values, self.preference.limits)
        return np.clip(own, -FAR, FAR)

    def margins(self, values: Floats) -> Floats:
        """How far each point, or each cell of the grid, is above each row's cut-off."""
        shown = self.grid[1] if self.is_noisy else values[self.p]
        cutoffs = cutoffs_at(self.problem, self.measure, values[:, :1] if self.is_noisy else values)
        direction = -1 if self.measure.scale == "log1m" else 1
        return np.clip(direction * (shown[:, None] - cutoffs), -_CERTAIN, _CERTAIN)

    def points(self, values: Floats) -> tuple[Ints, Ints]:
        """A node at each distinct value of what this measure depends on, and each node's point."""
        given = self.measure.moving.given if self.measure.moving else []
        return distinct(*values[[*given, self.p]])[:2]

    def pairs(self, member: Ints, point: Ints, careless: np.ndarray) -> tuple[Ints, Ints]:
        """A node for each answer at each point, and each node's pair."""
        matters = self.is_noisy or self.measure.rows is not None
        return distinct(self.measure.answer[member], point * matters, careless)[:2]

    def table(
        self, theta: Floats, member: Ints, values: Floats, careless: np.ndarray
    ) -> tuple[Floats, Ints]:
        """Log chances (pairs, draws) at fixed nodes of these people, and each node's pair."""
        node, pair = self.pairs(member, self.points(values)[1], careless)
        answer = self.measure.answer[member[node]]
        return self.log_chance(theta, answer, values[:, node, None], careless[node]), pair

    def log_chance(
        self, theta: Floats, answer: Ints, values: Floats, careless: np.ndarray
    ) -> Floats:
        """Of shape (answers, draws), at values (preferences, answers, draws or 1).

        An exact interval's node is either one for the `careless`, or one inside the interval.
        """
        if self.measure.rows:
            chance = self._of_list(theta, answer, values)
        elif self.is_noisy:
            ends = self.bounds(answer, values[..., 0])[..., None] - self._shown(theta, values)
            lower, upper = ends / self.noise(theta)
            chance = ndtr(np.minimum(upper, -lower)) - ndtr(np.minimum(lower, -upper))
        else:
            chance = 1.0 - careless[:, None]
        if self.measure.careless:
            shares = theta.T[self.layout.of("careless", self.number)]
            chance = (1 - shares.sum(axis=0)) * chance + self.if_careless(answer, careless) @ shares
        return np.log(chance + 1e-300)

    def if_careless(self, answer: Ints, careless: np.ndarray) -> Floats:
        """Each kind's chance of these answers, at the nodes that stand for careless people."""
        if self.measure.careless is None:
            return np.empty((len(answer), 0))
        everywhere = self.is_noisy or self.measure.rows is not None
        return self.measure.careless.chances[answer] * (careless | everywhere)[:, None]

    def _shown(self, theta: Floats, values: Floats) -> Floats:
        shift = theta[:, self.layout.of("shift", self.number)].sum(axis=1)
        return shift + self.loading(theta) * values[self.p]

    def _of_list(self, theta: Floats, answer: Ints, values: Floats) -> Floats:
        node = point = np.arange(len(answer))
        if values.shape[2] == 1:
            node, point = self.points(values[..., 0])
        margins = self.margins(values[:, node, 0])
        if not self.is_noisy:
            return self._products(theta, margins, answer, point)
        given, answer = np.unique(answer, return_inverse=True)
        each, cell = np.indices((len(given), len(margins))).reshape(2, -1)
        by_cell = self._products(theta, margins, given[each], cell).T
        distances = self.grid[0][:, None, None] - self._shown(theta, values[:, node])
        mass = np.diff(ndtr(distances / self.noise(theta)), axis=0, prepend=0, append=1)
        table = by_cell.reshape(len(theta), len(given), -1) @ mass.transpose(2, 0, 1)
        return table[:, answer, point].T

    def list_terms(self, margins: Floats, answer: Ints, point: Ints) -> tuple[Floats, Ints, Floats]:
        """The arguments of Stan's `list_chances` for these answers at these points."""
        assert self.measure.rows is not None
        choices = self.measure.rows.choices
        answered, row_set = np.unique(choices != 0, axis=0, return_inverse=True)
        against = (margins[point] * (choices[answer] < 0)).sum(axis=1)
        return answered.T.astype(float), row_set[answer] * len(margins) + point, against

    def _products(self, theta: Floats, margins: Floats, answer: Ints, point: Ints) -> Floats:
        answered, index, against = self.list_terms(margins, answer, point)
        scale = self.error_scale(theta)
        all_above = np.tensordot(answered, log_expit(margins.T[..., None] / scale), (0, 0))
        return np.exp(all_above.reshape(-1, len(theta))[index] - against[:, None] / scale)


def resolution(models: list[AnswerModel], p: int, theta: Floats) -> Floats:
    """What noisy measures leave of a preference's sd, at each draw. It is 0 if they are exact."""
    ratios = [m.signal(theta) / m.noise(theta) for m in models if m.p == p and m.is_noisy]
    return (1 + np.square(ratios).sum(axis=0)) ** -0.5 if ratios else np.zeros(len(theta))
