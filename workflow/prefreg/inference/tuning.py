"""Plans a run: from the posterior's mode and curvature, or from earlier draws."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from prefreg.inference.arrays import spaced
from prefreg.inference.batches import preference_draws
from prefreg.inference.engine import Engine, Run
from prefreg.inference.funnel import Funnel, most_normal_width
from prefreg.inference.joint import Draws, Joint
from prefreg.inference.levels import estimate_levels
from prefreg.inference.methods import Method
from prefreg.inference.preconditioner import Plan
from prefreg.inference.quadrature import build_rule, even_density, guides_from
from prefreg.inference.refinement import CHECK_DRAWS, refine, starting_density
from prefreg.inference.start import rough_estimate, typical_values
from prefreg.model.problem import Floats

_LOGISTIC_SD = 1.7
_FORCE_LIMIT = 15.0


def plan_from_mode(
    joint: Joint,
    method: Method,
    allowed_error: float,
    engine_for: Callable[[Plan], Engine],
    rng: np.random.Generator,
) -> Plan:
    """Finds the mode under a rough plan, and again under the better plan that it suggests."""
    plan = rough_plan(joint, method)
    plan = _centred_on_mode(engine_for(plan))
    theta = joint.layout.constrain(plan.centre[None], plan.width)
    plan = _with_width(joint, plan, theta[0], _funnel_widths(joint, plan, theta, rng))
    if plan.levels:
        plan = replace(plan, levels=estimate_levels(joint, theta, plan.typical))
    if plan.rule:
        rule = build_rule(joint, guides_from(joint, _around(joint, plan, rng).theta), plan.density)
        plan = replace(plan, rule=rule)
    if plan.density or plan.levels:
        plan = _centred_on_mode(engine_for(plan))
    if plan.rule:
        draws = _around(joint, plan, rng)
        least = starting_density(joint, plan.effect_in_nodes)
        rule, density = refine(joint, draws, least, 0.6 * allowed_error)
        plan = replace(plan, rule=rule, density=density)
    return replace(plan, force_limit=_FORCE_LIMIT)


def fits_plan(run: Run, plan: Plan) -> bool:
    """Whether the raw draws are so nearly standard normal that a new plan would gain nothing."""
    if len(plan.person_scale):
        return False
    mean, sd = run.raw.mean(axis=(0, 1)), run.raw.std(axis=(0, 1))
    return bool(np.abs(mean).max() < 0.5 and np.abs(np.log(sd + 1e-300)).max() < 0.3)


def plan_from_draws(joint: Joint, plan: Plan, run: Run, allowed_error: float) -> Plan:
    """Fits the whitening and the quadrature to draws that were made under `plan`."""
    layout, theta = joint.layout, run.draws.theta
    width = plan.width.copy()
    for slope in np.flatnonzero(np.isfinite(width)):
        funnel = Funnel(width[slope], layout.prior_scale[slope])
        width[slope] = most_normal_width(theta[:, slope], funnel)
    free = layout.unconstrain(theta, width)
    old = _with_width(joint, plan, np.median(theta, axis=0), width).whitening
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(np.linalg.solve(old, free.T))))
    # Axes whose variances differ by no more than sampling noise keep the old plan's proportions.
    usual, noise = max(np.median(variances), 0.05), np.sqrt(2 * layout.size / len(free))
    is_noise = np.abs(np.sqrt(np.abs(variances) / usual) - 1) < noise
    variances = np.where(is_noise, usual, np.maximum(variances, 0.01))
    spread = run.raw[..., layout.size :].std(axis=(0, 1))
    plan = replace(
        plan,
        width=width,
        centre=free.mean(axis=0),
        whitening=old @ (axes * np.sqrt(variances)) @ axes.T,
        person_scale=plan.person_scale * np.maximum(spread, 0.2),
    )
    if plan.levels:
        plan = _with_levels_from(joint, plan, run.draws)
    if plan.rule is None:
        return plan
    draws = run.draws.take(spaced(len(theta), 2 * CHECK_DRAWS))
    rule, density = refine(joint, draws, plan.density, 0.5 * allowed_error)
    return replace(plan, rule=rule, density=density)


def _with_levels_from(joint: Joint, plan: Plan, draws: Draws) -> Plan:
    """The mode can be far below the random effect's sd, on which the approximation depends."""
    levels = estimate_levels(joint, np.median(draws.theta, axis=0)[None], plan.typical)
    scale = plan.person_scale.copy()
    scale[-len(joint.people) :] = 1
    if plan.rule:  # the effects then also absorb what is unknown of the preferences
        mean, sd = levels.conditional(joint, draws.theta, joint.people, plan.typical)
        scale = np.maximum(((draws.effect_of(joint.people) - mean) / sd).std(axis=1), 0.5)
    return replace(plan, levels=levels, person_scale=scale)


