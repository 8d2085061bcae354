"""A Problem's posterior as a PyMC user would write it for speed. It shares no code with prefreg.

Each person's preferences are sampled inside their intervals. Designs are centred and rotated to
orthogonal columns, cut-points move with the mean predictor, random effects are non-centred, and a
person's identical rows come once with a count. It computes no marginal effects.
"""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[np.float64]
Tensor = Any

_SPIKE_WIDTH = 0.002


def build(problem: Json) -> tuple[pm.Model, list[str]]:
    """The model, and the names of the elements of its variable `reported`."""
    preferences, outcome = problem["preferences"], problem["outcome"]
    measures = [measure for each in preferences for measure in each["measures"]]
    plain = all(not (each["careless"] or each["moving"]) for each in measures)
    plain &= not problem["squares"] and all((p["reliability"] or 1) == 1 for p in preferences)
    intercepts = all(each["is_person"] and each["columns"] == [-1] for each in problem["groupings"])
    if not (len(measures) == len(preferences) <= 2 and plain and intercepts):
        raise ValueError("the peer takes one or two preferences, each with fixed intervals")
    reported: dict[str, Tensor] = {}
    with pm.Model() as model:
        bounds = [_bounds(preference) for preference in preferences]
        values = _population(problem, bounds, reported)

        x = np.array(problem["regression"]["x"])
        rows = np.column_stack([outcome["person"], outcome["lower"], outcome["upper"], x])
        rows, copies = np.unique(rows, axis=0, return_counts=True)
        person, lower, upper, x = rows[:, 0].astype(int), rows[:, 1], rows[:, 2], rows[:, 3:]
        rows_of = person if len(person) > len(problem["people"]) else slice(None)

        multiplies = np.array(problem["multiplies"])
        typical = x.copy()
        for p, (preference, ends) in enumerate(zip(preferences, bounds, strict=True)):
            typical[:, multiplies == p] *= _regressor(preference, _typical(*ends), np)[person, None]
        ordered = outcome["family"].startswith("ordered")
        log_normal = [p["scale"] == "log" and p["regressor"] == "natural" for p in preferences]
        funnels = np.flatnonzero(np.isin(multiplies, np.flatnonzero(log_normal)))
        typical[:, funnels] = 0
        beta = _coefficients("beta", problem["regression"], typical, ordered, funnels)
        reported |= {term: beta[k] for k, term in enumerate(problem["regression"]["terms"])}

        eta = pt.dot(np.asfortranarray(x * (multiplies < 0)), beta)
        for k in np.flatnonzero(multiplies >= 0):
            regressor = _regressor(preferences[multiplies[k]], values[multiplies[k]], pt)
            eta += beta[k] * x[:, k] * regressor[rows_of]
        for prior in (grouping["sd_priors"][0] for grouping in problem["groupings"]):
            spread = reported["sd(person)"] = _positive("effect_sd", prior)
            eta += spread * pm.Normal("effect", shape=len(problem["people"]))[rows_of]

        if ordered:
            cuts = _cutpoints(problem, beta, typical.mean(axis=0))
            reported |= {f"cut[{c}]": cuts[c - 1] for c in range(1, len(outcome["levels"]))}
            total = _ordered(outcome["family"], eta, cuts, lower.astype(int), copies)
        elif outcome["levels"]:
            total = (copies * _log_cdf(outcome["family"], (2 * lower - 1) * eta)).sum()
        else:
            sigma = reported["sigma"] = _positive("sigma", outcome["sigma_prior"])
            total = _normal_rows(eta, sigma, lower, upper, copies)
        pm.Potential("outcome", total)
        pm.Deterministic("reported", pt.stack(list(reported.values())))
    return model, list(reported)


def _log_prior(x: Tensor, priors: list[Json]) -> Tensor:
    location, scale, df = (
        np.array([p[key] for p in priors]) for key in ("location", "scale", "df")
    )
    distance = ((x - location) / scale) ** 2
    heavy, df = np.isfinite(df), np.where(np.isfinite(df), df, 1.0)
    return -0.5 * pt.where(heavy, (df + 1) * pt.log1p(distance / df), distance).sum()


