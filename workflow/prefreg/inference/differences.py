"""Differences between the groups of `effects_by`, taken draw by draw from a finished fit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from prefreg.inference.posterior import Posterior
from prefreg.model.estimand import Estimand

_ALL_PAIRS = 4  # more groups than this are each compared with the first
_ROUNDING = 1e-6  # some families average in single precision


def with_differences(posterior: Posterior) -> Posterior:
    effects, records = dict(posterior.effects), dict(posterior.estimands)
    for each in group_differences(posterior.estimands.values()):
        one, other = (
            effects[each.replace(group=group, versus=None).name]
            for group in (each.group, each.versus)
        )
        alike = np.allclose(one, other, rtol=_ROUNDING, atol=0)
        effects[each.name], records[each.name] = np.where(alike, 0.0, one - other), each
    return replace(posterior, effects=effects, estimands=records)


def group_differences(effects: Iterable[Estimand]) -> list[Estimand]:
    groups = defaultdict(list)
    for each in effects:
        if each.group is not None and each.versus is None:
            groups[each.replace(group=None)].append(each.group)
    return [
        effect.replace(group=later, versus=earlier)
        for effect, values in groups.items()
        for earlier, later in combinations(values, 2)
        if len(values) <= _ALL_PAIRS or earlier == values[0]
    ]
