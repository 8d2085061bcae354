"""The expected outcome along a preference, for a figure."""

import numpy as np
import pandas as pd

from prefreg.inference.arrays import spaced
from prefreg.inference.averaging import expected_outcomes
from prefreg.inference.draws import Draws
from prefreg.inference.individuals import draw_individuals
from prefreg.inference.quadrature import Rule
from prefreg.model.estimand import Estimand
from prefreg.model.problem import Curve, Effect, Floats
from prefreg.model.scales import to_natural, to_regressor

_POINTS = 13
_WORK = 1e7  # predictions, if that leaves enough draws for a band
_DRAWS = (200, 800)
_SHOWN = (0.025, 0.975)  # of people, between the ends of a line


def predicted_curves(rule: Rule, draws: Draws, rng: np.random.Generator) -> list[pd.DataFrame]:
    """For each curve, points whose `value` is that of the preference's regressor."""
    joint, problem = draws.joint, draws.joint.problem
    if not problem.predictions:
        return []
    cost = len(joint.rows.index) * len(problem.predictions) * _POINTS
    cost *= joint.family(draws.theta[:1]).curves
    few = draws.take(spaced(len(draws), int(np.clip(_WORK / cost, *_DRAWS))))
    people = draw_individuals(rule, few.take(spaced(len(few), 20)), rng).values
    effects, grids = [], []
    for curve in problem.predictions:
        preference = problem.preferences[curve.preference]
        low, high = np.quantile(to_regressor(preference, people[curve.preference]), _SHOWN)
        grids.append(grid := np.linspace(low, high, _POINTS))
        logged = preference.regressor == "population"
        effects += [
            Effect(
                estimand=Estimand(variable=preference.term, by=curve.by, group=curve.group),
                kind="prediction",
                after=curve.setting.model_copy(update={"values": {curve.preference: value}}),
                rows=curve.rows,
            )
            for value in (to_natural(preference.scale, grid) if logged else grid)
        ]
    by_curve = np.split(expected_outcomes(effects, rule, few, rng), len(grids))
    return [
        band("prediction", problem.preferences[curve.preference].term, curve, grid, values)
        for curve, grid, values in zip(problem.predictions, grids, by_curve, strict=True)
    ]


def band(part: str, preference: str, curve: Curve, grid: Floats, values: Floats) -> pd.DataFrame:
    """The mean and 95% interval of `values` (points, draws)."""
    lower, upper = np.quantile(values, [0.025, 0.975], axis=1)
    about = {"part": part, "preference": preference, "by": curve.by or "", "group": curve.group}
    numbers = {"value": grid, "mean": values.mean(axis=1), "q2.5": lower, "q97.5": upper}
    return pd.DataFrame(about | numbers)