def _positive(name: str, prior: Json) -> Tensor:
    value = pm.HalfFlat(name)
    pm.Potential(f"{name}_prior", _log_prior(value, [prior]))
    return value


def _coefficients(
    name: str, regression: Json, typical: Array, cutpoints: bool = False, funnels: Any = ()
) -> Tensor:
    terms = regression["terms"]
    if cutpoints:  # they absorb the mean, which leaves a constant to its prior
        typical = typical - typical.mean(axis=0)
    precision = typical.T @ typical + np.diag([p["scale"] ** -2 for p in regression["priors"]])
    rotation = np.linalg.inv(np.linalg.cholesky(precision).T)
    free = pm.Flat(name, shape=len(terms))
    beta = pt.dot(rotation, free)
    for k in funnels:  # a log-normal regressor's slope has a spike at zero, which this widens
        beta = beta[k].set(_SPIKE_WIDTH * pt.sinh(free[k]))
        pm.Potential(f"{name}_jacobian{k}", pt.log(pt.cosh(free[k])))
    viewed = beta
    if regression["centre"] and "Intercept" in terms:
        viewed = beta[terms.index("Intercept")].set(pt.dot(np.array(regression["centre"]), beta))
    pm.Potential(f"{name}_prior", _log_prior(viewed, regression["priors"]))
    return beta


def _bounds(preference: Json) -> tuple[Array, Array]:
    """Each person's interval on the population's scale."""
    task = preference["measures"][0]
    ends = np.array([task["lower"], task["upper"]])[:, task["answer"]]
    with np.errstate(divide="ignore"):
        if preference["scale"] != "identity":
            ends = np.log(ends if preference["scale"] == "log" else 1 - ends)
    return ends.min(axis=0), ends.max(axis=0)


def _typical(lower: Array, upper: Array) -> Array:
    """The point of each interval that is nearest to the middle of the sample."""
    ends = np.concatenate([lower, upper])
    return np.clip(np.median(ends[np.isfinite(ends)]), lower, upper)


def _regressor(preference: Json, value: Tensor, library: Any) -> Tensor:
    if preference["regressor"] == "population" or preference["scale"] == "identity":
        return value
    return library.exp(value) if preference["scale"] == "log" else 1 - library.exp(value)


def _inside(name: str, lower: Array, upper: Array, heavy_tails: bool) -> Tensor:
    """A logistic map onto closed intervals. Open ones get a softplus, or exp for heavy tails."""
    closed = np.isfinite(lower) & np.isfinite(upper)
    width = np.where(closed, upper - lower, 0.0)
    edge = np.where(np.isfinite(lower), lower, upper)
    side = np.where(closed, 0.0, np.where(np.isfinite(lower), 1.0, -1.0))
    # Where an interval is closed only by a distant cap, start beside its near end.
    gap = np.maximum(np.median(width[closed]) / np.where(closed, width, np.inf), 1e-9)
    near_lower = _typical(lower, upper) - lower < upper - _typical(lower, upper)
    start = np.where(closed & (gap < 0.1), np.where(near_lower, 1, -1) * np.log(gap), 0.0)

    free = pm.Flat(name, shape=len(lower)) + start
    softplus = pt.softplus(free)
    value, log_jacobian = edge + width * pt.exp(free - softplus), free - 2 * closed * softplus
    if not closed.all():
        value += side * (pt.exp(free) if heavy_tails else softplus)
        log_jacobian -= 0 if heavy_tails else ~closed * softplus
    pm.Potential(f"{name}_jacobian", log_jacobian.sum())
    return value


