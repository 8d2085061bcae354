"""Outcomes as a latent index plus an error. It shares no code with the model, which it checks."""

from collections.abc import Mapping

import numpy as np
from scipy import stats
from scipy.special import expit, ndtr

from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats

Truth = Mapping[str, float]  # parameters, under the names that a fit reports

_BRACKET_EDGES = np.array([-np.inf, -1.5, -0.5, 0.5, 1.5, np.inf])


def draw_outcome(
    study: Study, truth: Truth, index: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    """The outcome's columns. Ordered categories are numbered from 1."""
    name, keys = study.formula.partition("~")[0].strip(), study.outcome
    if study.family == "probit_approx":
        return {name: 1.0 * (rng.random(len(index)) < _chance_above(study, index))}
    error = (rng.logistic if "logit" in study.family else rng.normal)(size=len(index))
    if study.family not in ("linear", "interval"):
        return {name: _lowest_score(study) + np.searchsorted(_cuts(truth), index + error)}
    latent = index + truth["sigma"] * error
    if keys.lower and keys.upper:
        bracket = np.searchsorted(_BRACKET_EDGES, latent)
        return {keys.lower: _BRACKET_EDGES[bracket - 1], keys.upper: _BRACKET_EDGES[bracket]}
    value = expit(latent) if keys.response == "share" else latent
    return {name: np.clip(value, keys.censor_below, keys.censor_above)}


def expected_outcome(study: Study, truth: Truth, index: Floats) -> Floats:
    """What marginal effects are effects on, for each row."""
    if study.family not in ("linear", "interval"):
        return _lowest_score(study) + sum(_chance_above(study, index - c) for c in _cuts(truth))
    keys = study.outcome
    if keys.response == "identity":
        return index
    errors = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    latent = index[:, None] + truth["sigma"] * errors
    if keys.response == "share":
        return expit(latent).mean(axis=1)
    return np.clip(latent, keys.censor_below, keys.censor_above).mean(axis=1)


def _cuts(truth: Truth) -> list[float]:
    return sorted(value for name, value in truth.items() if name.startswith("cut[")) or [0.0]


def _lowest_score(study: Study) -> Floats:
    return np.array(1.0 * study.family.startswith("ordered"))


def _chance_above(study: Study, distance: Floats) -> Floats:
    if study.family == "probit_approx":
        return expit(0.07056 * distance**3 + 1.5976 * distance)
    return expit(distance) if "logit" in study.family else ndtr(distance)
