"""Where a measure's answers and rows put the preference, on that measure's scale."""

import numpy as np

from prefreg.model.problem import Floats, Ints, Measure, Problem
from prefreg.model.scales import natural_range, population_bounds, to_natural, to_population
from prefreg.tasks import TASKS


def bounds_at(
    problem: Problem, measure: Measure, answer: Ints, values: Floats
) -> tuple[Floats, Floats]:
    """These answers' intervals, at values (preferences, answers) of the earlier preferences."""
    lower, upper = measure.lower[answer], measure.upper[answer]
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


def mistakes_at(problem: Problem, p: int, answer: Ints, values: Floats) -> Floats:
    """How many rows these answers have wrong, at values (preferences, answers)."""
    measure = problem.preferences[p].measures[0]
    assert measure.rows is not None
    above = np.sign(values[p, :, None] - cutoffs_at(problem, measure, values))
    direction = -1 if measure.scale == "log1m" else 1
    return (direction * above * measure.rows.choices[answer] < 0).sum(axis=1, dtype=float)


def _moved(
    problem: Problem, measure: Measure, fixed: Floats, arguments: Floats, values: Floats
) -> Floats:
    assert measure.moving is not None
    given = [to_natural(problem.preferences[p].scale, values[p]) for p in measure.moving.given]
    with np.errstate(invalid="ignore"):
        moved = TASKS[measure.moving.task].cutoff_at(given, arguments)
    least = 1e-300 if measure.scale == "log" else -1e300
    return np.where(np.isnan(arguments[..., 0]), fixed, np.clip(moved, least, 1e300))
