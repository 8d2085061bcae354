"""The data block of stan/joint.stan."""

from typing import Any

import numpy as np

from prefreg.inference.funnel import Funnel
from prefreg.inference.joint import Joint
from prefreg.inference.parameters import PIECES
from prefreg.inference.preconditioner import Plan, stan_people
from prefreg.inference.start import person_intervals
from prefreg.model.problem import Ints

_FAR = 1e30  # stands for an open end, whose gradient would otherwise be infinity times zero
_FORMS = {"identity": 1, "log": 2, "log1m": 3}


def stan_data(joint: Joint, plan: Plan) -> dict[str, Any]:
    """The problem under this plan."""
    people, copies = stan_people(joint, plan.rule is None)
    return (
        _parameters(joint, plan)
        | _outcome(joint, people, copies)
        | _population(joint, plan, people)
        | _levels(joint, plan, people)
    )


def _parameters(joint: Joint, plan: Plan) -> dict[str, Any]:
    layout = joint.layout
    usual_gradient = np.linalg.norm(np.linalg.inv(plan.whitening), axis=0)
    return {
        "sizes": [len(layout.at[piece]) for piece in PIECES],
        "kind": layout.kinds(plan.width),
        "width": plan.width,
        "rim": [Funnel(*pair).rim for pair in zip(plan.width, layout.prior_scale, strict=True)],
        "steepest": np.where(np.isinf(plan.width), np.inf, plan.force_limit * usual_gradient),
        "centre": plan.centre,
        "whitening": plan.whitening,
        "person_scale": plan.person_scale,
        "prior_view": layout.prior_view,
        "prior_location": [p.prior.location for p in layout.parameters],
        "prior_scale": layout.prior_scale,
        "prior_df": [p.prior.df for p in layout.parameters],
        "prior_power": [p.lkj_power for p in layout.parameters],
    }


def _outcome(joint: Joint, people: Ints, copies: Ints) -> dict[str, Any]:
    outcome, cuts = joint.problem.outcome, len(joint.layout.at["cut"])
    rows, _, row_copies = joint.rows.of(people)
    lower, upper = outcome.lower[rows], outcome.upper[rows]
    category = outcome.lower.astype(int) if cuts else rows[:0]
    if outcome.levels:
        lower, upper = np.where(lower, 0, -np.inf), np.where(lower, np.inf, 0)
    return {
        "R": len(rows),
        "link": outcome.kind.link.code,
        "x": joint.problem.regression.x[rows],
        "role": joint.role.astype(int),
        "lower_bound": lower,
        "upper_bound": upper,
        "category": category[rows] + 1 if cuts else [],
        "row_copies": row_copies,
        "category_rows": np.bincount(category, minlength=cuts + 1),
        "exact_rows": int(np.sum(outcome.lower == outcome.upper)),
        "N": len(people),
        "person_rows": joint.rows.per_person[people],
        "person_copies": copies,
    }


def _population(joint: Joint, plan: Plan, people: Ints) -> dict[str, Any]:
    preferences, layout, rule = joint.problem.preferences, joint.layout, plan.rule
    mistaken = layout.owner[layout.at["mistakes"]]
    numbers = np.arange(len(preferences))[:, None]
    shared = {
        "sampled": int(rule is None),
        "effect_in_nodes": int(plan.effect_in_nodes),
        "P": len(preferences),
        "mean_role": (numbers == layout.owner[layout.at["mean"]]).astype(int),
        "regressor_form": [_FORMS[p.scale] if p.regressor == "natural" else 1 for p in preferences],
        "tilt": [int(not p.jacobian) for p in preferences],
        "answered_rows": [p.answered_rows[p.answer].sum() for p in preferences if p.mistake_prior],
    }
    if rule is None:
        bounds = np.clip([person_intervals(p) for p in preferences], -_FAR, _FAR)
        ones = np.ones_like(people)
        return shared | {
            "G": len(people),
            "group_people": ones,
            "first_node": people + 1,
            "group_nodes": ones,
            "w": joint.w,
            "T": len(people),
            "value_at": [],
            "regressor_at": [],
            "log_weight_at": 0 * ones,
            "mistakes_at": [],
            "interval_lower": bounds[:, 0],
            "interval_upper": bounds[:, 1],
        }
    _, first, members = np.unique(joint.group[people], return_index=True, return_counts=True)
    block = joint.block[people[first]]
    return shared | {
        "G": len(first),
        "group_people": members,
        "first_node": rule.first[block] + 1,
        "group_nodes": rule.counts[block],
        "w": joint.w[people[first]],
        "T": len(rule.log_weight),
        "value_at": rule.values[: len(preferences)],
        "regressor_at": [*joint.regressors(rule.values), *rule.values[len(preferences) :]],
        "log_weight_at": rule.log_weight,
        "mistakes_at": rule.mistakes[mistaken],
        "interval_lower": [],
        "interval_upper": [],
    }


def _levels(joint: Joint, plan: Plan, people: Ints) -> dict[str, Any]:
    levels = plan.levels
    return {
        "effects": len(people) if levels else 0,
        "person_x": levels.x[people] if levels else [],
        "typical_regressor": np.array(joint.regressors(plan.typical[:, people])) if levels else [],
        "level_precision": levels.precision[people] if levels else [],
        "level_pull": levels.pull[people] if levels else [],
    }
