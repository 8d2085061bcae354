"""What a fit says about each person, summarised batch by batch so that memory stays small."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.inference.arrays import spaced
from prefreg.inference.batches import batches, log_sum, split
from prefreg.inference.joint import Draws, Joint
from prefreg.inference.preconditioner import Plan
from prefreg.inference.quadrature import build_rule, even_density, guides_from
from prefreg.inference.refinement import cells
from prefreg.model.problem import Floats, Ints
from prefreg.model.scales import to_natural, to_regressor

_COLUMNS = ["mean", "sd", "q2.5", "q50", "q97.5", "regressor_mean", "regressor_sd", "regressor_q50"]
_WORK = 1e7  # cells times draws that a summary may cost, if that leaves it enough draws
_MOST_WORK = 2e9


def summarise_people(joint: Joint, plan: Plan, draws: Draws) -> pd.DataFrame:
    """A row for each person and preference."""
    preferences = joint.problem.preferences
    table = np.empty((len(preferences), len(joint.people), len(_COLUMNS)))
    for people, values, weights in _weighted_values(joint, plan, draws) if preferences else ():
        for p, preference in enumerate(preferences):
            quantiles = _quantiles(values[p], weights, (0.025, 0.5, 0.975))
            table[p, people] = np.column_stack(
                [
                    *_moments(to_natural(preference.scale, values[p]), weights),
                    *np.sort(to_natural(preference.scale, quantiles), axis=0),
                    *_moments(to_regressor(preference, values[p]), weights),
                    to_regressor(preference, quantiles[1]),
                ]
            )
    frame = pd.DataFrame(table.reshape(-1, len(_COLUMNS)), columns=_COLUMNS)
    frame.insert(0, "preference", np.repeat([p.name for p in preferences], len(joint.people)))
    frame.insert(0, "id", joint.problem.people * len(preferences))
    return frame


def pointwise_log_likelihood(
    joint: Joint, plan: Plan, draws: Draws, chains: int
) -> tuple[Ints, NDArray[np.float32]] | tuple[None, None]:
    """Some iterations, and log p(outcome | choice) at them, of shape (chain, draw, person).

    Preferences and the random effect are integrated out. There is none if that costs too much.
    """
    count = len(joint.problem.preferences)
    if plan.rule is None and len(joint.people) * 8.0**count > _MOST_WORK / 100:
        return None, None
    rule = plan.rule
    if rule is None:
        guides = guides_from(joint, draws.theta[spaced(len(draws), 100)])
        rule = build_rule(joint, guides, even_density(joint, 4))
    # Many rows make a person's likelihood nearly normal in their random effect.
    effect_nodes = 3 if joint.rows.per_person.mean() > 16 else 9
    cost = cells(joint, rule) * (effect_nodes if plan.levels else 1)
    wanted = int(np.clip(_WORK / cost, 200, 2000))
    if cost * wanted > _MOST_WORK:
        return None, None
    kept = spaced(len(draws) // chains, -(-wanted // chains))
    theta = draws.theta.reshape(-1, chains, joint.layout.size)[kept].swapaxes(0, 1)
    theta = theta.reshape(-1, joint.layout.size)
    result = np.empty((len(theta), len(joint.people)), np.float32)
    for batch in batches(joint, rule, len(theta)):
        people, choice = batch.people, batch.log_choice(theta)
        if plan.levels:
            terms = plan.levels.integrate(joint, theta, people, batch.values, effect_nodes)[1]
            both = choice + log_sum(terms)
        else:
            both = batch.log_joint(Draws(theta))
        result[:, people] = (log_sum(both) - log_sum(choice)).T
    return kept, result.reshape(chains, len(kept), -1)


def _weighted_values(
    joint: Joint, plan: Plan, draws: Draws
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """People, values (preferences, points, people), and weights (points, people) that sum to 1."""
    if draws.preference is not None:
        for people in split(joint, joint.people, len(draws)):
            values = draws.preference[:, people].swapaxes(1, 2)
            yield people, values, np.full(values.shape[1:], 1 / len(draws))
        return
    # Quantiles need more nodes than the likelihood does.
    count = len(joint.problem.preferences)
    finer = [np.maximum(density, 20 if count == 1 else 10) for density in plan.density[:count]]
    guides = guides_from(joint, draws.theta[spaced(len(draws), 100)])
    rule = build_rule(joint, guides, finer + plan.density[count:])
    fewest = 100 if plan.levels else 30  # a random effect varies more than the parameters do
    draws = draws.take(spaced(len(draws), int(np.clip(_WORK / cells(joint, rule), fewest, 400))))
    for batch in batches(joint, rule, len(draws)):
        terms = batch.log_joint(draws)
        yield batch.people, batch.values, np.exp(terms - log_sum(terms)).mean(axis=2)


def _moments(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    mean = (weights * values).sum(axis=0)
    return mean, np.sqrt((weights * (values - mean) ** 2).sum(axis=0))


def _quantiles(values: Floats, weights: Floats, levels: tuple[float, ...]) -> Floats:
    """Interpolates each column's distribution, with a point's weight half on either side of it."""
    order = np.argsort(values, axis=0)
    values, weights = np.take_along_axis(values, order, 0), np.take_along_axis(weights, order, 0)
    through = np.cumsum(weights, axis=0)
    # A product rule repeats each value, and the repeats count as one point.
    is_first = np.diff(values, axis=0, prepend=-np.inf) > 0
    before = np.maximum.accumulate(np.where(is_first, through - weights, 0))
    after = np.minimum.accumulate(np.where(np.roll(is_first, -1, axis=0), through, 2)[::-1])[::-1]
    middle, column = (before + after) / 2, np.arange(values.shape[1])
    found = []
    for level in levels:
        passed = (middle < level).sum(axis=0)
        low, high = (
            (np.maximum(passed - 1, 0), column),
            (np.minimum(passed, len(values) - 1), column),
        )
        share = (level - middle[low]) / np.maximum(middle[high] - middle[low], 1e-12)
        found.append(values[low] + np.clip(share, 0, 1) * (values[high] - values[low]))
    return np.array(found)
