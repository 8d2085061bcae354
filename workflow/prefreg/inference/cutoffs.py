"""Where a measure's answers and rows put the preference, on that measure's scale."""

import numpy as np

from prefreg.model.problem import Floats, Ints, Measure, Problem
from prefreg.model.scales import natural_range, population_bounds, to_natural, to_population
from prefreg.tasks import TASKS

_GRID_CELLS = 40  # between a list's first and last cut-off
_GRID_TAIL = np.array([0.2, 0.4, 0.6, 0.85, 1.15, 1.5, 2, 2.7, 3.7, 5, 7])  # in typical gaps


def bounds_at(
    problem: Problem,
    measure: Measure,
    answer: Ints,
    values: Floats,
    open_at: tuple[float, float] = (np.nan, np.nan),
) -> tuple[Floats, Floats]:
    """These answers' intervals, at values (preferences, answers) of the earlier preferences."""
    least, most = natural_range(measure.scale)
    lower = np.where(measure.lower == open_at[0], least, measure.lower)[answer]
    upper = np.where(measure.upper == open_at[1], most, measure.upper)[answer]
    if moving := measure.moving:
        lower = _moved(problem, measure, lower, moving.lower[answer], values)
        upper = _moved(problem, measure, upper, moving.upper[answer], values)
    return population_bounds(measure.scale, lower, upper)


def cutoffs_at(problem: Problem, measure: Measure, values: Floats) -> Floats:
    """A list's cut-offs (points, rows), at values (preferences, points) of the earlier ones."""
    assert measure.rows is not None
    cutoffs = np.tile(measure.rows.cutoffs, (values.shape[1], 1))
    if moving := measure.moving:
        cutoffs = _moved(problem, measure, cutoffs, moving.rows, values[..., None])
    return to_population(measure.scale, cutoffs.clip(*natural_range(measure.scale)))


def noise_grid(cutoffs: Floats) -> tuple[Floats, Floats]:
    """Edges that cut the line finely around a list's cut-offs, and the middle of each cell."""
    finite = np.unique(cutoffs[np.isfinite(cutoffs)])
    gaps = len(finite) - 1
    steps = gaps * max(round(_GRID_CELLS / max(gaps, 4)), 1)
    inner = np.interp(np.linspace(0, gaps, steps + 1), np.arange(gaps + 1), finite)
    tail = _GRID_TAIL * (np.ptp(finite) / min(gaps, 8) if gaps else 0.3)
    edges = np.r_[finite[0] - tail[::-1], inner, finite[-1] + tail]
    closed = np.r_[edges[0] - tail[-1], edges, edges[-1] + tail[-1]]
    return edges, (closed[1:] + closed[:-1]) / 2


def _moved(
    problem: Problem, measure: Measure, fixed: Floats, arguments: Floats, values: Floats
) -> Floats:
    assert measure.moving is not None
    given = [to_natural(problem.preferences[p].scale, values[p]) for p in measure.moving.given]
    with np.errstate(invalid="ignore"):
        moved = TASKS[measure.moving.task].cutoff_at(given, arguments)
    least = 1e-300 if measure.scale == "log" else -1e300
    return np.where(np.isnan(arguments[..., 0]), fixed, np.clip(moved, least, 1e300))
