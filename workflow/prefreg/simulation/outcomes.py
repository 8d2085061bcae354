"""Outcomes as a latent index plus an error. It shares no arithmetic with the model."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import stats
from scipy.special import expit, ndtr

from prefreg.families import FAMILIES
from prefreg.families.links import APPROXIMATE_NORMAL, LOGISTIC, NORMAL, Link
from prefreg.study.schema import Study
from prefreg.tasks.utility import Floats

Truth = Mapping[str, float]  # parameters, under the names that a fit reports

_BRACKET_EDGES = np.array([-np.inf, -1.5, -0.5, 0.5, 1.5, np.inf])
_DISTRIBUTIONS: dict[Link, Callable[[Floats], Floats]] = {
    LOGISTIC: expit,
    NORMAL: ndtr,
    APPROXIMATE_NORMAL: lambda x: expit(0.07056 * x**3 + 1.5976 * x),
}


def draw_outcome(
    study: Study, truth: Truth, index: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    """The outcome's columns. Ordered categories are numbered from 1."""
    name, keys = study.formula.partition("~")[0].strip(), study.outcome
    if FAMILIES[study.family].categorical:
        luck = rng.random(len(index))
        passed = sum(luck < _chance_above(study, index - cut) for cut in _cuts(truth))
        return {name: _lowest_score(study) + passed}
    latent = rng.normal(index, truth["sigma"])
    if keys.lower and keys.upper:
        bracket = np.searchsorted(_BRACKET_EDGES, latent)
        return {keys.lower: _BRACKET_EDGES[bracket - 1], keys.upper: _BRACKET_EDGES[bracket]}
    value = expit(latent) if keys.response == "share" else latent
    return {name: np.clip(value, keys.censor_below, keys.censor_above)}


def expected_outcome(study: Study, truth: Truth, index: Floats) -> Floats:
    """What marginal effects are effects on, for each row."""
    if FAMILIES[study.family].categorical:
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
    return np.array(1.0 * FAMILIES[study.family].ordered)


def _chance_above(study: Study, distance: Floats) -> Floats:
    return _DISTRIBUTIONS[FAMILIES[study.family].link](distance)
