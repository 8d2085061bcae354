"""Effects on the preference of the median person with each person's covariates.

Populations and group effects are symmetric and scales are monotone, so that person's preference is
the population's mean, without group effects, in natural units.
"""

import numpy as np

from prefreg.inference.arrays import distinct
from prefreg.inference.joint import Joint
from prefreg.model.problem import Effect, Floats, Setting
from prefreg.model.scales import natural_slope, to_natural

_AT_ONCE = 1_000_000  # people times draws


def effects_on_medians(joint: Joint, theta: Floats) -> dict[str, Floats]:
    """`median(r):female` and the like at each draw, and the effects on an explained preference."""
    problem, found = joint.problem, {}
    for effect in problem.median_effects:
        name = problem.preferences[effect.preference].name
        found[f"median({name}):{effect.estimand.label}"] = _effect(joint, theta, effect)
    if problem.explained is not None:
        logged = problem.preferences[problem.explained].regressor == "population"
        found |= {each.name: _effect(joint, theta, each, logged) for each in problem.effects}
    return found


def _effect(joint: Joint, theta: Floats, effect: Effect, logged: bool = False) -> Floats:
    preference = joint.problem.preferences[effect.preference]
    x, scale = preference.mean.x, "identity" if logged else preference.scale
    is_contrast = effect.kind == "contrast"
    before = _set(x, effect.before)
    after = _set(x if is_contrast else np.zeros_like(x), effect.after)
    if effect.rows is not None:
        before, after = before[effect.rows == 1], after[effect.rows == 1]
    if scale == "identity":  # the mean of a linear effect is the effect at the mean
        before, after = before.mean(axis=0, keepdims=True), after.mean(axis=0, keepdims=True)
    rows, _, copies = distinct(before, after)
    total = np.zeros(len(theta))
    for part in np.array_split(np.arange(len(rows)), -(-len(rows) * len(theta) // _AT_ONCE)):
        start, end = (
            joint.population_mean(theta, effect.preference, design[rows[part]])
            for design in (before, after)
        )
        if is_contrast:
            total += copies[part] @ (to_natural(scale, end) - to_natural(scale, start))
        else:
            total += copies[part] @ (natural_slope(scale, start) * end)
    return total / copies.sum()


def _set(x: Floats, setting: Setting) -> Floats:
    changed = x.copy()
    if setting.columns:
        changed[:, setting.columns] = setting.x
    return changed
