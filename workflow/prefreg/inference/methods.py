"""Which of each person's own quantities to sample, and which to integrate out."""

from dataclasses import dataclass

from prefreg.inference.joint import Joint
from prefreg.model.problem import MOST_INTEGRATED

_LONG_PANEL = 16  # distinct rows for each person, every one of which costs every node


@dataclass(frozen=True)
class Method:
    sampled: bool = False  # the preferences
    effect_in_nodes: bool = False  # the quadrature covers a person's only effect too
    # A person's effects move with their preferences, so as to leave their rows' level in place.
    follow: bool = False

    @property
    def own_nodes(self) -> bool:
        """Whether the nodes' weights differ between people with the same answers."""
        return self.sampled or self.follow


def methods_to_try(joint: Joint, asked: str) -> list[Method]:
    """The fastest method, then those that may succeed where it fails."""
    problem, person = joint.problem, joint.person_grouping
    count, long = len(problem.preferences), joint.rows.per_person.mean() > _LONG_PANEL
    # Continuous outcomes can fix a person's level so precisely that no node lies close to it.
    precise = bool(person) and not joint.outcome.kind.categorical
    # So can any outcome, beside nodes that span a population. But effects that followed a huge
    # regressor would leave their own population behind.
    wide = bool(person and joint.answer_models) and not any(joint.heavy_tailed)
    integrated = [Method(follow=(precise and count > 0) or wide)]
    one_effect = person and len(person.columns) == 1
    if one_effect and count < MOST_INTEGRATED and not (long or precise or asked == "sampled"):
        integrated.insert(0, Method(effect_in_nodes=True))
    if not count or not problem.can_sample or asked == "integrated":
        return integrated
    sampled = [Method(sampled=True, follow=bool(person))]
    if asked == "sampled" or count > MOST_INTEGRATED or (long and not joint.is_linear):
        return sampled
    return integrated + sampled


def sampled_effects(joint: Joint, method: Method) -> int:
    """How many effects, from the first, are sampled. A linear model's person effects never are."""
    integrated = method.effect_in_nodes or joint.is_linear
    return joint.shared_effects if integrated else int(joint.first_effect[-1])
