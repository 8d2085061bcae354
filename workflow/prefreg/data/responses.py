"""Each person's answers to a task, as numbers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data.flow import Flow
from prefreg.data.ids import varies
from prefreg.errors import InputError
from prefreg.expressions.column import Column
from prefreg.expressions.matching import mentions, starts_with
from prefreg.keys import suggest
from prefreg.tasks.task import Task


class Responses(NamedTuple):
    """A task's answer and parameter columns, with a row for each person."""

    task: Task
    numbers: pd.DataFrame  # indexed by the person's first row in the file
    people: pd.Index  # their ids
    source: str

    def of(self, flow: Flow) -> pd.DataFrame:
        """The numbers of the people who are still in the sample, blank where there are none."""
        at = self.people.get_indexer(pd.Index(flow.ids.cells.array[flow.first_rows]))
        return self.numbers.iloc[at].where(np.tile(at[:, None] >= 0, self.numbers.shape[1]))


def in_columns(task: Task, flow: Flow) -> Responses:
    """From columns that hold one value for each person."""
    person, first = flow.person, flow.first_rows
    numbers = {}
    for name in reversed([*task.answer_columns, *task.parameter_columns]):
        column, is_answer = flow.table[name], name in task.answer_columns
        if len(first) < len(person) and (differs := varies(column.cells, person)).any():
            listed = " If each row is one decision, give `codes` and `row`, not `coding`."
            raise InputError(
                f"{column.place(differs)}: the {'answer' if is_answer else 'value'} differs from "
                f"the same person's in row {column.cells.index[first[person[differs][0]]]}. A task "
                "has one for each person: check `id`, or choose rows with `keep`."
                + listed
                * bool(task.options and not task.answer_codes)
            )
        column = column.take(first)
        written = is_answer and task.answer_codes
        numbers[name] = coded(column, task.answer_codes) if written else column.numbers()
    people = pd.Index(flow.ids.cells.array[first])
    return Responses(task, pd.DataFrame(numbers, column.cells.index), people, column.about.source)


def coded(column: Column, codes: dict[str, float]) -> np.ndarray:
    """The number of the code that each cell is, starts with, or alone mentions."""
    # The longest code goes first, in case it starts with a shorter.
    ordered = sorted(codes, key=len, reverse=True)
    numbers = [codes[code] for code in ordered]
    taken = np.select([starts_with(column, code) for code in ordered], numbers, np.nan)
    mentioned = [mentions(column, code) for code in ordered]
    only_one = np.isnan(taken) & (np.sum(mentioned, axis=0) == 1)
    taken = np.where(only_one, np.select(mentioned, numbers), taken)
    if (other := np.isnan(taken) & ~column.missing).any():
        value = column.shown(other)
        raise InputError(
            f"{column.place(other)}: '{value}' is none of the answers that the task lists. "
            f"{suggest(value, codes)}"
        )
    return taken
