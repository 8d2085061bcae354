"""What a fit says of each preference's measures: their fineness, reliability and extremes."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from prefreg.checks.assessment import EXTREME_PEOPLE, Estimate, MeasureQuality, Resolution
from prefreg.checks.fineness import Shown, interval_moments, resolved_share, unexplained
from prefreg.inference.cutoffs import bounds_at
from prefreg.inference.posterior import Posterior
from prefreg.model.parameters import parameters_of
from prefreg.model.problem import Floats, Measure, Preference, Problem
from prefreg.model.scales import natural_range, to_population, to_regressor

Mask = NDArray[np.bool_]


def resolution(problem: Problem, p: int, posterior: Posterior) -> Resolution:
    """Of the preference in position `p`. From a failed fit, only the shares of open intervals."""
    preference = problem.preferences[p]
    answered = np.array([_answered(preference, measure) for measure in preference.measures])
    answered[0] |= ~answered.any(axis=0)  # so that people with no answer count, as unresolved
    measures = [
        _quality(problem, p, measure, who, posterior)
        for measure, who in zip(preference.measures, answered, strict=True)
    ]
    people = np.bincount(answered.argmax(axis=0), minlength=len(measures))
    found = Resolution(
        preference=preference.name,
        term=preference.term,
        open_share=np.average([each.open_share for each in measures], weights=people),
        stated_reliability=preference.reliability,
        measures=measures,
    )
    if posterior.people is None:
        return found
    expected = posterior.people.query("preference == @preference.name")["regressor_mean"]
    resolved = [each.resolved_share or 0.0 for each in measures]
    figures = {
        "resolved_share": float(np.average(resolved, weights=people)),
        "agreement": _agreement(preference, posterior),
        "extreme_share": extreme_share(expected.to_numpy(), preference.mean.x),
    }
    return found.model_copy(update=figures)


def extreme_share(regressor: Floats, design: Floats) -> float | None:
    """A slope weighs each person by their squared distance from what their covariates predict."""
    weights = np.sort(unexplained(regressor, design, np.ones_like(regressor)) ** 2)
    few = math.ceil(EXTREME_PEOPLE * len(weights))
    return float(weights[-few:].sum() / weights.sum()) if weights.any() else None


def _limits(preference: Preference, measure: Measure) -> tuple[float, float]:
    is_first = measure is preference.measures[0]
    return preference.limits if is_first else natural_range(measure.scale)


def _answered(preference: Preference, measure: Measure) -> Mask:
    floor, ceiling = _limits(preference, measure)
    says_something = (measure.lower > floor) | (measure.upper < ceiling)
    if measure.rows:
        says_something |= measure.rows.choices.any(axis=1)
    return says_something[measure.answer]


def _is_open(preference: Preference, measure: Measure) -> Mask:
    """A limit only stands in for an open end, unless the scale itself ends there."""
    (floor, ceiling), (low, high) = _limits(preference, measure), natural_range(measure.scale)
    below = (measure.lower <= floor) & (floor > low or np.isinf(floor))
    above = (measure.upper >= ceiling) & (ceiling < high or np.isinf(ceiling))
    return (below | above)[measure.answer]


def _quality(
    problem: Problem, p: int, measure: Measure, who: Mask, posterior: Posterior
) -> MeasureQuality:
    preference, draws = problem.preferences[p], posterior.parameters
    open_share = _is_open(preference, measure)[who].mean()
    found = MeasureQuality(name=measure.name, people=int(who.sum()), open_share=open_share)
    if posterior.people is None:
        return found
    reliability = f"reliability({preference.label_of(measure)})"
    shares = _careless_shares(preference, measure)
    figures = {
        "resolved_share": _resolved(problem, p, measure, who, posterior),
        "reliability": measure.noise and Estimate.of(reliability, draws[reliability]),
        "careless": {kind: Estimate.of(name, draws[name]) for kind, name in shares.items()},
    }
    return found.model_copy(update=figures)


def _careless_shares(preference: Preference, measure: Measure) -> dict[str, str]:
    """Their names, by kind."""
    kinds = measure.careless.kinds if measure.careless else []
    return {kind: f"careless({preference.label_of(measure)}):{kind}" for kind in kinds}


def _resolved(problem: Problem, p: int, measure: Measure, who: Mask, posterior: Posterior) -> float:
    """For the first measure, of the regressor. For another, of what it shows on its own scale."""
    assert posterior.people is not None
    preference = problem.preferences[p]
    typical = {name: float(np.median(draws)) for name, draws in posterior.parameters.items()}
    medians = posterior.people["q50"].to_numpy().reshape(len(problem.preferences), -1)
    values = [to_population(q.scale, x) for q, x in zip(problem.preferences, medians, strict=True)]
    lower, upper = bounds_at(problem, measure, measure.answer[who], np.array(values)[:, who])
    shown = _shown(problem, p, measure, who, typical)
    is_first = measure is preference.measures[0]
    regressor = partial(to_regressor, preference) if is_first else np.positive
    chance, mean, variance = interval_moments(shown, lower, upper, regressor)
    weights = np.ones_like(chance)
    if measure.careless:  # only the intervals of attentive people say anything
        shares = np.array([typical[x] for x in _careless_shares(preference, measure).values()])
        attentive = (1 - shares.sum()) * chance
        weights = attentive / (attentive + measure.careless.chances[measure.answer[who]] @ shares)
    return resolved_share(mean, variance, preference.mean.x[who], weights)


def _shown(
    problem: Problem, p: int, measure: Measure, who: Mask, typical: dict[str, float]
) -> Shown:
    parameters = parameters_of(problem)
    means = [typical[x.name] for x in parameters if (x.piece, x.owner) == ("mean_coefficient", p)]
    sd = [typical[x.name] for x in parameters if x.piece == "population_sd"][p]
    preference = problem.preferences[p]
    label = preference.label_of(measure)
    loading = typical.get(f"loading({label})", 1.0)
    if measure.noise:
        spread = math.hypot(loading * sd, typical[f"noise({label})"])
    else:
        spread = abs(loading) * sd / math.sqrt(preference.reliability or 1)
    mean = typical.get(f"shift({label})", 0.0) + loading * preference.mean.x[who] @ means
    return Shown(mean, spread, typical.get("df", np.inf))


def _agreement(preference: Preference, posterior: Posterior) -> Estimate | None:
    """Two measures reveal this product far better than either's own reliability."""
    if not preference.measures[0].noise:
        return None
    (_, first), *others = (
        (measure.name, posterior.parameters[f"reliability({preference.label_of(measure)})"])
        for measure in preference.measures
        if measure.noise
    )
    correlations = [Estimate.of(name, np.sqrt(first * other)) for name, other in others]
    return max(correlations, key=lambda each: each.median)
