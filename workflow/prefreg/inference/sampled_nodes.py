"""Nodes that the sampler places, as in stan/functions/sampled.stan."""

import numpy as np

from prefreg.inference.answer_model import FAR
from prefreg.inference.draws import Draws
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import Rule
from prefreg.inference.support import cells_of
from prefreg.model.problem import Floats, Ints


def sampled_rule(joint: Joint) -> Rule:
    """A node in each combination of the cells that a pattern of answers allows."""
    pattern = np.arange(len(joint.pattern_member))
    ends, careless = np.empty((2, 0, len(pattern))), np.empty((0, len(pattern)), bool)
    for p in range(len(joint.problem.preferences)):
        cells = cells_of(joint, p, joint.pattern_member[pattern], np.empty((0, len(pattern))))
        pattern, own = pattern[cells.parent], np.clip([cells.lower, cells.upper], -FAR, FAR)
        ends = np.concatenate([ends[..., cells.parent], own[:, None]], axis=1)
        careless = np.vstack([careless[:, cells.parent], cells.careless])
    nothing = np.empty((0, len(pattern)))
    return Rule(np.bincount(pattern), nothing, np.zeros(len(pattern)), careless, ends)


def place_nodes(draws: Draws, people: Ints, cells: Floats) -> tuple[Floats, Floats]:
    """Values (preferences, nodes, people, draws) in these cells, and the nodes' log Jacobians."""
    joint, heavy = draws.joint, bool(draws.joint.problem.df_prior)
    positions = draws.positions.T.reshape(-1, len(joint.people), len(draws))[:, people]
    values, log_jacobian = [], np.zeros(1)
    for p, spread in enumerate(draws.theta.T[joint.layout.at["population_sd"]]):
        location = draws.location(p, people)
        ends = (cells[:, p, ..., None] - location) / spread
        a, b = np.arcsinh(ends) if heavy else 1.7 * ends
        lifted = positions[p] + _log1p_exp(a)
        start = lifted - _log1p_exp(-b)
        push_up, push_down = _log1p_exp(a - start), _log1p_exp(lifted - _log1p_exp(b))
        y: Floats = start + push_up - push_down
        values.append(location + spread * (np.sinh(y) if heavy else y / 1.7))
        log_jacobian = log_jacobian + np.log(-np.expm1(a - b)) - push_up - push_down
        log_jacobian += np.log(np.cosh(y)) if heavy else 0
        log_jacobian += 0 if joint.problem.preferences[p].jacobian else values[p]
    return np.array(values), log_jacobian


def _log1p_exp(x: Floats) -> Floats:
    """Several times faster than NumPy's logaddexp."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.fabs(x).clip(max=40)))
