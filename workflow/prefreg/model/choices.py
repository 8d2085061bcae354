"""Each answer to a task as the usual single numbers: the raw choice and the midpoint."""

import numpy as np

from prefreg.data.sample import Sample
from prefreg.model.matrix import Array
from prefreg.model.problem import Floats, Record
from prefreg.model.scales import to_natural
from prefreg.study.schema import Study
from prefreg.tasks.measure import Measurement


class Answers(Record):
    """By distinct answer. The numbers are NaN where there was no answer."""

    choice: Floats
    midpoint: Floats  # on the natural scale


class RawChoices(Record):
    """What the shortcut regressions need beyond the Problem."""

    preferences: dict[str, Answers]


def raw_choices(study: Study, sample: Sample) -> RawChoices:
    """The raw choice and the midpoint of every answer to each preference's first task."""
    return RawChoices(
        preferences={
            name: describe_answers(next(iter(sample.measurements[name].values())))
            for name in study.preferences
        }
    )


def describe_answers(measurement: Measurement) -> Answers:
    """Each distinct answer's raw choice and midpoint."""
    cells = measurement.cells
    floor, ceiling = measurement.limits or (-np.inf, np.inf)
    low, high = np.sort(to_natural(measurement.scale, np.array([-np.inf, np.inf])))
    lower, upper = cells["lower"].to_numpy(float), cells["upper"].to_numpy(float)
    # A limit only stands in for an open end, unless the scale itself ends there.
    below = (lower <= floor) & ((lower > low) | np.isinf(lower))
    above = (upper >= ceiling) & ((upper < high) | np.isinf(upper))
    unanswered = (lower <= max(floor, low)) & (upper >= min(ceiling, high))
    midpoint = _midpoints(lower, upper, below, above)
    return Answers(
        choice=measurement.answers["value"].to_numpy(float),
        midpoint=np.where(unanswered, np.nan, midpoint),
    )


def _midpoints(lower: Array, upper: Array, below: np.ndarray, above: np.ndarray) -> Array:
    """An open interval's midpoint is its edge plus half the width of the nearest closed one."""
    closed = ~below & ~above
    with np.errstate(invalid="ignore"):
        midpoint = (lower + upper) / 2
    if closed.all():
        return midpoint
    edge = np.where(above, lower, upper)[~closed]
    if closed.any():
        order = np.argsort(midpoint[closed])
        centres, widths = midpoint[closed][order], (upper[closed] - lower[closed])[order]
        inward = np.searchsorted(centres, edge) - above[~closed]
        width = widths[inward.clip(0, len(widths) - 1)]
    else:
        width = np.maximum(np.abs(edge), 1.0)
    with np.errstate(invalid="ignore"):
        beyond = edge + np.where(above[~closed], width, -width) / 2
    midpoint[~closed] = np.clip(beyond, lower[~closed], upper[~closed])
    return midpoint
