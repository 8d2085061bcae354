"""The marginal effects in a simulated sample, by plain differences of its expected outcome."""

from collections.abc import Callable

import numpy as np

from prefreg.expressions.formula import read_formula
from prefreg.simulation.experiment import Experiment, linear_index, population_mean, regressors
from prefreg.simulation.outcomes import Truth, expected_outcome
from prefreg.simulation.respondents import NATURAL, Columns
from prefreg.study.scale_names import on_scale, with_scales
from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats

_STEP = 1e-3


def true_effects(study: Study, truth: Truth, experiment: Experiment) -> dict[str, float]:
    """Effects on the outcome and on the median preferences, under the names that a fit reports."""
    effects = {} if study.explained else _on_outcome(study, truth, experiment)
    for name in study.preferences:
        effects |= _on_median(name, study, truth, experiment.covariates)
    return effects


def _on_median(name: str, study: Study, truth: Truth, covariates: Columns) -> dict[str, float]:
    def median(changes: Columns) -> Floats:
        mean = population_mean(name, truth, {**covariates, **changes})
        return NATURAL[study.preferences[name].scale](mean)

    prefix = "mfx" if name == study.explained else f"median({name})"
    return {f"{prefix}:{x}": _change(median, x, covariates[x]).mean() for x in covariates}


def _change(predict: Callable[[Columns], Floats], name: str, value: Floats) -> Floats:
    if np.isin(value, [0, 1]).all():
        return predict({name: np.ones_like(value)}) - predict({name: np.zeros_like(value)})
    return (predict({name: value + _STEP / 2}) - predict({name: value - _STEP / 2})) / _STEP


def _on_outcome(study: Study, truth: Truth, experiment: Experiment) -> dict[str, float]:
    """The default effects, those by group and the gap."""
    covariates = experiment.covariates
    columns = {**covariates, **regressors(study, experiment.preferences)}

    def expected(changes: Columns) -> Floats:
        changed = {**columns, **changes}
        groups = sum(each.on(changed, recentred=True) for each in experiment.group_effects)
        return expected_outcome(study, truth, linear_index(study, truth, changed) + groups)

    effects: dict[str, float] = {}
    for name in (factor.label for factor in read_formula(study.formula)[1].factors):
        change = _change(expected, name, columns[name])
        effects[f"mfx:{name}"] = change.mean()
        if (by := study.effects_by) and by != name:
            effects |= {f"mfx:{name}|{by}={k}": change[columns[by] == k].mean() for k in (0, 1)}

    for name, keys in study.preferences.items():
        half = with_scales(truth, study.preferences)[f"sd({on_scale(name, keys.scale)})"] / 2
        own = experiment.preferences
        down, up = (regressors(study, {**own, name: own[name] + x}) for x in (-half, half))
        for label in (label for label in up if f"mfx:{label}" in effects):
            if direction := np.sign((up[label] - down[label]).mean()):
                effects[f"mfx:{label}[sd]"] = direction * (expected(up) - expected(down)).mean()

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
