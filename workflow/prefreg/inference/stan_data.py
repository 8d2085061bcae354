"""The data block of stan/joint.stan."""

from typing import Any

import numpy as np
from scipy import sparse

from prefreg.inference.answer_data import answer_data
from prefreg.inference.answer_model import FAR
from prefreg.inference.arrays import distinct, expand, starts
from prefreg.inference.funnel import Funnel
from prefreg.inference.joint import Joint
from prefreg.inference.methods import sampled_effects
from prefreg.inference.tuning import Tuning
from prefreg.model.parameters import correlated_pairs, pairs
from prefreg.model.problem import Floats, Ints

_FORMS = {"identity": 1, "log": 2, "log1m": 3}


def stan_data(tuning: Tuning) -> dict[str, Any]:
    """The problem under this tuning."""
    joint, method = tuning.joint, tuning.method
    people, copies = _people(tuning)
    stratum = people if method.own_nodes else distinct(joint.stratum[people])[1]
    members = people[np.unique(stratum, return_index=True)[1]]
    counts = {
        "N": len(people),
        "n_strata": len(members),
        "stratum": stratum + 1,
        "person_copies": copies,
        "person_rows": joint.rows.per_person[people],
    }
    return (
        counts
        | _population(tuning, members)
        | _outcome(tuning, people)
        | _groupings(tuning)
        | _parameters(tuning)
        | _nodes(tuning, members)
        | _preconditioner(tuning)
    )


def _people(tuning: Tuning) -> tuple[Ints, Ints]:
    """The people as Stan gets them, and how many each stands for."""
    joint, outcome, ones = tuning.joint, tuning.joint.outcome, np.ones_like(tuning.joint.people)
    if tuning.method.own_nodes:
        return joint.people, ones
    if len(outcome.person) > len(joint.people) or joint.person_grouping:
        return np.argsort(joint.stratum, kind="stable"), ones
    columns: list[np.ndarray] = [joint.stratum]
    if len(outcome.person):
        x, groups = joint.problem.regression.x, [each.group for each in joint.groupings]
        # Neighbours with the same slopes share their nodes' exponentials.
        columns += [x[:, ~joint.role[0]], x, outcome.lower, outcome.upper, *groups]
    people, _, copies = distinct(*columns)
    return people, copies


def _population(tuning: Tuning, members: Ints) -> dict[str, Any]:
    joint, layout, preferences = tuning.joint, tuning.joint.layout, tuning.joint.problem.preferences
    terms = layout.at["mean_coefficient"]
    in_mean = [np.isin(terms, layout.of("mean_coefficient", p)) for p in range(len(preferences))]
    designs = [
        _side_by_side(joint.group_design(p, members, preference.mean.x[members]), len(members))
        for p, preference in enumerate(preferences)
    ]
    width = max((z.shape[1] for z, _ in designs), default=0)
    padded = [[np.pad(a, ((0, 0), (0, width - a.shape[1]))) for a in pair] for pair in designs]
    return {
        "P": len(preferences),
        "student_t": len(layout.at["df"]),
        "n_mean_terms": len(terms),
        "w": joint.w[members],
        "in_mean": np.transpose(in_mean).astype(int),
        "omits_jacobian": [int(not p.jacobian) for p in preferences],
        "effects_per_mean": width,
        "mean_z": [z for z, _ in padded],
        "mean_effect": [at.T + 1 for _, at in padded],
    }


def _side_by_side(design: list[tuple[Floats, Ints]], rows: int) -> tuple[Floats, Ints]:
    """Several groupings' terms, and the effects that they multiply."""
    terms, effects = zip((np.empty((rows, 0)), np.empty((rows, 0), np.int64)), *design, strict=True)
    return np.hstack(terms), np.hstack(effects)


def _outcome(tuning: Tuning, people: Ints) -> dict[str, Any]:
    joint, in_nodes = tuning.joint, tuning.method.effect_in_nodes
    problem, outcome, cuts = joint.problem, joint.outcome, len(joint.layout.at["cut"])
    rows, _, row_copies = joint.rows.of(people)
    x, multiplies = problem.regression.x[rows], [p + 1 for p in problem.multiplies]
    design = joint.group_design(None, rows, x)
    if in_nodes:
        x, multiplies = np.c_[x, design.pop()[0]], [*multiplies, len(joint.role)]
    z, effects = _side_by_side(design, len(rows))
    bound, unit = _bounds(joint, rows)
    categories = outcome.lower.astype(int) if cuts else rows[:0]
    forms = [_FORMS[p.scale] if p.regressor == "natural" else 1 for p in problem.preferences]
    whose = [*range(len(forms)), *problem.squares]
    return {
        "R": len(rows),
        "link": outcome.kind.link.code,
        "n_cuts": cuts,
        "has_sigma": len(joint.layout.at["sigma"]),
        "row_copies": row_copies,
        "bound": bound.T,
        "bound_unit": unit,
        "category_rows": np.bincount(categories, minlength=cuts + 1),
        "exact_rows": int(np.sum(outcome.lower == outcome.upper)),
        "n_terms": len(problem.multiplies),
        "n_regressors": len(whose),
        "regressor_preference": [p + 1 for p in whose],
        "regressor_form": [forms[p] for p in whose],
        "regressor_squared": [int(h >= len(forms)) for h in range(len(whose))],
        "effect_in_nodes": int(in_nodes),
        "x": x,
        "multiplies": multiplies,
        "effects_per_row": z.shape[1],
        "row_z": z,
        "row_effect": effects.T + 1,
    }


