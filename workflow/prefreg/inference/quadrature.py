"""Gauss-Legendre nodes over the cells that each block's answers allow."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import roots_legendre

from prefreg.inference.arrays import expand, starts
from prefreg.inference.joint import Joint
from prefreg.model.problem import Floats, Ints, Preference
from prefreg.model.scales import population_bounds, to_natural
from prefreg.tasks.utility import curved_discount

MOST_NODES = 600  # in one cell


@dataclass(frozen=True)
class Guide:
    """Where one preference's population may lie, over the people and the plausible draws."""

    centre: float
    scale: float
    lowest_mean: float
    highest_mean: float
    widest: float
    fewest_df: float  # infinite if normal

    def truncate(self, lower: Floats, upper: Floats, digits: Floats) -> tuple[Floats, Floats]:
        """Drops the ends of intervals that hold less than 10^-digits of their probability."""
        above = np.maximum(lower - self.highest_mean, 0) / self.widest
        below = np.maximum(self.lowest_mean - upper, 0) / self.widest
        return (
            np.maximum(lower, self.lowest_mean - self.widest * self._reach(below, digits)),
            np.minimum(upper, self.highest_mean + self.widest * self._reach(above, digits)),
        )

    def _reach(self, start: Floats, digits: Floats) -> Floats:
        drop, df = 2 * np.log(10) * digits, self.fewest_df
        if np.isinf(df):
            return np.sqrt(start**2 + drop)
        return np.sqrt((df + start**2) * np.exp(np.minimum(drop / df, 120)) - df)


@dataclass(frozen=True)
class Rule:
    """Every block's nodes, one block after another."""

    counts: Ints  # (blocks,)
    # (preferences, nodes), on the population's scale. A further row, if the random effect is
    # integrated out too, holds its standardised value.
    values: Floats
    mistakes: Floats  # (preferences, nodes)
    log_weight: Floats  # (nodes,)

    @cached_property
    def first(self) -> Ints:
        """Each block's first node."""
        return starts(self.counts)


def guides_from(joint: Joint, theta: Floats) -> list[Guide]:
    """Guides that cover these draws."""
    layout, preferences = joint.layout, joint.problem.preferences
    factor = layout.cholesky(theta)
    # Leaving out a Jacobian moves a normal population by its covariance.
    tilt = factor @ factor.transpose(0, 2, 1) @ np.array([not p.jacobian for p in preferences])
    guides = []
    for p, preference in enumerate(preferences):
        means = joint.population_mean(theta, p, preference.mean.x)
        sd = theta[:, layout.at["sd"][p]]
        guides.append(
            Guide(
                centre=float(np.median(means.mean(axis=0) + tilt[:, p])),
                scale=float(np.hypot(np.median(sd), np.median(means.std(axis=0)))),
                lowest_mean=float((means + np.minimum(tilt[:, p], 0)).min()),
                highest_mean=float((means + np.maximum(tilt[:, p], 0)).max()),
                widest=float(sd.max()),
                fewest_df=float(theta[:, layout.at["df"]].min(initial=np.inf)),
            )
        )
    return guides


def build_rule(joint: Joint, guides: list[Guide], density: list[Floats]) -> Rule:
    """The product rule, with `density[p][answer]` nodes for each unit of stretched width.

    A further element of `density` adds Gauss-Hermite nodes for the random effect.
    """
    preferences = joint.problem.preferences
    block = np.arange(len(joint.block_member))
    values = mistakes = np.empty((0, len(block)))
    log_weight = np.zeros(len(block))
    for preference, guide, by_answer in zip(preferences, guides, density, strict=False):
        answer = preference.answer[joint.block_member[block]]
        parent, cell = _cells_of(preference, answer)
        lower, upper = _bounds(preference, cell, preferences, values[:, parent])
        nodes = by_answer[answer[parent]]
        # A denser rule is a wider one too, so comparing two measures both kinds of error.
        lower, upper = guide.truncate(lower, upper, digits=2.5 + 0.8 * nodes)
        within, value, log_step = _place(guide, lower, upper, nodes)
        parent, cell = parent[within], cell[within]
        block = block[parent]
        values = np.vstack([values[:, parent], value])
        mistakes = np.vstack([mistakes[:, parent], preference.mistakes[cell]])
        log_weight = log_weight[parent] + log_step + (0 if preference.jacobian else value)
    if len(density) > len(preferences):
        points, weights = normal_rule(int(np.ceil(1.5 * density[-1][0])))
        parent, at = expand(np.full(len(block), len(points)))
        block, mistakes = block[parent], mistakes[:, parent]
        values = np.vstack([values[:, parent], points[at]])
        log_weight = log_weight[parent] + np.log(weights[at])
    return Rule(np.bincount(block), values, mistakes, log_weight)


def even_density(joint: Joint, nodes: float, with_effect: bool = False) -> list[Floats]:
    """The same density of nodes for every answer."""
    answers = [len(p.answered_rows) for p in joint.problem.preferences] + [1] * with_effect
    return [np.full(count, float(nodes)) for count in answers]


def normal_rule(nodes: int) -> tuple[Floats, Floats]:
    """Nodes and weights for an expectation over the standard normal."""
    points, weights = hermegauss(nodes)
    return points, weights / weights.sum()


def _cells_of(preference: Preference, answer: Ints) -> tuple[Ints, Ints]:
    cells = np.bincount(preference.cell_answer, minlength=len(preference.answered_rows))
    parent, position = expand(cells[answer])
    by_answer = np.argsort(preference.cell_answer, kind="stable")
    return parent, by_answer[starts(cells)[answer[parent]] + position]


def _bounds(
    preference: Preference, cell: Ints, preferences: list[Preference], earlier: Floats
) -> tuple[Floats, Floats]:
    lower, upper = preference.lower[cell], preference.upper[cell]
    if curvature := preference.curvature:
        risk = to_natural(preferences[curvature.risk].scale, earlier[curvature.risk])
        for bound, amounts in ((lower, curvature.lower_amounts), (upper, curvature.upper_amounts)):
            moves = ~np.isnan(amounts[cell, 0])
            sooner, later = amounts[cell[moves]].T
            moved = curved_discount(risk[moves], curvature.wealth, sooner, later)
            bound[moves] = np.clip(moved, 1e-300, 1e300)
    return population_bounds(preference.scale, lower, upper)


def _place(
    guide: Guide, lower: Floats, upper: Floats, density: Floats
) -> tuple[Ints, Floats, Floats]:
    """Nodes that thin out, as sinh(sinh(t)), away from the interval's most probable point."""
    anchor = np.clip(guide.centre, lower, upper)
    if np.isinf(guide.fewest_df):
        unit = np.full_like(anchor, 3 * guide.scale)
    else:
        unit = 2 * np.hypot(guide.scale, anchor - guide.centre)
    start, end = np.arcsinh(np.arcsinh((np.array([lower, upper]) - anchor) / unit))
    counts = np.minimum(np.ceil(density * (0.4 + end - start)), MOST_NODES).astype(np.int64)
    within, position = expand(counts)
    points, weights = np.empty((2, len(within)))
    for count in np.unique(counts):
        these = counts[within] == count
        points[these], weights[these] = _legendre(count)[:, position[these]]
    half = np.maximum(end - start, 1e-300)[within] / 2
    stretched = start[within] + half * (1 + points)
    value = anchor[within] + unit[within] * np.sinh(np.sinh(stretched))
    spacing = unit[within] * np.cosh(np.sinh(stretched)) * np.cosh(stretched)
    return within, value, np.log(weights * half * spacing)


@cache
def _legendre(count: int) -> Floats:
    return np.array(roots_legendre(count))
