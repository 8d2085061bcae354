"""Shows bounds that move with another preference at each person's own value of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.tasks.measure import Measurement
from prefreg.tasks.reading import NO_ANSWER
from prefreg.tasks.task import Task
from prefreg.tasks.utility import Floats


def at_own_values(task: Task, found: Measurement, others: Sequence[Measurement]) -> Measurement:
    """The same likelihood, with each answer split by the answers to the tasks it moves with.

    Only tables, midpoints and default priors use the bounds as they stand.
    """
    assert found.moving is not None
    typical = np.column_stack([found.answer, *map(_typical, others)])
    distinct, answer = np.unique(typical, axis=0, return_inverse=True)
    before, values = distinct[:, 0].astype(int), distinct[:, 1:]
    moving = replace(
        found.moving, lower=found.moving.lower[before], upper=found.moving.upper[before]
    )
    moved = np.transpose(
        [task.cutoff_at(list(values.T), side) for side in (moving.lower, moving.upper)]
    )
    ends = np.where(np.isnan(moved), found.cells.to_numpy()[before], moved)
    # Rows with different delays may have changed places.
    cells = pd.DataFrame(np.sort(ends), columns=found.cells.columns)
    answers = found.answers.iloc[before].reset_index(drop=True)
    answers["choice"] += [f" at {moving.given[0]} = {value:.3g}" for value in values[:, 0]]
    return replace(
        found,
        answer=answer,
        answers=answers,
        cells=cells,
        choices=None if found.choices is None else found.choices[before],
        moving=moving,
    )


def _typical(found: Measurement) -> Floats:
    """For each person the middle of their interval, or the edge of an open one."""
    middle = found.cells.where(np.isfinite(found.cells)).mean(axis=1).to_numpy()
    unanswered = found.answers["choice"].eq(NO_ANSWER).to_numpy() | np.isnan(middle)
    by_person = np.where(unanswered, np.nan, middle)[found.answer]
    return np.where(np.isnan(by_person), np.nanmedian(by_person), by_person)
