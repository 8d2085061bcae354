"""The parameter vector: where its pieces are, and their constraints."""

from collections.abc import Iterator
from enum import IntEnum
from typing import get_args

import numpy as np
from scipy.special import expit, logit

from prefreg.inference.funnel import Funnel
from prefreg.inference.ridge import Ridge
from prefreg.model.parameters import (
    Piece,
    all_measures,
    correlated_pairs,
    ordered_groupings,
    parameters_of,
)
from prefreg.model.problem import Floats, Ints, Problem


class Constraint(IntEnum):
    """See stan/functions/constraints.stan."""

    FREE = 1
    ABOVE = 2
    INCREASING = 3
    BETWEEN = 4
    FUNNEL = 5


class ParameterLayout:
    """Reads draws of shape (draws, parameters)."""

    def __init__(self, problem: Problem) -> None:
        self.parameters = parameters = parameters_of(problem)
        self.size = len(parameters)
        pieces = np.array([each.piece for each in parameters])
        self.at: dict[Piece, Ints] = {p: np.flatnonzero(pieces == p) for p in get_args(Piece)}
        self.linear = np.r_[self.at["coefficient"], self.at["cut"], self.at["mean_coefficient"]]
        self.least = np.array([each.least for each in parameters], float)
        self.most = np.array([each.most for each in parameters], float)
        self.constraint = np.select(
            [np.isfinite(self.most), np.isfinite(self.least)],
            [Constraint.BETWEEN, Constraint.ABOVE],
            Constraint.FREE,
        )
        self.constraint[self.at["cut"][1:]] = Constraint.INCREASING
        self.prior_scale = np.array([each.prior.scale for each in parameters])
        self._owner = np.array([each.owner for each in parameters])
        self._blocks = [grouping.blocks for grouping in ordered_groupings(problem)]
        self.prior_view = self._prior_view(problem)
        self.ridges = list(self._ridges(problem))

    def of(self, piece: Piece, owner: int) -> Ints:
        """Where one preference's, grouping's or measure's part of a piece is."""
        return self.at[piece][self._owner[self.at[piece]] == owner]

    def constrain(self, free: Floats, width: Floats) -> Floats:
        """Parameters from unconstrained numbers. A free one with a finite width is a funnel."""
        value, least, most = free.copy(), self.least, self.most
        for i, constraint in enumerate(self.constraints(width)):
            if constraint == Constraint.ABOVE:
                value[:, i] = np.exp(free[:, i]) + least[i]
            elif constraint == Constraint.INCREASING:
                value[:, i] = np.exp(free[:, i]) + value[:, i - 1]
            elif constraint == Constraint.BETWEEN:
                value[:, i] = least[i] + (most[i] - least[i]) * expit(free[:, i])
            elif constraint == Constraint.FUNNEL:
                value[:, i] = Funnel(width[i], self.prior_scale[i]).value(free[:, i])
        for ridge in self.ridges:
            value[:, ridge.at] = ridge.value(free[:, ridge.at])
        return value

    def unconstrain(self, value: Floats, width: Floats) -> Floats:
        """The inverse of `constrain`, kept finite where a draw lies on a bound."""
        free, least, most = value.copy(), self.least, self.most
        for i, constraint in enumerate(self.constraints(width)):
            if constraint in (Constraint.ABOVE, Constraint.INCREASING):
                gap = value[:, i] - (
                    least[i] if constraint == Constraint.ABOVE else value[:, i - 1]
                )
                free[:, i] = np.log(np.where(gap > 0, gap, 1e-9))
            elif constraint == Constraint.BETWEEN:
                share = (value[:, i] - least[i]) / (most[i] - least[i])
                free[:, i] = logit(share.clip(1e-12, 1 - 1e-12))
            elif constraint == Constraint.FUNNEL:
                free[:, i] = Funnel(width[i], self.prior_scale[i]).free(value[:, i])
        for ridge in self.ridges:
            free[:, ridge.at] = ridge.free(value[:, ridge.at])
        return free

    def constraints(self, width: Floats) -> Ints:
        """Each parameter's constraint, with the funnels that `width` marks. A ridge has its own."""
        found = np.where(np.isfinite(width), Constraint.FUNNEL, self.constraint)
        for ridge in self.ridges:
            found[ridge.at] = Constraint.FREE
        return found

    def cholesky(self, theta: Floats, grouping: int = -1) -> Floats:
        """The Cholesky factor (draws, n, n) of a grouping's scale matrix, or the population's."""
        sds, partials = self._covariance(grouping)
        rest, diagonal = theta[:, sds].copy(), range(len(sds))
        factor = np.zeros((len(theta), len(sds), len(sds)))
        for at, (a, b) in partials:
            factor[:, a, b] = rest[:, a] * theta[:, at]
            rest[:, a] *= np.sqrt(np.maximum(1 - theta[:, at] ** 2, 1e-16))
        factor[:, diagonal, diagonal] = rest
        return factor

    def reported(self, theta: Floats) -> Floats:
        """The same draws with correlations in place of partial correlations."""
        shown = theta.copy()
        for grouping in range(-1, len(self._blocks)):
            sds, partials = self._covariance(grouping)
            factor = self.cholesky(theta, grouping) / theta[:, sds, None]
            for at, (a, b) in partials:
                shown[:, at] = (factor[:, a] * factor[:, b]).sum(axis=1)
        return shown

    def _covariance(self, grouping: int) -> tuple[Ints, list[tuple[int, tuple[int, int]]]]:
        """Where its sds are, and its partial correlations with the pair that each one joins."""
        if grouping < 0:
            sds, partials = self.at["population_sd"], self.at["population_partial"]
            blocks = [0] * len(sds)
        else:
            sds, partials = self.of("effect_sd", grouping), self.of("effect_partial", grouping)
            blocks = self._blocks[grouping]
        return sds, list(zip(partials, correlated_pairs(blocks), strict=True))

    def _ridges(self, problem: Problem) -> Iterator[Ridge]:
        measures = all_measures(problem)
        for p, sd in enumerate(self.at["population_sd"]):
            noisy = [m for m, (owner, each) in enumerate(measures) if owner == p and each.noise]
            loadings = [measures[m][1].loading for m in noisy]
            if len(noisy) == 2 and not loadings[0] and loadings[1]:
                noises = np.concatenate([self.of("noise", m) for m in noisy])
                at = np.r_[sd, noises, self.of("loading", noisy[1]), self.of("shift", noisy[1])]
                yield Ridge(at, self.least[noises], loadings[1].centre or 0.0)

    def _prior_view(self, problem: Problem) -> Floats:
        """Row i is the combination of parameters that prior i is about."""
        view = np.eye(self.size)
        regressions = [(problem.regression, self.at["coefficient"])]
        for p, preference in enumerate(problem.preferences):
            regressions.append((preference.mean, self.of("mean_coefficient", p)))
        for regression, at in regressions:
            if regression.centre is not None and "Intercept" in regression.terms:
                view[at[regression.terms.index("Intercept")], at] = regression.centre
        if problem.regression.centre is not None:
            view[np.ix_(self.at["cut"], self.at["coefficient"])] = -problem.regression.centre
        for m, (_, measure) in enumerate(all_measures(problem)):
            if measure.loading and measure.loading.centre is not None:
                view[self.of("shift", m), self.of("loading", m)] = measure.loading.centre
        return view
