"""Each person's log likelihood, with their preferences and their own effects integrated out."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from prefreg.inference.arrays import spaced
from prefreg.inference.batches import batches, log_sum
from prefreg.inference.draws import Draws
from prefreg.inference.envelope import envelopes_from
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import build_rule, even_density, normal_rule
from prefreg.inference.refinement import cells
from prefreg.inference.tuning import Tuning
from prefreg.model.problem import Floats, Ints

_WORK = 1e7  # cells times draws that it may cost, if that leaves it enough draws
_MOST_WORK = 2e9


def pointwise_log_likelihood(
    tuning: Tuning, draws: Draws, chains: int
) -> tuple[Ints, NDArray[np.float32]] | tuple[None, None]:
    """Some iterations, and log p(outcome | choice) at them, of shape (chain, draw, person).

    It is given the effects of the person's groups. There is none if it costs too much.
    """
    joint, rule = draws.joint, tuning.rule
    if tuning.method.sampled:
        if len(joint.people) * 8.0 ** len(tuning.typical) > _MOST_WORK / 100:
            return None, None
        envelopes = envelopes_from(draws.take(spaced(len(draws), 100)))
        rule = build_rule(joint, envelopes, even_density(joint, 4))
    terms = 0
    if joint.person_grouping and not (tuning.method.effect_in_nodes or joint.is_linear):
        terms = len(joint.person_grouping.columns)
    points = list(_effect_rule(joint, terms))
    cost = cells(joint, rule) * len(points)
    wanted = int(np.clip(_WORK / cost, 200, 2000))
    if cost * wanted > _MOST_WORK:
        return None, None
    kept = spaced(len(draws) // chains, -(-wanted // chains))
    draws = draws.take((chains * kept + np.arange(chains)[:, None]).ravel())
    result = np.empty((len(draws), len(joint.people)), np.float32)
    for batch in batches(rule, draws):
        choice = batch.log_choice()
        outcomes = log_sum(np.array([weight + batch.log_outcomes(at) for at, weight in points]))
        result[:, batch.people] = (log_sum(choice + outcomes) - log_sum(choice)).T
    return kept, result.reshape(chains, len(kept), -1)


def _effect_rule(joint: Joint, terms: int) -> Iterator[tuple[Floats | None, float]]:
    """Standardised effects, and their log weights over the standard normal's kernel."""
    if not terms:
        yield None, 0.0
        return
    if terms > 3:  # a product rule would grow too fast, and this one is exact for cubics
        for point in np.sqrt(terms) * np.r_[np.eye(terms), -np.eye(terms)]:
            yield point[:, None], 0.5 * terms - np.log(2 * terms)
        return
    # Many rows make a person's likelihood nearly normal in their effects.
    few = terms > 2 or joint.rows.per_person.mean() > 16
    points, weights = normal_rule(3 if few else 9 if terms == 1 else 5)
    for index in map(list, product(range(len(points)), repeat=terms)):
        yield points[index, None], np.log(weights[index]).sum() + 0.5 * (points[index] ** 2).sum()
