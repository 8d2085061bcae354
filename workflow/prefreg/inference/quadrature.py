"""Nodes over the cells that each pattern of answers allows."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import roots_legendre

from prefreg.inference.arrays import expand, starts
from prefreg.inference.envelope import Envelope
from prefreg.inference.joint import Joint
from prefreg.inference.support import Cells, cells_of
from prefreg.model.problem import Floats, Ints, Preference

MOST_NODES = 600  # in one cell


@dataclass(frozen=True)
class Rule:
    """Every pattern's nodes, one pattern after another."""

    counts: Ints  # (patterns,)
    # (preferences, nodes), on the population's scale. A further row, if the random effect is
    # integrated out too, holds its standardised value.
    values: Floats
    log_weight: Floats  # (nodes,)
    careless: np.ndarray  # (preferences, nodes): whether a node is there for careless people alone
    # If the nodes are sampled, the lower and upper ends of their cells, in place of `values`.
    cells: Floats | None = None

    @cached_property
    def first(self) -> Ints:
        """Each pattern's first node."""
        return starts(self.counts)


def build_rule(joint: Joint, envelopes: list[Envelope], density: list[Floats]) -> Rule:
    """The product rule, with `density[p][answer]` nodes for each unit of stretched width.

    A further element of `density` adds Gauss-Hermite nodes for the random effect.
    """
    preferences = joint.problem.preferences
    pattern = np.arange(len(joint.pattern_member))
    values, log_weight = np.empty((0, len(pattern))), np.zeros(len(pattern))
    careless = np.empty(values.shape, bool)
    for p, (preference, envelope) in enumerate(zip(preferences, envelopes, strict=True)):
        people = joint.pattern_member[pattern]
        cells = cells_of(joint, p, people, values, envelope.finest)
        nodes = density[p][density_class(preference)[people[cells.parent]]]
        cell, value, log_step = _place(envelope, cells, nodes)
        parent = cells.parent[cell]
        values = np.vstack([values[:, parent], value])
        careless = np.vstack([careless[:, parent], cells.careless[cell]])
        log_step += 0 if preference.jacobian else value
        kept: Ints | slice = slice(None)
        if len(envelope.theta) and _is_smooth(preference):
            height = (log_step + envelope.log_height(value))[:, None]
            for model in (each for each in joint.answer_models if each.p == p):
                table, pair = model.table(envelope.theta, people[parent], values, careless[p])
                height = height + table[pair]
            kept = _not_negligible(height, parent, digits=2 + 0.45 * density[p][0])
        pattern, log_weight = pattern[parent][kept], (log_weight[parent] + log_step)[kept]
        values, careless = values[:, kept], careless[:, kept]
    if len(density) > len(preferences):
        points, weights = normal_rule(int(np.ceil(1.5 * density[-1][0])))
        parent, at = expand(np.full(len(pattern), len(points)))
        pattern, values = pattern[parent], np.vstack([values[:, parent], points[at]])
        log_weight, careless = log_weight[parent] + np.log(weights[at]), careless[:, parent]
    return Rule(np.bincount(pattern), values, log_weight, careless)


def density_class(preference: Preference) -> Ints:
    """For each person, which of the preference's densities applies.

    An interval has its own. Smooth measures share one, and so their nodes and their chances there.
    """
    return preference.measures[0].answer * (not _is_smooth(preference))


def even_density(joint: Joint, nodes: float, with_effect: bool = False) -> list[Floats]:
    """The same density of nodes for every answer."""
    classes = [density_class(p).max() + 1 for p in joint.problem.preferences] + [1] * with_effect
    return [np.full(count, float(nodes)) for count in classes]


def normal_rule(nodes: int) -> tuple[Floats, Floats]:
    """Nodes and weights for an expectation over the standard normal."""
    points, weights = hermegauss(nodes)
    return points, weights / weights.sum()


def _is_smooth(preference: Preference) -> bool:
    return preference.is_noisy or preference.measures[0].rows is not None


def _not_negligible(log_height: Floats, parent: Ints, digits: float) -> Ints:
    """The nodes that come within so many digits of their parent's highest, at some draw."""
    highest = np.maximum.reduceat(log_height, starts(np.bincount(parent)))
    return np.flatnonzero((log_height - highest[parent]).max(axis=1) > -digits * np.log(10))


def _place(envelope: Envelope, cells: Cells, density: Floats) -> tuple[Ints, Floats, Floats]:
    """Nodes that thin out, as sinh(sinh(t)), away from each cell's most probable point.

    They are Gauss-Legendre in t. Over the whole line the integrand vanishes at both ends, and then
    evenly spaced nodes converge faster.
    """
    # A denser rule is a wider one too, so comparing two measures both kinds of error.
    lower, upper = envelope.truncate(cells.lower, cells.upper, digits=2.5 + 0.8 * density)
    even = cells.whole & (lower > cells.lower) & (upper < cells.upper)
    anchor = np.clip(envelope.centre, lower, upper)
    if np.isinf(envelope.fewest_df):
        unit = np.where(cells.whole, 12, 3) * envelope.scale
    else:
        unit = 2 * np.hypot(envelope.scale, anchor - envelope.centre)
    start, end = np.arcsinh(np.arcsinh((np.array([lower, upper]) - anchor) / unit))
    steps = (end - start) * unit / (np.where(even, 3.5, 2.2) * envelope.finest)
    counts = np.ceil(density * np.where(cells.whole, steps, 0.4 + end - start))
    counts = np.clip(counts, 1, MOST_NODES).astype(np.int64)
    within, position = expand(counts)
    points, weights = (2 * position + 1) / counts[within] - 1, 2 / counts[within]
    for count in np.unique(counts[~even]):
        these = (counts[within] == count) & ~even[within]
        points[these], weights[these] = _legendre(count)[:, position[these]]
    half = np.maximum(end - start, 1e-300)[within] / 2
    stretched = start[within] + half * (1 + points)
    value = anchor[within] + unit[within] * np.sinh(np.sinh(stretched))
    spacing = unit[within] * np.cosh(np.sinh(stretched)) * np.cosh(stretched)
    return within, value, np.log(weights * half * spacing)


@cache
def _legendre(count: int) -> Floats:
    return np.array(roots_legendre(count))
