"""Estimates the centring of group effects from a working linear model.

Each row gets a weight and a response, so that its likelihood looks normal in its linear predictor.
For a linear outcome that is exact. A person's typical preference is their response in its mean.
"""

import numpy as np
from scipy import sparse

from prefreg.inference.answer_model import resolution
from prefreg.inference.centring import Centring, noise_of, prior_precision
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import normal_rule
from prefreg.model.problem import Floats

_ROUNDS = 8


def estimate_centring(joint: Joint, theta: Floats, typical: Floats, follow: bool) -> Centring:
    """At one draw of the parameters, and at typical preferences (preferences, people)."""
    outcome, count = joint.outcome, len(joint.outcome.person)
    if not joint.groupings:
        nothing = np.empty((1, 0, len(joint.layout.linear)))
        return Centring(np.empty((0, 0)), np.empty(0), nothing, sparse.csr_array((0, 0)))
    by_regressor, z = _designs(joint)
    regressors = np.vstack([np.ones(len(joint.people)), *joint.regressors(typical)])
    x = by_regressor[0].copy()
    for part, regressor in zip(by_regressor[1:], regressors[1:], strict=True):
        x[:count] += part[:count] * regressor[outcome.person, None]
    weight, response = np.ones(len(x)), np.r_[outcome.lower, typical.ravel()]
    for p, of_mean in enumerate(weight[count:].reshape(-1, len(joint.people))):
        of_mean *= 1 - resolution(joint.answer_models, p, theta)[0] ** 2
    if count and not joint.is_linear:
        weight[:count], response[:count] = _fit_rows(joint, theta, x[:count], z[:count])
    centring = _eliminate(joint, theta, x, z, weight, response)
    if not follow:
        return centring
    own = slice(joint.shared_effects, None)
    coupling = np.concatenate(
        [centring.coupling, 0 * centring.coupling.repeat(len(joint.role) - 1, 0)]
    )
    coupling[:, own] = [z[:, own].T @ (weight[:, None] * part) for part in by_regressor]
    return Centring(centring.information, centring.score, coupling, centring.parents)


def _designs(joint: Joint) -> tuple[Floats, sparse.csr_array]:
    """Outcome rows and then each mean's: their designs for the linear parameters, and for effects.

    The first has a part for the plain columns, and one for each regressor to multiply.
    """
    problem, layout = joint.problem, joint.layout
    count, people = len(joint.outcome.person), len(joint.people)
    x = np.zeros((len(joint.role), count + people * len(problem.preferences), layout.size))
    x[:, :count, layout.at["coefficient"]] = problem.regression.x * joint.role[:, None]
    # Predictors count from the mean cut-point, which moves with them.
    x[0, :count, layout.at["cut"]] = -1 / max(len(layout.at["cut"]), 1)
    parts = [(0, joint.group_design(None, np.arange(count), problem.regression.x))]
    for p, preference in enumerate(problem.preferences):
        first = count + p * people
        x[0][first : first + people, layout.of("mean_coefficient", p)] = preference.mean.x
        parts.append((first, joint.group_design(p, joint.people, preference.mean.x)))
    entries = [
        (values.ravel(), first + np.indices(at.shape)[0].ravel(), at.ravel())
        for first, design in parts
        for values, at in design
    ]
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    z = sparse.csr_array((values, (rows, columns)), (x.shape[1], joint.first_effect[-1]))
    return x[..., layout.linear], z


def _fit_rows(joint: Joint, theta: Floats, x: Floats, z: sparse.csr_array) -> tuple[Floats, Floats]:
    """Weights and responses that match each row's mean slope and curvature where it may lie."""
    family, rows = joint.family(theta), np.arange(len(x))
    noise, threshold = family.sigma[0], family.cuts.mean()
    fixed = x @ theta[0, joint.layout.linear]
    points, chances = normal_rule(12)
    weight, weighted_response = np.zeros((2, len(x)))
    for step in range(_ROUNDS):
        response = weighted_response / np.maximum(weight, 1e-9)
        centring = _eliminate(joint, theta, x, z, weight, response)
        effects, variance = np.empty((0, 1)), np.full(len(x), (0.2 * noise) ** 2)
        for g, grouping in enumerate(joint.groupings):
            groups = np.arange(grouping.groups)
            found = centring.effects(joint, g, groups, theta, effects, np.zeros(1))[0]
            effects = np.vstack([effects, found[0].reshape(-1, 1)])
            own = z[:, joint.first_effect[g] : joint.first_effect[g + 1]]
            spread = _covariance(joint, g, theta, centring.information)
            variance += (own @ spread).multiply(own).sum(axis=1)
        mean, sd = fixed + z @ effects[:, 0], np.sqrt(variance)
        # By Stein's lemma, both come from values of the log likelihood alone.
        eta = threshold + mean + sd * points[:, None]
        values = family.log_likelihood(rows, eta[..., None])[..., 0]
        slope = noise**2 * (chances * points) @ values / sd
        curvature = np.maximum(noise**2 * (chances * (1 - points**2)) @ values / variance, 1e-6)
        damping = 0.7 if step else 1.0
        weight += damping * (curvature - weight)
        weighted_response += damping * (curvature * mean + slope - weighted_response)
    return weight, weighted_response / weight


def _eliminate(
    joint: Joint, theta: Floats, x: Floats, z: sparse.csr_array, weight: Floats, response: Floats
) -> Centring:
    """From the innermost grouping out, so that each one's inner effects are integrated out."""
    weighted = sparse.csr_array(z.T * weight)
    gram, total = weighted @ z, z.shape[1]
    linear = weighted @ np.c_[response, x]
    information = np.zeros((total, max(len(each.columns) for each in joint.groupings)))
    parents = []
    for g, grouping in reversed(list(enumerate(joint.groupings))):
        at = joint.effects_of(g, np.arange(grouping.groups))
        first, terms = joint.first_effect[g], at.shape[1]
        blocks = gram[at.repeat(terms, axis=1).ravel(), np.tile(at, terms).ravel()]
        # Crossed groupings leave a matrix that is only nearly block diagonal.
        values, vectors = np.linalg.eigh(np.reshape(blocks, (-1, terms, terms)))
        information[at, :terms] = vectors * np.maximum(values, 0)[:, None] @ vectors.swapaxes(1, 2)
        cross = gram[first:, :first]
        parents.append(sparse.hstack([cross, sparse.csr_array((at.size, total - first))]))
        gain = (
            cross.T @ _covariance(joint, g, theta, information) / noise_of(joint, g, theta)[0] ** 2
        )
        gram = sparse.csr_array(gram[:first, :first] - gain @ cross)
        linear[:first] -= gain @ linear[at.ravel()]
    return Centring(
        information, linear[:, 0], linear[None, :, 1:], sparse.vstack(parents[::-1], format="csr")
    )


def _covariance(joint: Joint, g: int, theta: Floats, information: Floats) -> sparse.bsr_array:
    """Of one grouping's effects, given the data and the outer ones."""
    groups = np.arange(joint.groupings[g].groups)
    at = joint.effects_of(g, groups)
    from_data = information[at, : at.shape[1]] / noise_of(joint, g, theta) ** 2
    blocks = np.linalg.inv(from_data + prior_precision(joint, g, theta))
    return sparse.bsr_array((blocks, groups, np.r_[groups, len(groups)]))
