"""Whether to integrate each person's preferences out or to sample them."""

from prefreg.model.joint import Joint
from prefreg.model.problem import Problem

MOST_INTEGRATED = 2  # preferences; their nodes multiply
_LONG_PANEL = 16  # distinct rows for each person, every one of which costs every node
_MOST_ROWS = 400  # for one person, beyond which a product of probabilities could underflow


def can_sample(problem: Problem) -> bool:
    """Sampling needs one fixed interval for each person."""
    return not any(p.mistake_prior or p.curvature for p in problem.preferences)


def methods_to_try(joint: Joint, asked: str) -> list[str]:
    """The faster method, then the other if it may succeed where that one fails."""
    problem = joint.problem
    if not problem.preferences or not can_sample(problem):
        return ["integrated"]
    if asked != "auto":
        return [asked]
    if (
        len(problem.preferences) > MOST_INTEGRATED
        or joint.rows.per_person.mean() > _LONG_PANEL
        or len(problem.outcome.person) > _MOST_ROWS * len(joint.people)
    ):
        return ["sampled"]
    if problem.random_effect_prior and not problem.outcome.levels:
        # Such rows can fix a person's level so precisely that no node lies close enough to it.
        return ["sampled", "integrated"]
    return ["integrated", "sampled"]
