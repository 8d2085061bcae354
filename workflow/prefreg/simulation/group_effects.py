"""Simulated sessions and matching groups, and the effects of groups and people."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefreg.expressions.formula import Terms
from prefreg.simulation.outcomes import Truth
from prefreg.simulation.respondents import Columns
from prefreg.tasks.utility import Floats

SESSION_SIZE = 5
GROUP_SIZE = 3  # or what is left of a session


def memberships(person: np.ndarray) -> dict[str, np.ndarray]:
    """Each row's `id`, `session` and `group`, whose codes restart in each session."""
    session, seat = np.divmod(person, SESSION_SIZE)
    return {"id": person + 1, "session": session + 1, "group": seat // GROUP_SIZE + 1}


@dataclass(frozen=True)
class GroupEffect:
    """One term's departure from its coefficient, in each row."""

    grouping: str
    term: str
    values: Floats
    origin: float = 0.0

    def on(self, columns: Columns, recentred: bool = False) -> Floats:
        """What it adds to each row. Average effects are those of a population of groups."""
        is_own_level = (self.grouping, self.term) == ("person", "Intercept")
        values = self.values - self.values.mean() * (recentred and not is_own_level)
        return values if self.term == "Intercept" else values * (columns[self.term] - self.origin)


def draw_group_effects(
    terms: Terms,
    truth: Truth,
    columns: Mapping[str, np.ndarray],
    rng: np.random.Generator,
    prefix: str = "",
) -> list[GroupEffect]:
    """For the groupings of a formula, and for people, the effects whose SDs `truth` gives."""
    stated = {
        "person" if each.by == ("id",) else ":".join(each.by): each.by for each in terms.groups
    }
    found = []
    for name, by in ({"person": ("id",)} | stated).items():
        key = f"sd({prefix}{name})"
        sds = {
            each.removeprefix(key).removeprefix(":") or "Intercept": sd
            for each, sd in truth.items()
            if each.startswith(key)
        }
        if not sds:
            continue
        group = pd.DataFrame({each: columns[each] for each in by}).groupby(list(by)).ngroup()
        upper = np.array([[truth.get(f"cor({prefix}{name}):{a},{b}", 0) for b in sds] for a in sds])
        factor = np.linalg.cholesky(np.eye(len(sds)) + upper + upper.T)
        standard = rng.normal(size=(group.max() + 1, len(sds))) @ factor.T
        for (term, sd), values in zip(sds.items(), standard[group].T, strict=True):
            centred = name not in stated and term != "Intercept"
            found.append(
                GroupEffect(name, term, sd * values, columns[term].mean() if centred else 0)
            )
    return found
