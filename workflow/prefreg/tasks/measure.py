"""Turns people's answers to any task into a Measurement.

`choices` has a row for each person, indexed by its row in the file `source`, and the task's
answer columns as numbers. A list with a column for each row has 1 for safe or sooner, else 0.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.tasks.reading import CARELESS, FAULTS, BadAnswer, Reading, Scale
from prefreg.tasks.task import Task
from prefreg.tasks.utility import Floats

_RANGES = {"identity": (-np.inf, np.inf), "log": (0.0, np.inf), "log1m": (-np.inf, 1.0)}


@dataclass(frozen=True)
class MovingCutoffs:
    """Cut-offs that are `TASKS[task].cutoff_at(values of the preferences given, arguments)`.

    Arguments are NaN where a bound or a row's cut-off stays as it is.
    """

    task: str
    given: list[str]
    lower: Floats  # (cells, k)
    upper: Floats
    rows: Floats  # (rows, k)


@dataclass(frozen=True)
class Measurement:
    """Each distinct answer allows some cells of the line. An interval is the one-cell case.

    `answers` has a row for each distinct answer: `choice` (its label), `value` (the raw choice
    as a number, NaN if there is none), `rows` (how many list rows could be mistaken) and
    `dominated`. If careless answers are modelled, `if_lowest`, `if_highest` and `if_random` are
    the chances that such a person gives it; for no answer they are 1.

    `cells` has `answer`, `lower`, `upper` and `mistakes` (rows that the answer has wrong if the
    preference is in the cell). No answer is one cell, the whole range.
    """

    answer: NDArray[np.int64]  # for each person, a row of `answers`
    answers: pd.DataFrame
    cells: pd.DataFrame  # in the preference's own units, cut to the range of `scale` and `limits`
    scale: Scale  # the population's for a first measure, and otherwise the task's own
    limits: tuple[float, float] | None
    # If mistakes are modelled: each row's cut-off, infinite where one option is always better,
    cutoffs: Floats | None = None
    # and (answers, rows): 1 for the option taken above the cut-off, -1 for the other, 0 for none.
    choices: NDArray[np.int64] | None = None
    moving: MovingCutoffs | None = None

    @property
    def careless(self) -> bool:
        return CARELESS[0] in self.answers

    def likeliest_cells(self) -> NDArray[np.bool_]:
        """For each cell, whether its answer has fewer mistakes in no other."""
        mistakes = self.cells["mistakes"]
        return (mistakes == mistakes.groupby(self.cells["answer"]).transform("min")).to_numpy()


def find_faults(
    task: Task, choices: pd.DataFrame, scale: Scale, source: str = "data"
) -> pd.DataFrame:
    """For each person, whether the answer is `missing`, `inconsistent` or `dominated`."""
    answer, reading = _read(task, choices, scale, source)
    return pd.DataFrame(reading.answers)[FAULTS].iloc[answer].set_axis(choices.index)


def measure(
    task: Task,
    choices: pd.DataFrame,
    scale: Scale,
    limits: tuple[float, float] | None = None,
    source: str = "data",
) -> Measurement:
    """What the answers say about each person's preference. Nobody is dropped."""
    answer, reading = _read(task, choices, scale, source)
    answers, cells = pd.DataFrame(reading.answers), pd.DataFrame(reading.cells)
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
        distinct.drop(columns=["missing", "inconsistent"]).reset_index(drop=True),
        cut.reset_index(drop=True),
        scale,
        limits,
        None if reading.choices is None else _within(reading, scale),
        None if reading.choices is None else reading.choices[distinct.index],
        _moving(task, reading, cut),
    )


def _within(reading: Reading, scale: Scale) -> Floats:
    """The rows' cut-offs. One beyond the scale's range is as good as infinite."""
    cutoffs, (lowest, highest) = np.asarray(reading.cutoffs), _RANGES[scale]
    return np.select([cutoffs <= lowest, cutoffs >= highest], [-np.inf, np.inf], cutoffs)


def _moving(task: Task, reading: Reading, cells: pd.DataFrame) -> MovingCutoffs | None:
    if reading.arguments is None:
        return None
    cutoffs = np.asarray(reading.cutoffs)
    rows = np.where(np.isfinite(cutoffs)[:, None], reading.arguments, np.nan)
    by_cutoff = pd.DataFrame(rows, cutoffs).groupby(level=0).first()
    lower, upper = (by_cutoff.reindex(cells[side]).to_numpy() for side in ("lower", "upper"))
    return MovingCutoffs(task.task, list(task.depends_on.values()), lower, upper, rows)


def _read(
    task: Task, choices: pd.DataFrame, scale: Scale, source: str
) -> tuple[NDArray[np.int64], Reading]:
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
    return answer, reading


def _place(task: Task, choices: pd.DataFrame, source: str, who: NDArray[np.bool_]) -> str:
    return f"{source}, column '{task.answer_columns[0]}', row {choices.index[who][0]}"