def _bounds(joint: Joint, rows: Ints) -> tuple[Floats, Ints]:
    """Each row's two numbers, and which of 1, the cut-points and 1 / sigma each multiplies."""
    outcome = joint.outcome
    bound, unit = np.array([outcome.lower[rows], outcome.upper[rows]]), np.array(2)
    if outcome.kind.categorical:
        edge = (bound + np.array([[0], [1]])).astype(int)
        inner = [float(outcome.kind.ordered)] * (len(outcome.levels) - 1)
        bound, unit = np.r_[-np.inf, inner, np.inf][edge], 1 + edge * outcome.kind.ordered
    return bound, np.where(np.isinf(bound), 1, unit)


def _groupings(tuning: Tuning) -> dict[str, Any]:
    joint, layout = tuning.joint, tuning.joint.layout
    terms = [len(each.columns) for each in joint.groupings]
    partial_of_pair = np.ones((len(terms), len(pairs(max(terms, default=0)))), int)
    used = 1
    for numbers, grouping in zip(partial_of_pair, joint.groupings, strict=True):
        for pair in correlated_pairs(grouping.blocks):
            numbers[pairs(len(grouping.columns)).index(pair)] = used = used + 1
    sds = 2 + len(layout.at["sigma"])  # where the populations' begin, after 1 and sigma
    return {
        "n_groupings": len(terms),
        "grouping_groups": [each.groups for each in joint.groupings],
        "grouping_terms": terms,
        "grouping_noise": [
            sds - 1 if each.preference is None else sds + each.preference
            for each in joint.groupings
        ],
        "n_effect_partials": len(layout.at["effect_partial"]),
        "most_term_pairs": partial_of_pair.shape[1],
        "partial_of_pair": partial_of_pair,
    }


def _parameters(tuning: Tuning) -> dict[str, Any]:
    layout = tuning.joint.layout
    return {f"{piece}_at": at + 1 for piece, at in layout.at.items()} | {
        "D": layout.size,
        "n_loadings": len(layout.at["loading"]),
        "n_noises": len(layout.at["noise"]),
        "n_error_scales": len(layout.at["error_scale"]),
        "n_careless": len(layout.at["careless"]),
        "constraint": layout.constraints(tuning.width),
        "least": layout.least,
        "most": layout.most,
        "n_ridges": len(layout.ridges),
        "ridge_at": [ridge.at + 1 for ridge in layout.ridges],
        "ridge_centre": [ridge.centre for ridge in layout.ridges],
        "prior_view": layout.prior_view,
        "prior_location": [p.prior.location for p in layout.parameters],
        "prior_scale": layout.prior_scale,
        "prior_df": [p.prior.df for p in layout.parameters],
        "prior_shape": [p.prior.shapes for p in layout.parameters],
    }


def _nodes(tuning: Tuning, members: Ints) -> dict[str, Any]:
    joint, rule, method = tuning.joint, tuning.rule, tuning.method
    problem, pattern = joint.problem, joint.pattern[members]
    first, counts, node = rule.first[pattern], rule.counts[pattern], np.arange(len(rule.log_weight))
    if method.own_nodes:
        owner, position = expand(counts)
        first, node = starts(counts), first[owner] + position
    values, count = rule.values[:, node], len(problem.preferences)
    regressors = [] if method.sampled else [*joint.regressors(values), *values[count:]]
    return answer_data(joint, rule, node) | {
        "sampled": int(method.sampled),
        "T": len(node),
        "stratum_first_node": first + 1,
        "stratum_nodes": counts,
        "node_value": [] if method.sampled else values[:count].T,
        "node_regressor": np.transpose(regressors),
        "node_log_weight": rule.log_weight[node],
        "cell_lower": [] if rule.cells is None else rule.cells[0][:, node].T,
        "cell_upper": [] if rule.cells is None else rule.cells[1][:, node].T,
    }


def _preconditioner(tuning: Tuning) -> dict[str, Any]:
    joint, layout, centring = tuning.joint, tuning.joint.layout, tuning.centring
    effects = joint.shared_effects if tuning.method.effect_in_nodes else int(joint.first_effect[-1])
    usual_gradient = np.linalg.norm(np.linalg.inv(tuning.whitening), axis=0)
    has_funnel = np.isfinite(tuning.width)
    width = np.where(has_funnel, tuning.width, 1)
    steepest = np.where(has_funnel, tuning.force_limit * usual_gradient, np.inf).clip(max=FAR)
    parent_weight, parent_effect = _padded(centring.parents[:effects])
    return {
        "centre": tuning.centre,
        "whitening": tuning.whitening,
        "funnel_width": width,
        "funnel_end": [Funnel(*pair).end for pair in zip(width, layout.prior_scale, strict=True)],
        "steepest": steepest[layout.at["coefficient"]],
        "n_effects": effects,
        "n_sampled_effects": sampled_effects(joint, tuning.method),
        "own_scale": tuning.own_scale,
        "n_followed": centring.followed,
        "most_terms": centring.information.shape[1],
        "information": centring.information[:effects],
        "score": centring.score[:effects],
        "coupling": centring.coupling[:, :effects],
        "parents_per_effect": parent_weight.shape[1],
        "parent_weight": parent_weight,
        "parent_effect": parent_effect.T + 1,
    }


def _padded(matrix: sparse.csr_array) -> tuple[Floats, Ints]:
    """Each row's entries and their columns, filled up with zeros."""
    counts = np.diff(matrix.indptr)
    values = np.zeros((len(counts), counts.max(initial=0)))
    columns = np.zeros(values.shape, np.int64)
    values[expand(counts)], columns[expand(counts)] = matrix.data, matrix.indices
    return values, columns
