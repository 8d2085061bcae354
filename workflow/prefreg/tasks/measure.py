"""Turns people's answers to any task into a Measurement.

`choices` has a row for each person, indexed by its row in the file `source`, and the task's
answer columns as numbers. A list with a column for each row has 1 for safe or sooner, else 0.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.study.tasks import Bomb, Bounds, EckelGrossman, GneezyPotters, Task
from prefreg.tasks import single_choices
from prefreg.tasks.measurement import Measurement
from prefreg.tasks.price_lists import read_list
from prefreg.tasks.reading import FAULTS, BadAnswer, Reading
from prefreg.tasks.utility import Floats

_RANGES = {"identity": (-np.inf, np.inf), "log": (0.0, np.inf), "log1m": (-np.inf, 1.0)}


def find_faults(task: Task, choices: pd.DataFrame, source: str = "data") -> pd.DataFrame:
    """For each person, whether the answer is `missing`, `inconsistent` or `dominated`."""
    answer, reading = _read(task, choices, source)
    return reading.answers[FAULTS].iloc[answer].set_axis(choices.index)


def measure(task: Task, choices: pd.DataFrame, source: str = "data") -> Measurement:
    """What the answers say about each person's preference. Nobody is dropped."""
    answer, (answers, cells) = _read(task, choices, source)
    lowest, highest = _RANGES[task.scale]
    if task.limits:
        lowest, highest = max(lowest, task.limits[0]), min(highest, task.limits[1])
    cut = cells.assign(lower=cells["lower"].clip(lowest), upper=cells["upper"].clip(upper=highest))
    cut = cut[cut["lower"] < cut["upper"]]
    for lost in np.setdiff1d(answers.index, cut["answer"]):
        allowed = cells[cells["answer"] == lost]
        raise InputError(
            f"{_place(task, choices, source, answer == lost)}: the answer puts the preference "
            f"between {allowed['lower'].min():.4g} and {allowed['upper'].max():.4g}, outside its "
            f"range of {lowest:g} to {highest:g}. "
            + ("Widen `limits`." if task.limits else "Add `population: {scale: identity}`.")
        )
    # Answers with one label, such as lists with the same count, say the same.
    distinct = answers.drop_duplicates("choice").sort_values("value", kind="stable")
    merged = pd.Index(distinct["choice"]).get_indexer(pd.Index(answers["choice"]))
    cut = cut[cut["answer"].isin(distinct.index)]
    cut = cut.assign(answer=merged[cut["answer"]]).sort_values("answer", kind="stable")
    return Measurement(
        merged[answer].astype(np.int64),
        distinct[["choice", "value", "rows"]].reset_index(drop=True),
        cut.reset_index(drop=True),
    )


def _read(task: Task, choices: pd.DataFrame, source: str) -> tuple[NDArray[np.int64], Reading]:
    """Each person's distinct answer, and the reading of those."""
    columns = task.answer_columns
    answer = choices.groupby(columns, dropna=False).ngroup().to_numpy()
    distinct = choices[columns].to_numpy(float)[np.unique(answer, return_index=True)[1]]
    try:
        return answer, _read_distinct(task, distinct)
    except BadAnswer as error:
        place = _place(task, choices, source, answer == error.position)
        raise InputError(f"{place}: {error}") from None
    except InputError as error:
        raise InputError(f"The task in column '{columns[0]}': {error}") from None


def _read_distinct(task: Task, choices: Floats) -> Reading:
    match task:
        case GneezyPotters():
            return single_choices.read_stakes(task, choices[:, 0])
        case Bomb():
            return single_choices.read_boxes(task, choices[:, 0])
        case EckelGrossman():
            return single_choices.read_gambles(task, choices[:, 0])
        case Bounds():
            return single_choices.read_bounds(task, choices[:, 0], choices[:, 1])
        case _:
            return read_list(task, choices)


def _place(task: Task, choices: pd.DataFrame, source: str, who: NDArray[np.bool_]) -> str:
    return f"{source}, column '{task.answer_columns[0]}', row {choices.index[who][0]}"
