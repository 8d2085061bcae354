"""Tunes a run: from the posterior's mode and curvature, or from earlier draws."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from prefreg.inference.arrays import spaced
from prefreg.inference.draws import Draws
from prefreg.inference.engine import Engine, Stretch
from prefreg.inference.envelope import envelopes_from
from prefreg.inference.funnel import Funnel, most_normal_width
from prefreg.inference.individuals import draw_individuals
from prefreg.inference.joint import Joint
from prefreg.inference.methods import Method, sampled_effects
from prefreg.inference.quadrature import build_rule, even_density
from prefreg.inference.refinement import CHECK_DRAWS, refine, starting_density
from prefreg.inference.sampled_nodes import sampled_rule
from prefreg.inference.start import rough_estimate, typical_values
from prefreg.inference.tuning import Tuning
from prefreg.inference.working_model import estimate_centring
from prefreg.model.problem import Floats

_LOGISTIC_SD = 1.7
_FORCE_LIMIT = 15.0


def tune_from_mode(
    joint: Joint,
    method: Method,
    allowed_error: float,
    engine_for: Callable[[Tuning], Engine],
    rng: np.random.Generator,
) -> Tuning:
    """Finds the mode under a rough tuning, and again under the better one that it suggests."""
    tuning = _centred_on_mode(engine_for(rough_tuning(joint, method)))
    theta = joint.layout.constrain(tuning.centre[None], tuning.width)
    tuning = _with_centring(tuning, theta)
    tuning = _with_width(tuning, theta[0], _funnel_widths(tuning, rng))
    if tuning.density:
        rule = build_rule(joint, envelopes_from(_around(tuning, rng)), tuning.density)
        tuning = replace(tuning, rule=rule)
    if tuning.density or joint.groupings:
        tuning = _centred_on_mode(engine_for(tuning))
    if tuning.density:
        least = starting_density(joint, method.effect_in_nodes)
        rule, density = refine(_around(tuning, rng), least, 0.6 * allowed_error)
        tuning = replace(tuning, rule=rule, density=density)
    return replace(tuning, force_limit=_FORCE_LIMIT)


def needs_pilot(tuning: Tuning) -> bool:
    """The mode says too little about a funnel, or about people's and groups' own parameters."""
    return bool(len(tuning.own_scale) or np.isfinite(tuning.width).any())


def fits_tuning(run: Stretch, tuning: Tuning) -> bool:
    """Whether the raw draws are so nearly standard normal that retuning would gain nothing."""
    if len(tuning.own_scale):
        return False
    mean, sd = run.flat.mean(axis=0), run.flat.std(axis=0)
    return bool(np.abs(mean).max() < 0.5 and np.abs(np.log(sd + 1e-300)).max() < 0.3)


def tune_from_draws(tuning: Tuning, run: Stretch, allowed_error: float) -> Tuning:
    """Fits the whitening and the quadrature to draws that were made under `tuning`."""
    layout, draws = tuning.joint.layout, tuning.draws(run.flat)
    theta, width = draws.theta, tuning.width.copy()
    for slope in np.flatnonzero(np.isfinite(width)):
        funnel = Funnel(width[slope], layout.prior_scale[slope])
        width[slope] = most_normal_width(theta[:, slope], funnel)
    free, median = layout.unconstrain(theta, width), np.median(theta, axis=0)
    old = _with_width(tuning, median, width).whitening
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(np.linalg.solve(old, free.T))))
    # Axes whose variances differ by no more than sampling noise keep their old proportions.
    usual, noise = max(np.median(variances), 0.05), np.sqrt(2 * layout.size / len(free))
    is_noise = np.abs(np.sqrt(np.abs(variances) / usual) - 1) < noise
    variances = np.where(is_noise, usual, np.maximum(variances, 0.01))
    spread = run.flat[:, layout.size :].std(axis=0)
    tuning = replace(
        _with_centring(tuning, median[None]),
        width=width,
        centre=free.mean(axis=0),
        whitening=old @ (axes * np.sqrt(variances)) @ axes.T,
        own_scale=tuning.own_scale * np.maximum(spread, 0.2),
    )
    if not tuning.density:
        return tuning
    checked = draws.take(spaced(len(theta), 2 * CHECK_DRAWS))
    rule, density = refine(checked, tuning.density, 0.5 * allowed_error)
    return replace(tuning, rule=rule, density=density)


def rough_tuning(joint: Joint, method: Method) -> Tuning:
    """A tuning from the data alone."""
    typical = typical_values(joint)
    theta, precision = rough_estimate(joint, typical)
    centring = estimate_centring(joint, theta, typical, method.follow)
    density = [] if method.sampled else even_density(joint, 4, method.effect_in_nodes)
    if method.sampled:
        rule = sampled_rule(joint)
    else:
        start = Draws(joint, centring, theta, np.empty((1, 0)), np.empty((1, 0)))
        # Generous, since the mode may be far from the start.
        envelopes = [each.widened() for each in envelopes_from(start)]
        rule = build_rule(joint, envelopes, density)
    width = np.full(joint.layout.size, np.inf)
    unit = np.sqrt(np.where(np.diag(precision) > 0, np.diag(precision), 1))
    return Tuning(
        joint=joint,
        method=method,
        rule=rule,
        density=density,
        typical=typical,
        centring=centring,
        width=width,
        centre=joint.layout.unconstrain(theta, width)[0],
        whitening=_inverse_root(precision / np.outer(unit, unit), 1e-12) / unit[:, None],
        own_scale=np.repeat(
            [_LOGISTIC_SD, 1.0], [typical.size * method.sampled, sampled_effects(joint, method)]
        ),
    )


def _with_centring(tuning: Tuning, theta: Floats) -> Tuning:
    centring = estimate_centring(tuning.joint, theta, tuning.typical, tuning.method.follow)
    return replace(tuning, centring=centring)


def _centred_on_mode(engine: Engine) -> Tuning:
    """Whitened by the curvature there, with people's and groups' own parameters held fixed."""
    tuning, size, step = engine.tuning, len(engine.tuning.centre), 0.05
    mode = engine.mode()
    offsets = step * np.eye(size, tuning.size)
    gradients = engine.log_density(np.vstack([mode + offsets, mode - offsets]))[1][:, :size]
    curvature = (gradients[size:] - gradients[:size]) / (2 * step)
    root = _inverse_root((curvature + curvature.T) / 2, 1e-3)
    centre = tuning.centre + tuning.whitening @ mode[:size]
    return replace(tuning, centre=centre, whitening=tuning.whitening @ root)


def _inverse_root(precision: Floats, least: float) -> Floats:
    values, vectors = np.linalg.eigh(precision)
    return vectors / np.sqrt(np.maximum(np.abs(values), least)) @ vectors.T


def _around(tuning: Tuning, rng: np.random.Generator) -> Draws:
    """Draws from the tuning's own normal approximation."""
    return tuning.draws(rng.standard_normal((CHECK_DRAWS, tuning.size)))


