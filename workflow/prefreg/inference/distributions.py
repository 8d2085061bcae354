"""Each preference's population beside its first task's answers, for a figure."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from prefreg.inference.arrays import spaced
from prefreg.inference.draws import Draws
from prefreg.inference.predictions import band
from prefreg.model.problem import Floats, Preference
from prefreg.model.scales import population_bounds

_POINTS, _DRAWS, _PEOPLE = 61, 200, 200
_REACH = 2.8  # population SDs
_MOST_EDGES, _EVEN_BINS = 24, 16
_PEOPLE_AN_EDGE = 5  # with fewer, a bound may be somebody's own and not the task's


def population_curves(draws: Draws) -> list[pd.DataFrame]:
    """Densities on the population's scale. A bar of `answers` runs from `value` to `end`."""
    joint, problem = draws.joint, draws.joint.problem
    draws = draws.take(spaced(len(draws), _DRAWS))
    dfs = draws.theta[:, joint.layout.at["df"]]
    found = []
    for p in dict.fromkeys(curve.preference for curve in problem.distributions):
        preference = problem.preferences[p]
        location = draws.location(p, joint.people)
        sd = draws.theta[:, joint.layout.at["population_sd"][p]]
        span = np.quantile(location.mean(axis=1), [0.05, 0.95])
        span += np.array([-_REACH, _REACH]) * np.median(sd)
        intervals = _intervals(preference)
        edges = _edges(intervals, *span)
        grid = np.linspace(edges[0], edges[-1], _POINTS)
        for curve in (each for each in problem.distributions if each.preference == p):
            people = joint.people if curve.rows is None else np.flatnonzero(curve.rows)
            in_order = people[np.argsort(location[people].mean(axis=1))]
            centres = location[in_order[_midway(len(people), _PEOPLE)]]
            density = [_density((x - centres) / sd, dfs).mean(axis=0) / sd for x in grid]
            found.append(band("population", preference.on_scale, curve, grid, np.array(density)))
            if len(bars := _bars(intervals[:, people], edges)):
                about = found[-1].loc[0, ["preference", "by", "group"]]
                found.append(bars.assign(part="answers", **about))
    return found


def _midway(count: int, most: int) -> np.ndarray:
    """The middles of equal runs, which stand for all without favouring the ends."""
    kept = min(count, most)
    return ((np.arange(kept) + 0.5) * count / kept).astype(int)


def _density(z: Floats, dfs: Floats) -> Floats:
    if not dfs.size:
        return np.exp(-0.5 * z**2) / np.sqrt(2 * np.pi)
    df = dfs[:, 0]
    constant = gammaln((df + 1) / 2) - gammaln(df / 2) - 0.5 * np.log(df * np.pi)
    return np.exp(constant - (df + 1) / 2 * np.log1p(z**2 / df))


def _intervals(preference: Preference) -> Floats:
    """Of shape (2, people), and NaN where an answer sets no bounds of its own."""
    measure, (floor, ceiling) = preference.measures[0], preference.limits
    silent = (measure.lower <= floor) & (measure.upper >= ceiling) | bool(measure.moving)
    bounds = population_bounds(preference.scale, measure.lower, measure.upper)
    return np.where(silent, np.nan, bounds)[:, measure.answer]


def _edges(intervals: Floats, low: float, high: float) -> Floats:
    """The task's own cut-offs if it has a short menu, and otherwise even bins."""
    width = high - low
    near = intervals[(intervals > low - width / 4) & (intervals < high + width / 4)]
    cuts, people = np.unique(near, return_counts=True)
    shared = people >= _PEOPLE_AN_EDGE
    cuts = cuts[shared][np.diff(cuts[shared], prepend=-np.inf) > 1e-4 * width]
    if not 1 <= len(cuts) <= _MOST_EDGES or people[shared].sum() < 0.8 * len(near):
        return np.linspace(low, high, _EVEN_BINS + 1)
    return np.r_[min(low, cuts[0] - width / 8), cuts, max(high, cuts[-1] + width / 8)]


def _bars(intervals: Floats, edges: Floats) -> pd.DataFrame:
    """Each person is spread evenly over as much of their interval as the figure shows."""
    lower, upper = intervals[:, ~np.isnan(intervals[0])]
    if not len(lower):
        return pd.DataFrame()
    start = np.where(lower >= edges[-1], edges[-2], np.maximum(lower, edges[0]))
    end = np.where(upper <= edges[0], edges[1], np.minimum(upper, edges[-1]))
    below = np.clip((edges[:, None] - start) / (end - start), 0, 1).mean(axis=1)
    is_open = np.zeros(len(edges) - 1)
    is_open[[0, -1]] = (lower < edges[0]).any(), (upper > edges[-1]).any()
    heights = np.diff(below) / np.diff(edges)
    return pd.DataFrame({"value": edges[:-1], "end": edges[1:], "mean": heights, "open": is_open})
