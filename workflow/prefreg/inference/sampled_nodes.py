"""Nodes that the sampler places, as in stan/functions/sampled.stan."""

import numpy as np

from prefreg.inference.answers import bounds_at
from prefreg.inference.draws import Draws
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats, Ints

FAR = 1e30  # stands for infinity where autodiff would multiply that by zero


def sampled_rule(joint: Joint) -> Rule:
    """A node in the intervals of each pattern of answers."""
    problem, member = joint.problem, joint.pattern_member
    measures = [preference.measures[0] for preference in problem.preferences]
    cells = [bounds_at(problem, each, each.answer[member], np.empty(0)) for each in measures]
    ends = np.clip(cells, -FAR, FAR).swapaxes(0, 1)
    return Rule(np.ones_like(member), np.empty((0, len(member))), np.zeros(len(member)), ends)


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
    return np.maximum(x, 0) + np.log1p(np.exp(-np.minimum(np.abs(x), 40)))