def rough_plan(joint: Joint, method: Method) -> Plan:
    """A plan from the data alone."""
    typical = typical_values(joint)
    theta, precision = rough_estimate(joint, typical)
    width = np.full(joint.layout.size, np.inf)
    sampled, has_effect = method is Method.ALL, bool(joint.problem.random_effect_prior)
    density = even_density(joint, 4, with_effect=has_effect and method is Method.NONE)
    # Generous, since the mode may be far from the start.
    guides = [replace(g, widest=3 * g.widest) for g in guides_from(joint, theta)]
    levels = None
    if has_effect and method is not Method.NONE:
        levels = estimate_levels(joint, theta, typical)
    scales = [
        np.full(typical.size * sampled, _LOGISTIC_SD),
        np.ones(len(levels.x) if levels else 0),
    ]
    unit = np.sqrt(np.where(np.diag(precision) > 0, np.diag(precision), 1))
    return Plan(
        rule=None if sampled else build_rule(joint, guides, density),
        density=density,
        typical=typical,
        levels=levels,
        width=width,
        centre=joint.layout.unconstrain(theta, width)[0],
        whitening=_inverse_root(precision / np.outer(unit, unit), 1e-12) / unit[:, None],
        person_scale=np.concatenate(scales),
    )


def _centred_on_mode(engine: Engine) -> Plan:
    """Whitened by the curvature there, with each person's own parameters held fixed."""
    plan, size, step = engine.plan, len(engine.plan.centre), 0.05
    mode = engine.mode()
    offsets = step * np.eye(size, engine.size)
    gradients = engine.log_density(np.vstack([mode + offsets, mode - offsets]))[1][:, :size]
    curvature = (gradients[size:] - gradients[:size]) / (2 * step)
    root = _inverse_root((curvature + curvature.T) / 2, 1e-3)
    centre = plan.centre + plan.whitening @ mode[:size]
    return replace(plan, centre=centre, whitening=plan.whitening @ root)


def _inverse_root(precision: Floats, least: float) -> Floats:
    values, vectors = np.linalg.eigh(precision)
    return vectors / np.sqrt(np.maximum(np.abs(values), least)) @ vectors.T


def _around(joint: Joint, plan: Plan, rng: np.random.Generator) -> Draws:
    """Draws from the plan's own normal approximation."""
    raw = rng.standard_normal((CHECK_DRAWS, len(plan.centre)))
    theta = joint.layout.constrain(plan.centre + raw @ plan.whitening.T, plan.width)
    return _with_effects(joint, plan, theta, rng)


def _with_effects(joint: Joint, plan: Plan, theta: Floats, rng: np.random.Generator) -> Draws:
    if plan.levels is None:
        return Draws(theta)
    return Draws(
        theta, rng.normal(*plan.levels.conditional(joint, theta, joint.people, plan.typical))
    )


def _funnel_widths(joint: Joint, plan: Plan, theta: Floats, rng: np.random.Generator) -> Floats:
    """A slope on a heavy-tailed regressor has a spike about as wide as one over its far values."""
    problem, width = joint.problem, plan.width.copy()
    heavy = [
        p
        for p, preference in enumerate(problem.preferences)
        if problem.df_prior
        or (preference.scale != "identity" and preference.regressor == "natural")
    ]
    if not heavy or not len(problem.outcome.person):
        return width
    values = plan.typical[..., None]
    if plan.rule:
        draws = _with_effects(joint, plan, theta.repeat(8, axis=0), rng)
        values = np.hstack([found for _, found in preference_draws(joint, plan.rule, draws, rng)])
    noise = joint.response(theta).sigma[0]
    for p in heavy:
        regressor = joint.regressors(values)[p]
        far = np.quantile(np.abs(regressor - np.median(regressor)), 0.95)
        for column in np.flatnonzero(joint.role[1 + p] * far):
            width[column] = noise / (far * np.abs(problem.regression.x[:, column]).max())
    return width


def _with_width(joint: Joint, plan: Plan, theta: Floats, width: Floats) -> Plan:
    """The same approximation, to first order at `theta`, under other funnels."""

    def stretch(widths: Floats) -> Floats:
        parameters = zip(widths, joint.layout.prior_scale, theta, strict=True)
        return np.array([Funnel(w, s).stretch(x) if w < np.inf else 1 for w, s, x in parameters])

    whitening = plan.whitening * (stretch(plan.width) / stretch(width))[:, None]
    centre = joint.layout.unconstrain(theta[None], width)[0]
    return replace(plan, width=width, centre=centre, whitening=whitening)
