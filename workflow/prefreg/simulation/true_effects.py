"""The marginal effects in a simulated sample, by plain differences of its expected outcome."""

import numpy as np

from prefreg.expressions.formula import read_formula
from prefreg.simulation.answers import Columns
from prefreg.simulation.experiment import Experiment, linear_index, population_mean, regressors
from prefreg.simulation.outcomes import Truth, expected_outcome
from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats

_STEP = 1e-3


def true_effects(study: Study, truth: Truth, experiment: Experiment) -> dict[str, float]:
    """The default effects, those by group and the gap, under the names that a fit reports."""
    covariates = experiment.covariates
    columns = {**covariates, **regressors(study, experiment.preferences)}

    def expected(changes: Columns) -> Floats:
        index = linear_index(study, truth, {**columns, **changes}) + experiment.person_effect
        return expected_outcome(study, truth, index)

    effects: dict[str, float] = {}
    for name in (factor.label for factor in read_formula(study.formula)[1].factors):
        value = columns[name]
        if np.isin(value, [0, 1]).all():
            change = expected({name: np.ones_like(value)}) - expected({name: np.zeros_like(value)})
        else:
            change = expected({name: value + _STEP / 2}) - expected({name: value - _STEP / 2})
            change /= _STEP
        effects[f"mfx:{name}"] = change.mean()
        if (by := study.effects_by) and by != name:
            effects |= {f"mfx:{name}|{by}={k}": change[columns[by] == k].mean() for k in (0, 1)}

    if group := study.explain_gap:
        sides = [{group: np.full_like(covariates[group], k)} for k in (0, 1)]
        moved = [regressors(study, _moved(truth, experiment, side)) for side in sides]
        before, after = (expected(m | side) for m, side in zip(moved, sides, strict=True))
        effects[f"gap:{group}"] = (after - before).mean()
        effects[f"gap:{group}|explained"] = (expected(moved[1]) - expected(moved[0])).mean()
    return effects


def _moved(truth: Truth, experiment: Experiment, changes: Columns) -> Columns:
    """Everyone's preferences, shifted as their population's mean is by these covariates."""
    own = experiment.covariates
    return {
        name: values
        + population_mean(name, truth, {**own, **changes})
        - population_mean(name, truth, own)
        for name, values in experiment.preferences.items()
    }
