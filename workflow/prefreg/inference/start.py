"""Rough values from the data alone, for the optimiser to start from."""

import numpy as np

from prefreg.inference.joint import Joint
from prefreg.inference.layout import Constraint
from prefreg.model.parameters import all_measures
from prefreg.model.problem import Floats, Prior
from prefreg.model.scales import population_bounds


def typical_values(joint: Joint) -> Floats:
    """A point in each person's interval (preferences, people), near the crowd if it is wide."""
    typical = np.empty((len(joint.problem.preferences), len(joint.people)))
    for p, preference in enumerate(joint.problem.preferences):
        measure = preference.measures[0]
        ends = population_bounds(measure.scale, measure.lower, measure.upper)
        lower, upper = (end[measure.answer] for end in ends)
        if not np.ptp(measure.answer):  # then only the prior says where in the interval
            stated = dict(zip(preference.mean.terms, preference.mean.priors, strict=True))
            typical[p] = np.clip(stated.get("Intercept", Prior()).location, lower, upper)
            continue
        centre, spread = _centre_and_spread(np.r_[lower, upper], preference.sd_prior)
        nearest = np.clip(centre, lower, upper)
        low, high = np.maximum(lower, nearest - spread), np.minimum(upper, nearest + spread)
        typical[p] = (low + high) / 2
    return typical


def rough_estimate(joint: Joint, typical: Floats) -> tuple[Floats, Floats]:
    """Parameters (1, parameters), and a guess at their precision matrix when unconstrained."""
    problem, layout, at = joint.problem, joint.layout, joint.layout.at
    outcome = joint.outcome
    theta = np.array([each.start or 0.0 for each in layout.parameters])
    theta[at["df"]] = 3

    free = layout.constraint == Constraint.FREE
    view = (layout.prior_view * free / layout.prior_scale[:, None])[free]
    precision = view.T @ view + np.diag(~free * len(joint.people) / 2)

    for p, preference in enumerate(problem.preferences):
        design, means = preference.mean.x, layout.of("mean_coefficient", p)
        centre, spread = _centre_and_spread(typical[p], preference.sd_prior)
        theta[means] = centre * (np.array(preference.mean.terms) == "Intercept")
        reliability = (preference.reliability or 0.6) if preference.is_noisy else 1
        theta[at["population_sd"][p]] = spread * np.sqrt(reliability)
        points = np.c_[np.ones(len(typical[p])), typical[p]]
        for m in (m for m, (owner, _) in enumerate(all_measures(problem)) if owner == p):
            if len(own := np.r_[layout.of("shift", m), layout.of("loading", m)]):
                precision[np.ix_(own, own)] += points.T @ points / (theta[own[1]] * spread) ** 2
        precision[np.ix_(means, means)] += design.T @ design / spread**2

    for ridge in layout.ridges:
        shown = theta[ridge.at[0]] * theta[ridge.at[3]]
        precision[ridge.at], precision[:, ridge.at] = 0, 0
        precision[ridge.at, ridge.at] = len(joint.people) * np.array([1, 0.05, 1, 1, shown**-2])

    noise = 2.0
    if len(outcome.person):
        is_intercept = np.array(problem.regression.terms) == "Intercept"
        if outcome.levels:
            counts = np.bincount(outcome.lower.astype(int), minlength=len(outcome.levels)) + 0.5
            cuts = outcome.kind.link.quantile(np.cumsum(counts)[:-1] / counts.sum())
            theta[at["cut"]] = cuts[: len(at["cut"])]
            theta[at["coefficient"]] = is_intercept * (0 if len(at["cut"]) else -cuts[0])
        else:
            bounds = np.r_[outcome.lower, outcome.upper]
            bounds = bounds[np.isfinite(bounds)]
            noise = bounds.std() or 1.0
            theta[at["coefficient"]], theta[at["sigma"]] = is_intercept * bounds.mean(), noise
        regressors = np.vstack([np.ones(len(joint.people)), *joint.regressors(typical)])
        x = problem.regression.x * (regressors.T @ joint.role)[outcome.person]
        x = np.c_[x, -np.ones((len(x), len(at["cut"][:1])))]
        linear = np.r_[at["coefficient"], at["cut"][:1]]
        precision[np.ix_(linear, linear)] += x.T @ x / noise**2
    for g, grouping in enumerate(joint.groupings):
        whose, z = grouping.preference, grouping.design(problem.regression_of(grouping).x)
        unit = noise if whose is None else theta[at["population_sd"][whose]]
        sds = layout.of("effect_sd", g)
        theta[sds] = unit / 2 / np.sqrt((z**2).mean(axis=0))
        for own in (sds, layout.of("effect_partial", g)):
            precision[own, own] = grouping.groups / 2
    return theta[None], precision


def _centre_and_spread(points: Floats, sd_prior: Prior) -> tuple[float, float]:
    points = points[np.isfinite(points)]
    fallback = max(sd_prior.location, sd_prior.scale) if np.isfinite(sd_prior.scale) else 1.0
    if not len(points):
        return 0.0, fallback
    centre = np.median(points)
    # The lower quartile of the distances is not misled by a cap on half the intervals.
    distances = np.abs(points - centre)
    distances = distances[distances > 1e-9 * (1 + abs(centre))]
    if not len(distances):
        return float(centre), fallback
    return float(centre), float(min(3 * np.quantile(distances, 0.25), points.std()))
