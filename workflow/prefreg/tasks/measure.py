"""Turns people's answers to any task into a Measurement.

`choices` has a row for each person, indexed by its row in the file `source`, and the task's
answer columns as numbers. A list with a column for each row has 1 for safe or sooner, else 0.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.tasks.reading import FAULTS, BadAnswer, Scale
from prefreg.tasks.task import Task

_RANGES = {"identity": (-np.inf, np.inf), "log": (0.0, np.inf), "log1m": (-np.inf, 1.0)}


@dataclass(frozen=True)
class Measurement:
    """Each distinct answer allows some cells of the line. An interval is the one-cell case.

    `answers` has a row for each distinct answer: `choice` (its label), `value` (the raw choice
    as a number, NaN if there is none) and `rows` (how many list rows could be mistaken).

    `cells` has `answer`, `lower`, `upper` and `mistakes` (rows that the answer has wrong if the
    preference is in the cell). A time list adds `lower_sooner`, `lower_later`, `upper_sooner`
    and `upper_later`, the sums that set each bound.
    """

    answer: NDArray[np.int64]  # for each person, a row of `answers`
    answers: pd.DataFrame
    cells: pd.DataFrame  # in the preference's own units, cut to the range of `scale` and `limits`
    scale: Scale
    limits: tuple[float, float] | None

    def likeliest_cells(self) -> NDArray[np.bool_]:
        """For each cell, whether its answer has fewer mistakes in no other."""
        mistakes = self.cells["mistakes"]
        return (mistakes == mistakes.groupby(self.cells["answer"]).transform("min")).to_numpy()


def find_faults(
    task: Task, choices: pd.DataFrame, scale: Scale, source: str = "data"
) -> pd.DataFrame:
    """For each person, whether the answer is `missing`, `inconsistent` or `dominated`."""
    answer, answers, _ = _read(task, choices, scale, source)
    return answers[FAULTS].iloc[answer].set_axis(choices.index)


def measure(
    task: Task,
    choices: pd.DataFrame,
    scale: Scale,
    limits: tuple[float, float] | None = None,
    source: str = "data",
) -> Measurement:
    """What the answers say about each person's preference. Nobody is dropped."""
    answer, answers, cells = _read(task, choices, scale, source)
    lowest, highest = _RANGES[scale]
    if limits:
        lowest, highest = max(lowest, limits[0]), min(highest, limits[1])
    cut = cells.assign(lower=cells["lower"].clip(lowest), upper=cells["upper"].clip(upper=highest))
    cut = cut[cut["lower"] < cut["upper"]]
    for lost in np.setdiff1d(answers.index, cut["answer"]):
        allowed = cells[cells["answer"] == lost]
        raise InputError(
            f"{_place(task, choices, source, answer == lost)}: the answer puts the preference "
            f"between {allowed['lower'].min():.4g} and {allowed['upper'].max():.4g}, outside its "
            f"range of {lowest:g} to {highest:g}. "
            + ("Widen `limits`." if limits else "Add `population: {scale: identity}`.")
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
        scale,
        limits,
    )


def _read(
    task: Task, choices: pd.DataFrame, scale: Scale, source: str
) -> tuple[NDArray[np.int64], pd.DataFrame, pd.DataFrame]:
    """Each person's distinct answer, and the reading of those."""
    columns = task.answer_columns
    answer = choices.groupby(columns, dropna=False).ngroup().to_numpy()
    distinct = choices[columns].to_numpy(float)[np.unique(answer, return_index=True)[1]]
    try:
        reading = task.read(distinct, scale)
    except BadAnswer as error:
        place = _place(task, choices, source, answer == error.position)
        raise InputError(f"{place}: {error}") from None
    except InputError as error:
        raise InputError(f"The task in column '{columns[0]}': {error}") from None
    return answer, pd.DataFrame(reading.answers), pd.DataFrame(reading.cells)


def _place(task: Task, choices: pd.DataFrame, source: str, who: NDArray[np.bool_]) -> str:
    return f"{source}, column '{task.answer_columns[0]}', row {choices.index[who][0]}"
