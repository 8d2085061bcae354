"""A model's priors, under the names that a study file uses to replace them."""

import math

import pandas as pd

from prefreg.model.parameters import Parameter, ordered_groupings, parameters_of
from prefreg.model.problem import Prior, Problem


def prior_table(problem: Problem) -> pd.DataFrame:
    """A row for each `parameter`, with its `prior` in words."""
    rows = dict(_row(problem, parameter) for parameter in parameters_of(problem))
    return pd.DataFrame(rows.items(), columns=["parameter", "prior"])


def _row(problem: Problem, parameter: Parameter) -> tuple[str, str]:
    if parameter.piece == "population_partial":
        return "cor", f"lkj({problem.lkj_shape:g})"
    if parameter.piece == "effect_partial":
        grouping = ordered_groupings(problem)[parameter.owner]
        return f"cor({grouping.name})", f"lkj({grouping.lkj_shape:g})"
    text = _density(parameter.prior)
    if math.isfinite(parameter.most):
        text += f", from {parameter.least:.3g} to {parameter.most:.3g}"
    elif math.isfinite(parameter.least):
        text += f", above {parameter.least:.3g}"
    place = "a typical preference" if parameter.piece == "shift" else "the covariates' means"
    where = f", at {place}" * parameter.centred
    if parameter.piece == "cut":
        return "cut", f"{text}, in order{where}"
    return parameter.name, text + where


def _density(prior: Prior) -> str:
    if prior.shapes != (1, 1):
        return "beta({:g}, {:g})".format(*prior.shapes)
    if math.isinf(prior.scale):
        return "flat"
    arguments = f"{prior.location + 0:.4g}, {prior.scale:.3g}"
    if math.isinf(prior.df):
        return f"normal({arguments})"
    return f"cauchy({arguments})" if prior.df == 1 else f"student_t({prior.df:g}, {arguments})"