def _population(
    problem: Json, bounds: list[tuple[Array, Array]], reported: dict[str, Tensor]
) -> list[Tensor]:
    values, scores = [], []
    total = 0
    people, df_prior = len(problem["people"]), problem["df_prior"]
    for p, (preference, ends) in enumerate(zip(problem["preferences"], bounds, strict=True)):
        name, design = preference["name"], np.array(preference["mean"]["x"])
        value = _inside(f"value{p}", *ends, heavy_tails=bool(df_prior))
        gamma = _coefficients(f"mean{p}", preference["mean"], design)
        spread = reported[f"sd({name})"] = _positive(f"sd{p}", preference["sd_prior"])
        for k, term in enumerate(preference["mean"]["terms"]):
            reported[f"mean({name})" + ("" if term == "Intercept" else f":{term}")] = gamma[k]
        constant = preference["mean"]["terms"] == ["Intercept"]
        location = gamma[0] if constant else pt.dot(np.asfortranarray(design), gamma)
        values.append(value)
        scores.append((value - location) / spread)
        total += (0 if preference["jacobian"] else value.sum()) - people * pt.log(spread)

    distance = scores[0] ** 2
    if len(scores) == 2:
        rho = 2 * pm.Beta("correlation", problem["lkj_shape"], problem["lkj_shape"]) - 1
        reported[f"cor({','.join(p['name'] for p in problem['preferences'])})"] = rho
        distance += (scores[1] - rho * scores[0]) ** 2 / (1 - rho**2)
        total -= 0.5 * people * pt.log1p(-(rho**2))
    if df_prior:
        df = reported["df"] = _positive("df", df_prior)
        half = 0.5 * (df + len(scores))
        total += people * (pt.gammaln(half) - pt.gammaln(0.5 * df) - 0.5 * len(scores) * pt.log(df))
        total -= half * pt.log1p(distance / df).sum()
    else:
        total -= 0.5 * distance.sum()
    pm.Potential("population", total)
    return values


def _cutpoints(problem: Json, beta: Tensor, mean_row: Array) -> Tensor:
    count = len(problem["outcome"]["levels"]) - 1
    base = pm.Flat(
        "cuts",
        shape=count,
        transform=pm.distributions.transforms.ordered,
        initval=np.linspace(-2, 2, count),
    )
    cuts = base + pt.dot(mean_row, beta)
    centre = problem["regression"]["centre"]
    viewed = cuts - pt.dot(np.array(centre), beta) if centre else cuts
    pm.Potential("cuts_prior", _log_prior(viewed, [problem["outcome"]["cutpoint_prior"]]))
    return cuts


def _log_cdf(family: str, x: Tensor) -> Tensor:
    if family == "probit_approx":
        x = 0.07056 * x**3 + 1.5976 * x
    return pm.logcdf(pm.Normal.dist(), x) if family == "probit" else -pt.softplus(-x)


def _log_normal_between(lower: Tensor, upper: Tensor) -> Tensor:
    # Mirrored into the upper tail, where a difference of erfc keeps its digits.
    mirror = pt.where(lower + upper > 0, 1.0, -1.0) / np.sqrt(2)
    return pt.log(pt.abs(pt.erfc(mirror * lower) - pt.erfc(mirror * upper)))


def _ordered(family: str, eta: Tensor, cuts: Tensor, category: NDArray, copies: NDArray) -> Tensor:
    edges = pt.concatenate([[-1e6], cuts, [1e6]])
    lower, upper = edges[category] - eta, edges[category + 1] - eta
    if family == "ordered_probit":
        return (copies * _log_normal_between(lower, upper)).sum()
    gaps = np.bincount(category, copies)[1:-1] * pt.log1mexp(cuts[:-1] - cuts[1:])
    return gaps.sum() - (copies * (pt.softplus(lower) + pt.softplus(-upper))).sum()


def _normal_rows(eta: Tensor, sigma: Tensor, lower: Array, upper: Array, copies: NDArray) -> Tensor:
    total, exact = 0, lower == upper
    if exact.any():
        at = slice(None) if exact.all() else np.flatnonzero(exact)
        total -= 0.5 * (copies[at] * ((lower[at] - eta[at]) / sigma) ** 2).sum()
        total -= copies[at].sum() * pt.log(sigma)
    if not exact.all():
        at = np.flatnonzero(~exact)
        low, high = ((np.clip(end[at], -1e6, 1e6) - eta[at]) / sigma for end in (lower, upper))
        total += (copies[at] * _log_normal_between(low, high)).sum()
    return total
