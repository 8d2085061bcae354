"""Gauss-Legendre nodes over the cells that each pattern of answers allows."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import roots_legendre

from prefreg.inference.answers import bounds_at, cutoffs_at
from prefreg.inference.arrays import expand, starts
from prefreg.inference.draws import Draws
from prefreg.inference.joint import Joint
from prefreg.model.problem import Floats, Ints, Preference
from prefreg.model.scales import population_bounds

MOST_NODES = 600  # in one cell


@dataclass(frozen=True)
class Envelope:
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
    """Every pattern's nodes, one pattern after another."""

    counts: Ints  # (patterns,)
    # (preferences, nodes), on the population's scale. A further row, if the random effect is
    # integrated out too, holds its standardised value.
    values: Floats
    log_weight: Floats  # (nodes,)
    # If the nodes are sampled, the lower and upper ends of their cells, in place of `values`.
    cells: Floats | None = None

    @cached_property
    def first(self) -> Ints:
        """Each pattern's first node."""
        return starts(self.counts)


def envelopes_from(draws: Draws) -> list[Envelope]:
    """Envelopes that cover these draws."""
    joint, theta = draws.joint, draws.theta
    layout, preferences = joint.layout, joint.problem.preferences
    factor = layout.cholesky(theta)
    # Leaving out a Jacobian moves a normal population by its covariance.
    bias = factor @ factor.transpose(0, 2, 1) @ np.array([not p.jacobian for p in preferences])
    envelopes = []
    for p in range(len(preferences)):
        means = draws.location(p, joint.people)
        sd = theta[:, layout.at["population_sd"][p]]
        envelopes.append(
            Envelope(
                centre=float(np.median(means.mean(axis=0) + bias[:, p])),
                scale=float(np.hypot(np.median(sd), np.median(means.std(axis=0)))),
                lowest_mean=float((means + np.minimum(bias[:, p], 0)).min()),
                highest_mean=float((means + np.maximum(bias[:, p], 0)).max()),
                widest=float(sd.max()),
                fewest_df=float(theta[:, layout.at["df"]].min(initial=np.inf)),
            )
        )
    return envelopes


def build_rule(joint: Joint, envelopes: list[Envelope], density: list[Floats]) -> Rule:
    """The product rule, with `density[p][answer]` nodes for each unit of stretched width.

    A further element of `density` adds Gauss-Hermite nodes for the random effect.
    """
    preferences = joint.problem.preferences
    pattern = np.arange(len(joint.pattern_member))
    values, log_weight = np.empty((0, len(pattern))), np.zeros(len(pattern))
    for preference, envelope, by_answer in zip(preferences, envelopes, density, strict=False):
        answer = preference.measures[0].answer[joint.pattern_member[pattern]]
        parent, lower, upper = _cells(joint, preference, answer, values)
        nodes = by_answer[answer[parent]]
        # A denser rule is a wider one too, so comparing two measures both kinds of error.
        lower, upper = envelope.truncate(lower, upper, digits=2.5 + 0.8 * nodes)
        within, value, log_step = _place(envelope, lower, upper, nodes)
        parent = parent[within]
        pattern, values = pattern[parent], np.vstack([values[:, parent], value])
        log_weight = log_weight[parent] + log_step + (0 if preference.jacobian else value)
    if len(density) > len(preferences):
        points, weights = normal_rule(int(np.ceil(1.5 * density[-1][0])))
        parent, at = expand(np.full(len(pattern), len(points)))
        pattern, values = pattern[parent], np.vstack([values[:, parent], points[at]])
        log_weight = log_weight[parent] + np.log(weights[at])
    return Rule(np.bincount(pattern), values, log_weight)


def even_density(joint: Joint, nodes: float, with_effect: bool = False) -> list[Floats]:
    """The same density of nodes for every answer."""
    answers = [len(p.measures[0].lower) for p in joint.problem.preferences] + [1] * with_effect
    return [np.full(count, float(nodes)) for count in answers]


def normal_rule(nodes: int) -> tuple[Floats, Floats]:
    """Nodes and weights for an expectation over the standard normal."""
    points, weights = hermegauss(nodes)
    return points, weights / weights.sum()


def _cells(
    joint: Joint, preference: Preference, answer: Ints, earlier: Floats
) -> tuple[Ints, Floats, Floats]:
    """The stretches on which these answers' chances are smooth: whose each is, and its ends."""
    measure = preference.measures[0]
    if measure.rows is None:
        return np.arange(len(answer)), *bounds_at(joint.problem, measure, answer, earlier)
    least, most = population_bounds(preference.scale, *np.array(preference.limits))
    cutoffs = cutoffs_at(joint.problem, measure, earlier).clip(least, most)
    cutoffs[measure.rows.choices[answer] == 0] = most
    edges = np.pad(np.sort(cutoffs), ((0, 0), (1, 1)), constant_values=(least, most))
    parent, cell = np.nonzero(edges[:, :-1] < edges[:, 1:])
    return parent, edges[parent, cell], edges[parent, cell + 1]


def _place(
    envelope: Envelope, lower: Floats, upper: Floats, density: Floats
) -> tuple[Ints, Floats, Floats]:
    """Nodes that thin out, as sinh(sinh(t)), away from the interval's most probable point."""
    anchor = np.clip(envelope.centre, lower, upper)
    if np.isinf(envelope.fewest_df):
        unit = np.full_like(anchor, 3 * envelope.scale)
    else:
        unit = 2 * np.hypot(envelope.scale, anchor - envelope.centre)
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
