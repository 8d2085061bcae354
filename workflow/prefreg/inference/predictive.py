"""The posterior predictive check: how the outcome is distributed, in the data and in replicas."""

from itertools import pairwise

import numpy as np

from prefreg.inference.arrays import spaced
from prefreg.inference.batches import split
from prefreg.inference.draws import Draws
from prefreg.inference.individuals import draw_individuals
from prefreg.inference.posterior import PredictiveCheck
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats, Outcome

_REPLICAS = 200


def predictive_check(rule: Rule, draws: Draws, rng: np.random.Generator) -> PredictiveCheck:
    """Replicates the outcomes of the same people, with their own preferences and effects."""
    joint, draws = draws.joint, draws.take(spaced(len(draws), _REPLICAS))
    edges, labels, observed = _bins(joint.outcome)
    family, individuals = joint.family(draws.theta), draw_individuals(rule, draws, rng)
    counts = np.zeros((len(labels), len(draws)))
    for people in split(joint, joint.people, 3 * len(draws)):
        rows, _, copies = joint.rows.of(people)
        rows = rows.repeat(copies)
        regressors = joint.regressors(individuals.values[:, joint.outcome.person[rows]])
        eta = individuals.predictor(rows, joint.problem.regression.x[rows], regressors)
        replicas = family.simulate(eta, rng)
        np.add.at(counts, (np.searchsorted(edges, replicas), np.arange(len(draws))), 1)
    seen = np.bincount(np.searchsorted(edges, observed), minlength=len(labels))
    return PredictiveCheck(labels, seen / len(observed), counts.T / len(observed))


def _bins(outcome: Outcome) -> tuple[Floats, list[str], Floats]:
    """The bins' upper edges and labels, and a value inside each row's observation."""
    if outcome.levels:
        return np.arange(len(outcome.levels) - 1) + 0.5, outcome.levels, outcome.lower
    lower, upper = outcome.lower, outcome.upper
    inside = np.where(np.isinf(lower), upper, np.where(np.isinf(upper), lower, (lower + upper) / 2))
    inside = np.where(np.isinf(upper), np.nextafter(inside, np.inf), inside)
    # Edges at upper bounds cut through the fewest observed intervals.
    ends = np.where(np.isinf(upper), lower, upper)
    edges = np.unique(np.quantile(ends[np.isfinite(ends)], np.arange(1, 8) / 8, method="lower"))
    shown = 1 / (1 + np.exp(-edges)) if outcome.response == "share" else edges
    between = [f"{low:.3g} to {high:.3g}" for low, high in pairwise(shown)]
    return edges, [f"up to {shown[0]:.3g}", *between, f"above {shown[-1]:.3g}"], inside
