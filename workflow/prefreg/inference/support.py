"""The stretches of a preference's line on which a person's answers have smooth chances."""

from typing import NamedTuple

import numpy as np

from prefreg.inference.cutoffs import bounds_at, cutoffs_at
from prefreg.inference.joint import Joint
from prefreg.model.problem import Floats, Ints
from prefreg.model.scales import population_bounds


class Cells(NamedTuple):
    """In the order of their parents."""

    parent: Ints  # which of the people it is for
    lower: Floats
    upper: Floats
    whole: np.ndarray  # whether it is the whole line, within the preference's limits
    careless: np.ndarray  # whether it is there for careless people alone


def cells_of(joint: Joint, p: int, people: Ints, earlier: Floats, finest: float = 0.0) -> Cells:
    """At values (preferences, people) of the earlier preferences.

    A list's cut-offs divide the line only if its errors, `finest` wide, leave them distinct.
    """
    preference, each = joint.problem.preferences[p], np.arange(len(people))
    measure, no = preference.measures[0], np.zeros(len(people), bool)
    least, most = population_bounds(preference.scale, *np.array(preference.limits))
    whole = Cells(each, np.full(len(each), least), np.full(len(each), most), ~no, no)
    if preference.is_noisy:
        return whole
    if measure.rows:
        cutoffs = np.sort(cutoffs_at(joint.problem, measure, earlier).clip(least, most))
        finite = np.unique(cutoffs[0, np.isfinite(cutoffs[0])])
        if len(finite) > 1 and np.median(np.diff(finite)) < 4 * finest:
            return whole
        edges = np.pad(cutoffs, ((0, 0), (1, 1)), constant_values=(least, most))
        parent, cell = np.nonzero(edges[:, :-1] < edges[:, 1:])
        return Cells(parent, edges[parent, cell], edges[parent, cell + 1], no[parent], no[parent])
    own = Cells(each, *bounds_at(joint.problem, measure, measure.answer[people], earlier), no, no)
    if not measure.careless:
        return own
    both = zip(own, whole._replace(careless=~no), strict=True)
    return Cells(*(np.column_stack(pair).ravel() for pair in both))