def _funnel_widths(tuning: Tuning, rng: np.random.Generator) -> Floats:
    """A slope on a heavy-tailed regressor has a spike about as wide as one over its far values."""
    joint, problem, width = tuning.joint, tuning.joint.problem, tuning.width.copy()
    if not (problem.outcome and any(joint.heavy_tailed)):
        return width
    raw = rng.standard_normal((8, tuning.size))
    raw[:, : len(width)] = 0
    draws, values = tuning.draws(raw), tuning.typical
    if not tuning.method.sampled:
        values = draw_individuals(tuning.rule, draws, rng).values
    noise = joint.family(draws.theta).sigma[0]
    for p in np.flatnonzero(joint.heavy_tailed):
        regressor = joint.regressors(values)[p]
        far = np.quantile(np.abs(regressor - np.median(regressor)), 0.95)
        for column in np.flatnonzero(joint.role[1 + p] * far):
            width[column] = noise / (far * np.abs(problem.regression.x[:, column]).max())
    return width


def _with_width(tuning: Tuning, theta: Floats, width: Floats) -> Tuning:
    """The same approximation, to first order at `theta`, under other funnels."""
    layout = tuning.joint.layout

    def stretch(widths: Floats) -> Floats:
        parameters = zip(widths, layout.prior_scale, theta, strict=True)
        return np.array([Funnel(w, s).stretch(x) if w < np.inf else 1 for w, s, x in parameters])

    whitening = tuning.whitening * (stretch(tuning.width) / stretch(width))[:, None]
    centre = layout.unconstrain(theta[None], width)[0]
    return replace(tuning, width=width, centre=centre, whitening=whitening)
