"""Whether to integrate each person's preferences out or to sample them."""

from enum import Enum, auto

from prefreg.inference.joint import Joint
from prefreg.model.problem import Problem

MOST_INTEGRATED = 2  # preferences; their nodes multiply
_LONG_PANEL = 16  # distinct rows for each person, every one of which costs every node
_MOST_ROWS = 400  # for one person, beyond which a product of probabilities could underflow


class Method(Enum):
    """Which of each person's own quantities Stan samples. The rest are integrated out."""

    NONE = auto()
    RANDOM_EFFECT = auto()
    ALL = auto()


def can_sample(problem: Problem) -> bool:
    """Sampling needs one fixed interval for each person."""
    return not any(p.mistake_prior or p.curvature for p in problem.preferences)


def methods_to_try(joint: Joint, asked: str) -> list[Method]:
    """The fastest method, then those that may succeed where it fails."""
    problem = joint.problem
    count, has_effect = len(problem.preferences), bool(problem.random_effect_prior)
    long = joint.rows.per_person.mean() > _LONG_PANEL or len(
        problem.outcome.person
    ) > _MOST_ROWS * len(joint.people)
    # Continuous outcomes can fix a person's level so precisely that no node lies close to it.
    precise = has_effect and not problem.outcome.levels
    integrated = [Method.RANDOM_EFFECT if has_effect else Method.NONE]
    if has_effect and count < MOST_INTEGRATED and not (long or precise or asked == "sampled"):
        integrated.insert(0, Method.NONE)
    if not count or not can_sample(problem) or asked == "integrated":
        return integrated
    if asked == "sampled" or count > MOST_INTEGRATED or long:
        return [Method.ALL]
    return [Method.ALL, *integrated] if precise else [*integrated, Method.ALL]
