"""A model's priors, under the names that a study file uses to replace them."""

import math

import pandas as pd

from prefreg.model.problem import Prior, Problem, Regression

_POSITIVE = ", above 0"
_CENTRED = ", at the covariates' means"


def prior_table(problem: Problem) -> pd.DataFrame:
    """A row for each `parameter`, with its `prior` in words."""
    outcome, regression = problem.outcome, problem.regression
    rows = _coefficients(regression, regression.terms)
    if outcome.kind.ordered:
        where = _CENTRED * (regression.centre is not None)
        rows.append(("cut", f"{_density(outcome.cutpoint_prior)}, in order{where}"))
    if not outcome.levels:
        rows.append(("sigma", _density(outcome.sigma_prior) + _POSITIVE))
    if problem.random_effect_prior:
        rows.append(("sd(person)", _density(problem.random_effect_prior) + _POSITIVE))
    for each in problem.preferences:
        names = [f"mean({each.name}):{term}".removesuffix(":Intercept") for term in each.mean.terms]
        rows += _coefficients(each.mean, names)
        rows.append((f"sd({each.name})", _density(each.sd_prior) + _POSITIVE))
        if each.mistake_prior:
            rows.append(
                (f"mistakes({each.name})", f"{_density(each.mistake_prior)}, from 0 to 0.5")
            )
    if problem.df_prior:
        rows.append(("df", _density(problem.df_prior) + _POSITIVE))
    if len(problem.preferences) > 1:
        rows.append(("cor", f"lkj({problem.lkj_shape:g})"))
    return pd.DataFrame(rows, columns=["parameter", "prior"])


def _coefficients(regression: Regression, names: list[str]) -> list[tuple[str, str]]:
    centred = regression.centre is not None and len(names) > 1
    return [
        (name, _density(prior) + _CENTRED * (centred and term == "Intercept"))
        for name, term, prior in zip(names, regression.terms, regression.priors, strict=True)
    ]


def _density(prior: Prior) -> str:
    if math.isinf(prior.scale):
        return "flat"
    arguments = f"{prior.location + 0:.4g}, {prior.scale:.3g}"
    if math.isinf(prior.df):
        return f"normal({arguments})"
    return f"cauchy({arguments})" if prior.df == 1 else f"student_t({prior.df:g}, {arguments})"
