"""Lists that were recorded with a row for each decision, turned into a row for each person."""

from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.data import ids
from prefreg.data.flow import Flow
from prefreg.data.joined import JoinedFiles
from prefreg.data.responses import Responses, coded
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Mask
from prefreg.expressions.syntax import parse
from prefreg.tasks.reading import BadAnswer
from prefreg.tasks.task import DecisionRows, Task

MAX_DISTINCT = 1000  # decisions with different payoffs, in one list


def gather(
    task: Task, keys: DecisionRows, table: JoinedFiles, id_name: str, flow: Flow
) -> Responses:
    """The decisions of the people still in `flow`. `table` is its own, or a file of decisions."""
    table = replace(table, kept=_own_rows(task, keys, table, id_name, flow))
    who, choice = ids.read_ids(table, id_name).take(table.kept), table[keys.choice]
    names = _telling_apart(task, keys)
    values = np.column_stack([table[name].numbers() for name in names])
    distinct, row = np.unique(values, axis=0, return_inverse=True)
    if len(distinct) > MAX_DISTINCT:
        raise InputError(
            f"{choice.place()} has {len(distinct):,} different decisions, and the limit for one "
            f"list is {MAX_DISTINCT:,}."
        )
    person, people = pd.factorize(who.cells.array)
    _refuse_repeats(choice, who, person * len(distinct) + row)
    try:
        listed = task.with_rows([dict(zip(names, each, strict=True)) for each in distinct.tolist()])
    except BadAnswer as error:
        raise InputError(f"{choice.place(row == error.position)}: {error}") from None
    taken = np.full((len(people), len(distinct)), np.nan)
    taken[person, row] = coded(choice, task.answer_codes)
    opening = choice.cells.index[np.unique(person, return_index=True)[1]]
    numbers = pd.DataFrame(taken, opening, listed.answer_columns)
    return Responses(listed, numbers, pd.Index(people), choice.about.source)


def _telling_apart(task: Task, keys: DecisionRows) -> list[str]:
    return list(dict.fromkeys([*task.parameter_columns, *filter(None, [keys.row])]))


def _own_rows(
    task: Task, keys: DecisionRows, table: JoinedFiles, id_name: str, flow: Flow
) -> np.ndarray:
    """The rows with one of this list's decisions."""
    every = replace(table, kept=np.arange(len(table.parts[0].positions)))
    who = ids.read_ids(every, id_name)
    ids.refuse_near_misses(flow.ids, who)
    own = who.cells.isin(flow.ids.distinct()).to_numpy() & ~every[keys.choice].missing
    if keys.where:
        own = own & (every.evaluate(parse(keys.where), as_condition=True).numbers() == 1)
    blank = np.array([every[name].missing for name in _telling_apart(task, keys)])
    # A row with none of the list's payoffs is another list's. One with only some is damaged.
    for name, gaps in zip(
        _telling_apart(task, keys), blank & own & ~blank.all(axis=0), strict=True
    ):
        if gaps.any():
            raise InputError(
                f"{every[name].place(gaps)} is empty beside a decision. If the row is another "
                "list's, pick this list's rows with `where`."
            )
    rows = np.flatnonzero(own & ~blank.any(axis=0))
    if not len(rows):
        condition = f" where {keys.where}" if keys.where else ""
        raise InputError(f"{every[keys.choice].place()} holds no decision of the list{condition}.")
    # If `keep` left none of them, it was choosing the rows with the outcome.
    kept = np.intersect1d(rows, table.kept)
    return kept if len(kept) else rows


def _refuse_repeats(choice: Column, who: Column, decision: np.ndarray) -> None:
    if (again := pd.Index(decision).duplicated()).any():
        earlier = choice.cells.index[decision == decision[again][0]][0]
        raise InputError(
            f"{choice.place(again)}: '{who.shown(again)}' made the same decision in row {earlier}. "
            "Check `id`. If there are several lists, make each a measure with its own `where`. If "
            "`rounds` repeats them, name this file under `decisions`."
        )


def leave_outcome_rows(flow: Flow, choices: list[str], outcome: list[str], used: list[str]) -> None:
    """An outcome that is copied beside each of a person's decisions is one observation."""
    table = flow.table

    def lacking(names: list[str]) -> Mask:
        return np.all([table[name].missing for name in names], axis=0)

    if outcome:
        has_outcome = np.isin(flow.person, flow.person[~lacking(outcome)])
        flow.drop("Rows with only a decision", ~lacking(choices) & lacking(outcome) & has_outcome)
    if lacking(choices).all() or any(_differs(table[name], flow).any() for name in outcome):
        return
    one_row_each(flow, used, "decisions", "the study has one outcome for each person")


def one_row_each(flow: Flow, used: list[str], rows: str, reason: str) -> None:
    """Keep each person's first row, with whatever values their other `rows` hold."""
    table = flow.table
    for name in used:
        if (differs := _differs(table[name], flow)).any():
            raise InputError(
                f"{table[name].place(differs)} differs between one person's {rows}, but {reason}. "
                "Leave it out, or choose rows with `keep`."
            )
        whole = table.whole(name)
        values = whole.cells.array.copy()
        values[table.kept] = ids.spread_answer(table[name], flow.person).cells.array
        table.columns[table.find(name)] = whole.holding(values)
    flow.drop(f"Further {rows} of the same person", pd.Index(flow.person).duplicated())


def _differs(column: Column, flow: Flow) -> Mask:
    counts = pd.Series(column.cells.array).groupby(flow.person).transform("nunique")
    return counts.to_numpy() > 1
