"""What a fit says about each person, summarised batch by batch so that memory stays small."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from prefreg.inference.arrays import spaced
from prefreg.inference.batches import batches
from prefreg.inference.draws import Draws
from prefreg.inference.envelope import envelopes_from
from prefreg.inference.quadrature import build_rule
from prefreg.inference.refinement import cells
from prefreg.inference.tuning import Tuning
from prefreg.model.problem import Floats, Ints
from prefreg.model.scales import to_natural, to_regressor

_COLUMNS = ["mean", "sd", "q2.5", "q50", "q97.5", "regressor_mean", "regressor_sd", "regressor_q50"]
_WORK = 1e7  # cells times draws that a summary may cost, if that leaves it enough draws


def summarise_people(tuning: Tuning, draws: Draws) -> pd.DataFrame:
    """A row for each person and preference."""
    joint, preferences = draws.joint, draws.joint.problem.preferences
    table = np.empty((len(preferences), len(joint.people), len(_COLUMNS)))
    for people, values, weights in _weighted_values(tuning, draws) if preferences else ():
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


def _weighted_values(tuning: Tuning, draws: Draws) -> Iterator[tuple[Ints, Floats, Floats]]:
    """People, values (preferences, points, people), and weights (points, people) that sum to 1."""
    joint, rule, count = draws.joint, tuning.rule, len(tuning.typical)
    if not tuning.method.sampled:
        # Quantiles need more nodes than the likelihood does.
        finer = [np.maximum(each, 20 if count == 1 else 10) for each in tuning.density[:count]]
        envelopes = envelopes_from(draws.take(spaced(len(draws), 100)))
        rule = build_rule(joint, envelopes, finer + tuning.density[count:])
        fewest = 100 if len(tuning.own_scale) else 30  # effects vary more than parameters do
        wanted = int(np.clip(_WORK / cells(joint, rule), fewest, 400))
        draws = draws.take(spaced(len(draws), wanted))
    for batch in batches(rule, draws):
        weights, people = batch.posterior(), len(batch.people)
        if tuning.method.sampled:
            values = batch.values.swapaxes(2, 3).reshape(count, -1, people)
            yield batch.people, values, weights.swapaxes(1, 2).reshape(-1, people) / len(draws)
        else:
            yield batch.people, batch.values[..., 0], weights.mean(axis=2)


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
