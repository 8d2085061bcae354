"""Chooses how many nodes each answer needs, by measuring the quadrature's error at draws.

A constant error in the log density changes nothing. One whose sd over the posterior is e moves
no posterior mean by more than about e posterior sds, so that sd is what we hold down.
"""

import numpy as np

from prefreg.inference.batches import batches, log_sum
from prefreg.inference.draws import Draws
from prefreg.inference.envelope import envelopes_from
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import Rule, build_rule, density_class, even_density
from prefreg.model.problem import Floats

CHECK_DRAWS = 32
MOST_DENSITY = 150.0
MOST_EFFECT_DENSITY = 20.0  # beyond which sampling the random effect is quicker
MOST_CELLS = 3e7  # nodes times rows, over everyone
MOST_MEAN_NODES = 2500


class QuadratureError(Exception):
    """No affordable rule is accurate enough."""


def tolerance(ess: int) -> float:
    """Half the Monte Carlo error of a mean, and never more than a fiftieth of a posterior sd."""
    return min(0.5 / np.sqrt(ess), 0.02)


def refine(draws: Draws, density: list[Floats], allowed: float) -> tuple[Rule, list[Floats]]:
    """A rule at least as dense as `density` whose error at these draws is below `allowed`."""
    joint, envelopes = draws.joint, envelopes_from(draws)
    density = [by_answer.copy() for by_answer in density]
    share = allowed / max(len(density), 1)
    dimensions = [(density_class(p), MOST_DENSITY) for p in joint.problem.preferences]
    dimensions.append((0 * joint.people, MOST_EFFECT_DENSITY))
    while True:
        rule = build_rule(joint, envelopes, density)
        if cells(joint, rule) > MOST_CELLS or rule.counts[joint.pattern].mean() > MOST_MEAN_NODES:
            raise QuadratureError
        estimate = log_marginals(rule, draws)
        settled = True
        for p, (answer, most) in enumerate(dimensions[: len(density)]):
            finer = [_finer(d) if other == p else d for other, d in enumerate(density)]
            error = np.zeros((len(density[p]), len(draws)))
            reference = log_marginals(build_rule(joint, envelopes, finer), draws)
            np.add.at(error, answer, estimate - reference)
            if not error.sum(axis=0).std() <= share:
                settled = False
                density[p][_culprits(error, share)] *= 1.4
                if density[p].max() > most:
                    raise QuadratureError
        if settled:
            return rule, density


def measure_error(rule: Rule, density: list[Floats], draws: Draws) -> float:
    """The rule's error at these draws, against a finer and wider one that is placed by them."""
    finer = [_finer(by_answer) for by_answer in density]
    reference = build_rule(draws.joint, envelopes_from(draws), finer)
    error = log_marginals(rule, draws) - log_marginals(reference, draws)
    return float(error.sum(axis=0).std())


def starting_density(joint: Joint, with_effect: bool = False) -> list[Floats]:
    """The least that any answer gets: one node in a very narrow cell, two in most."""
    return even_density(joint, 2.2, with_effect)


def log_marginals(rule: Rule, draws: Draws) -> Floats:
    """Each person's log density (people, draws), up to a constant in each draw."""
    result = np.empty((len(draws.joint.people), len(draws)))
    for batch in batches(rule, draws):
        result[batch.people] = log_sum(batch.log_joint())
    return result


def cells(joint: Joint, rule: Rule) -> int:
    """The cost of one evaluation."""
    return int(rule.counts[joint.pattern] @ np.maximum(joint.rows.per_person, 1))


def _finer(density: Floats) -> Floats:
    return 1.5 * density + 3


def _culprits(error: Floats, allowed: float) -> np.ndarray:
    """The answers with the largest errors, until the others' sum is well within the allowance."""
    order = np.argsort(error.std(axis=1))
    fine = np.cumsum(error[order], axis=0).std(axis=1) <= 0.7 * allowed
    return order[np.argmin(fine) :]
