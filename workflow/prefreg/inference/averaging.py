"""Marginal effects for every family: averages over rows of a change in a prediction."""

import numpy as np

from prefreg.inference.batches import split
from prefreg.inference.draws import Draws
from prefreg.inference.individuals import Individuals, draw_individuals
from prefreg.inference.joint import DistinctRows
from prefreg.inference.quadrature import Rule
from prefreg.model.estimand import Estimand
from prefreg.model.problem import Effect, Floats, Ints, Outcome, Problem, Setting
from prefreg.model.scales import to_population

_AT_ONCE = 4_000_000  # people, or nodes, times draws


def estimands(problem: Problem) -> dict[str, Estimand]:
    """What `marginal_effects` reports, by name."""
    return {e.name: e for effect in problem.effects for e in _reported(effect, problem.outcome)}


def marginal_effects(rule: Rule, draws: Draws, rng: np.random.Generator) -> dict[str, Floats]:
    """Each effect at each draw, given each person's preferences and effects at that draw."""
    joint, problem = draws.joint, draws.joint.problem
    if not (problem.effects and problem.outcome):
        return {}
    totals = _over_rows(problem.effects, rule, draws, rng)
    found: dict[str, Floats] = {}
    for effect, total in zip(problem.effects, totals, strict=True):
        numbers = _on_outcome(joint.outcome, total)
        if effect.estimand.gap == "explained":
            numbers = [numbers[0], numbers[0] / found[effect.estimand.replace(gap="whole").name]]
        found |= {
            e.name: x for e, x in zip(_reported(effect, problem.outcome), numbers, strict=False)
        }
    return found


def expected_outcomes(
    predictions: list[Effect], rule: Rule, draws: Draws, rng: np.random.Generator
) -> Floats:
    """Of shape (predictions, draws). Their level is as uncertain as the constant is."""
    outcome, totals = draws.joint.outcome, _over_rows(predictions, rule, draws, rng, level=True)
    lowest = outcome.scores[0] if outcome.levels else 0.0
    return np.array([lowest + _on_outcome(outcome, total)[0] for total in totals])


def _over_rows(
    effects: list[Effect], rule: Rule, draws: Draws, rng: np.random.Generator, level: bool = False
) -> Floats:
    """Of shape (effects, the family's predictions, draws)."""
    joint, count = draws.joint, len(draws.joint.outcome.person)
    masks = np.array([np.ones(count) if e.rows is None else e.rows for e in effects], float)
    weights = masks / masks.sum(axis=1, keepdims=True)
    by_row = {id(s.x): s.x for e in effects for s in (e.before, e.after) if len(s.x) == count}
    rows = DistinctRows(joint, *{mask.tobytes(): mask for mask in masks}.values(), *by_row.values())
    size = len(draws) * max(len(joint.people), len(rule.log_weight) * bool(joint.answer_models))
    parts = np.array_split(np.arange(len(draws)), min(-(-size // _AT_ONCE), len(draws)))
    drawn = (draw_individuals(rule, draws.take(part), rng).recentred(level) for part in parts)
    return np.dstack([_averages(effects, individuals, rows, weights) for individuals in drawn])


def _averages(
    effects: list[Effect], individuals: Individuals, rows: DistinctRows, weights: Floats
) -> Floats:
    joint, theta = individuals.draws.joint, individuals.draws.theta
    family = joint.family(theta)
    totals = np.zeros((len(effects), family.curves, len(theta)))
    for people in split(joint, joint.people, len(theta) * max(family.curves, 3)):
        index, _, copies = rows.of(people)
        predictors = _Counterfactuals(individuals, index)
        slope = family.slope(predictors.at(Setting()))
        row_weights = (weights[:, index] * copies).astype(slope.dtype)
        for total, effect, weight in zip(totals, effects, row_weights, strict=True):
            if effect.kind == "prediction":
                total += weight @ family.predict(predictors.at(effect.after))
            elif effect.kind == "contrast":
                after, before = predictors.at(effect.after), predictors.at(effect.before)
                total += weight @ (family.predict(after) - family.predict(before))
            else:
                total += weight @ (slope * predictors.derivative(effect).astype(slope.dtype))
    return totals


class _Counterfactuals:
    """Some rows' linear predictors under other values of their variables."""

    def __init__(self, individuals: Individuals, rows: Ints) -> None:
        self.individuals, self.rows = individuals, rows
        self.joint, self.theta = individuals.draws.joint, individuals.draws.theta
        self.person = self.joint.outcome.person[rows]
        self.values = individuals.values[:, self.person]
        self.regressors = self.joint.regressors(self.values)
        self.x = self.joint.problem.regression.x[rows]

    def at(self, setting: Setting) -> Floats:
        joint, regressors = self.joint, self.regressors
        if setting.means or setting.values or setting.sds:
            values = self.values.copy()
            for p, value in setting.values.items():
                values[p] = to_population(joint.problem.preferences[p].scale, np.array(value))
            for p, sds in setting.sds.items():
                values[p] += sds * self.theta[:, joint.layout.at["population_sd"][p]]
            for p, design in setting.means.items():
                observed = joint.problem.preferences[p].mean.x
                stated = np.broadcast_to(design, observed.shape)
                change = stated[self.person] - observed[self.person]
                values[p] += joint.population_mean(self.theta, p, change)
            regressors = joint.regressors(values)
        return self.individuals.predictor(self.rows, self._set(self.x, setting), regressors)

    def derivative(self, effect: Effect) -> Floats:
        if effect.kind == "derivative":
            x = self._set(np.zeros_like(self.x), effect.after)
            return self.individuals.predictor(self.rows, x, self.regressors, constant=0)
        joint, p = self.joint, effect.preference
        count, zero = len(joint.problem.preferences), np.zeros(1)
        changes = [zero + (each == p) for each in range(count)]
        changes += [2 * self.regressors[p] if each == p else zero for each in joint.problem.squares]
        return joint.predictor(self.theta, self.x * ~joint.role[0], changes)

    def _set(self, x: Floats, setting: Setting) -> Floats:
        if not setting.columns:
            return x
        changed = x.copy()
        changed[:, setting.columns] = setting.x if len(setting.x) == 1 else setting.x[self.rows]
        return changed


def _reported(effect: Effect, outcome: Outcome | None) -> list[Estimand]:
    """The effect, and then those that come with it."""
    own = effect.estimand
    if own.gap == "explained":
        return [own, own.replace(gap="share")]
    if not (outcome and effect.by_category):
        return [own]
    return [own, *(own.replace(outcome=outcome.name, category=level) for level in outcome.levels)]


def _on_outcome(outcome: Outcome, by_curve: Floats) -> list[Floats]:
    """The effect on the expected outcome, and then on each category's probability."""
    if not outcome.levels:
        return [by_curve[0]]
    # A category's probability is the difference of the chances of passing its two cut-points.
    by_category = -np.diff(by_curve, axis=0, prepend=0, append=0)
    return [np.array(outcome.scores) @ by_category, *by_category]
