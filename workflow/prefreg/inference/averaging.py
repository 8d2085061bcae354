"""Marginal effects for every family: averages over rows of a change in a prediction."""

import numpy as np

from prefreg.inference.batches import preference_draws
from prefreg.inference.joint import Draws, Joint, Rows
from prefreg.inference.quadrature import Rule
from prefreg.model.estimand import Estimand
from prefreg.model.problem import Effect, Floats, Ints, Outcome, Problem, Setting


def estimands(problem: Problem) -> dict[str, Estimand]:
    """What `marginal_effects` reports, by name."""
    return {e.name: e for effect in problem.effects for e in _reported(effect, problem.outcome)}


def marginal_effects(
    joint: Joint, rule: Rule | None, draws: Draws, rng: np.random.Generator
) -> dict[str, Floats]:
    """Each effect at each draw, given each person's preferences and random effect at that draw."""
    problem = joint.problem
    effects, count = problem.effects, len(problem.outcome.person)
    if not effects:
        return {}
    masks = np.array([np.ones(count) if e.rows is None else e.rows for e in effects], float)
    weights = masks / masks.sum(axis=1, keepdims=True)
    by_row = [s.x for e in effects for s in (e.before, e.after) if len(s.x) == count]
    rows = Rows(problem, masks.T, *by_row)
    response = joint.response(draws.theta)
    totals = np.zeros((len(effects), response.curves, len(draws)))

    for people, values in preference_draws(joint, rule, draws, rng, response.curves):
        index, owner, copies = rows.of(people)
        scene = _Scene(joint, draws, index, people[owner], values[:, owner])
        slope = response.slope(scene.predictor(Setting()))
        row_weights = (weights[:, index] * copies).astype(slope.dtype)
        for total, effect, weight in zip(totals, effects, row_weights, strict=True):
            if effect.kind == "contrast":
                after, before = scene.predictor(effect.after), scene.predictor(effect.before)
                total += weight @ (response.predict(after) - response.predict(before))
            else:
                total += weight @ (slope * scene.derivative(effect).astype(slope.dtype))

    found: dict[str, Floats] = {}
    for effect, total in zip(effects, totals, strict=True):
        numbers = _on_outcome(problem.outcome, total)
        if effect.estimand.gap == "explained":
            numbers = [numbers[0], numbers[0] / found[effect.estimand.replace(gap="whole").name]]
        found |= {
            e.name: x for e, x in zip(_reported(effect, problem.outcome), numbers, strict=False)
        }
    return found


class _Scene:
    """Some rows, with their people's preferences at each draw."""

    def __init__(self, joint: Joint, draws: Draws, rows: Ints, person: Ints, values: Floats):
        self.joint, self.theta, self.rows, self.person = joint, draws.theta, rows, person
        self.values, self.regressors = values, joint.regressors(values)
        self.effect = joint.effect(draws, person, values)
        self.x = joint.problem.regression.x[rows]

    def predictor(self, setting: Setting) -> Floats:
        joint, regressors = self.joint, self.regressors
        if setting.means:
            values = self.values.copy()
            for p, design in setting.means.items():
                observed = joint.problem.preferences[p].mean.x
                change = (
                    np.broadcast_to(design, observed.shape)[self.person] - observed[self.person]
                )
                values[p] += joint.population_mean(self.theta, p, change)
            regressors = joint.regressors(values)
        return joint.predictor(self.theta, self._set(self.x, setting), regressors) + self.effect

    def derivative(self, effect: Effect) -> Floats:
        joint = self.joint
        if effect.kind == "derivative":
            x = self._set(np.zeros_like(self.x), effect.after)
            return joint.predictor(self.theta, x, self.regressors)
        x = self.x * joint.role[1 + effect.preference]
        return joint.predictor(self.theta, x, [np.ones(1)] * len(self.regressors))

    def _set(self, x: Floats, setting: Setting) -> Floats:
        if not setting.columns:
            return x
        changed = x.copy()
        changed[:, setting.columns] = setting.x if len(setting.x) == 1 else setting.x[self.rows]
        return changed


def _reported(effect: Effect, outcome: Outcome) -> list[Estimand]:
    """The effect, and then those that come with it."""
    own = effect.estimand
    if own.gap == "explained":
        return [own, own.replace(gap="share")]
    levels = outcome.levels if effect.by_category else []
    return [own, *(own.replace(outcome=outcome.name, category=level) for level in levels)]


def _on_outcome(outcome: Outcome, by_curve: Floats) -> list[Floats]:
    """The effect on the expected outcome, and then on each category's probability."""
    if not outcome.levels:
        return [by_curve[0]]
    # A category's probability is the difference of the chances of passing its two cut-points.
    by_category = -np.diff(by_curve, axis=0, prepend=0, append=0)
    return [np.array(outcome.scores) @ by_category, *by_category]
