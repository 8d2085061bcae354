"""Turns people's answers to any task into a Measurement.

`choices` has a row for each person, indexed by its row in the file `source`, and the task's
answer and parameter columns as numbers. Written answers stand as the task's `answer_codes` say.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.tasks.reading import CARELESS, FAULTS, NO_ANSWER, BadAnswer, Reading, Scale, stacked
from prefreg.tasks.task import Task
from prefreg.tasks.utility import Floats

MAX_VERSIONS = 2000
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
    """Each distinct answer allows one interval of the line.

    `answers` has a row for each distinct answer: `choice` (its label), `value` (the raw choice
    as a number, NaN if there is none) and `dominated`.
    If careless answers are modelled, `if_lowest`, `if_highest` and `if_random` are
    the chances that such a person gives it; for no answer they are 1.

    `cells` has each one's `lower` and `upper`, which span the whole range for no answer. If
    mistakes are modelled, they span the values at which the answer has fewest.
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
    cut = _best_span(cut).loc[distinct.index]
    return Measurement(
        merged[answer].astype(np.int64),
        distinct.drop(columns=["missing", "inconsistent"]).reset_index(drop=True),
        cut[["lower", "upper"]].reset_index(drop=True),
        scale,
        limits,
        None if reading.choices is None else _within(reading, scale),
        None if reading.choices is None else reading.choices[distinct.index],
        _moving(task, reading, cut),
    )


def _best_span(cells: pd.DataFrame) -> pd.DataFrame:
    """For each answer, from its first cell with the fewest mistakes to its last."""
    fewest = cells.groupby("answer")["mistakes"].transform("min")
    ends = {name: "last" if "upper" in name else "first" for name in cells.columns.drop("answer")}
    return cells[cells["mistakes"] == fewest].groupby("answer").agg(ends)


def _within(reading: Reading, scale: Scale) -> Floats:
    """The rows' cut-offs. One beyond the scale's range is as good as infinite."""
    cutoffs, (lowest, highest) = np.asarray(reading.cutoffs), _RANGES[scale]
    return np.select([cutoffs <= lowest, cutoffs >= highest], [-np.inf, np.inf], cutoffs)


def _moving(task: Task, reading: Reading, cells: pd.DataFrame) -> MovingCutoffs | None:
    if reading.arguments is None:
        return None
    rows = np.where(np.isfinite(np.asarray(reading.cutoffs))[:, None], reading.arguments, np.nan)
    or_fixed = np.vstack([rows, np.full(rows.shape[1], np.nan)])
    lower, upper = or_fixed[cells["lower_row"]], or_fixed[cells["upper_row"]]
    return MovingCutoffs(task.task, list(task.depends_on.values()), lower, upper, rows)


def _read(
    task: Task, choices: pd.DataFrame, scale: Scale, source: str
) -> tuple[NDArray[np.int64], Reading]:
    """Each person's distinct answer, and the reading of those."""
    answer, readings = np.zeros(len(choices), np.int64), []
    given, before = choices[task.answer_columns].to_numpy(float, copy=True), 0
    given[choices[task.parameter_columns].isna().any(axis=1)] = np.nan
    for values, who in _versions(task, choices, given, source):
        marked = np.where(np.isnan(given[who]), np.inf, given[who])
        _, first, own = np.unique(marked, axis=0, return_index=True, return_inverse=True)
        version = ", ".join(f"{name} = {value:.10g}" for name, value in values.items())
        try:
            reading = task.with_values(values).read(given[who[first]], scale)
        except BadAnswer as error:
            place = _place(task, choices, source, who[own == error.position])
            raise InputError(f"{place}: {error}") from None
        except InputError as error:
            place = f"The task in column '{task.main_column}'"
            place += f", with {version} ({source}, row {choices.index[who[0]]})" * bool(values)
            raise InputError(f"{place}: {error}") from None
        labels = reading.answers["choice"]
        if values:
            reading.answers["choice"] = np.where(
                labels == NO_ANSWER, labels, labels + f" ({version})"
            )
        answer[who] = before + own
        before += len(labels)
        readings.append(reading)
    return answer, stacked(readings)


def _versions(
    task: Task, choices: pd.DataFrame, given: Floats, source: str
) -> Iterator[tuple[dict[str, float], NDArray[np.intp]]]:
    """Each set of values in the task's `parameter_columns`, and the people who faced it."""
    names = task.parameter_columns
    if not names:
        yield {}, np.arange(len(choices))
        return
    values, answered = choices[names].to_numpy(float, copy=True), ~np.isnan(given).all(axis=1)
    if not answered.any():
        raise InputError(f"{source}: nobody has both '{task.main_column}' and '{names[0]}'.")
    values[~answered] = values[answered][0]
    distinct, version = np.unique(values, axis=0, return_inverse=True)
    if len(distinct) > MAX_VERSIONS:
        raise InputError(
            f"{source}: {', '.join(names)} make {len(distinct):,} versions of one task, and the "
            f"limit is {MAX_VERSIONS:,}. Round them under `derive`."
        )
    for number, row in enumerate(distinct.tolist()):
        yield dict(zip(names, row, strict=True)), np.flatnonzero(version == number)


def _place(task: Task, choices: pd.DataFrame, source: str, who: NDArray[Any]) -> str:
    return f"{source}, column '{task.main_column}', row {choices.index[who][0]}"
