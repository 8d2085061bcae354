"""Finds each person's answers to the tasks, and applies the study's policies to them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data.flow import Flow, present
from prefreg.data.ids import varies
from prefreg.errors import InputError
from prefreg.expressions.column import Column
from prefreg.expressions.matching import mentions, starts_with
from prefreg.keys import suggest
from prefreg.study.preference import ElicitedPreference
from prefreg.tasks.measure import Measurement, find_faults, measure
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Task

_KEPT_AS = {
    ("missing", "keep"): "kept, on the assumption that it is missing at random",
    ("inconsistent", "count"): "kept, by counting the choices",
    ("inconsistent", "mistakes"): "kept, with their mistakes modelled",
    ("dominated", "keep"): "kept, as the nearest choice that is not dominated",
    ("dominated", "careless"): "kept, as an answer that may be careless",
    ("dominated", None): "kept, as a mistake",
}
_FAULTS = {
    "missing": "no complete answer",
    "inconsistent": "an inconsistent answer",
    "dominated": "a dominated choice",
}


class _Asked(NamedTuple):
    """One measure of one preference."""

    preference: str
    measure: str
    keys: ElicitedPreference

    @property
    def task(self) -> Task:
        return self.keys.measures[self.measure]

    @property
    def scale(self) -> Scale:
        return self.keys.scale_of(self.measure)

    @property
    def is_first(self) -> bool:
        return self.measure == next(iter(self.keys.measures))

    @property
    def name(self) -> str:
        return self.preference + f" ({self.measure})" * (len(self.keys.measures) > 1)

    @property
    def section(self) -> str:
        return ".".join(["preferences", self.preference, *self.keys.path_to(self.measure)])

    def policy(self, fault: str) -> str | None:
        # Whoever is still in the sample despite a missing answer is kept.
        return "keep" if fault == "missing" else self.task.policy(fault)

    def faults(self, choices: pd.DataFrame, source: str) -> pd.DataFrame:
        return find_faults(self.task, choices, self.scale, source)


def measure_preferences(
    preferences: dict[str, ElicitedPreference], flow: Flow
) -> dict[str, dict[str, Measurement]]:
    """Drop the people that the policies leave out, and measure the others."""
    measures = [
        _Asked(name, each, keys) for name, keys in preferences.items() for each in keys.measures
    ]
    for asked in measures:
        choices, source = _choices(asked.task, flow)
        _refuse_swapped_codes(asked, choices, source)
        values = choices[asked.task.answer_columns].to_numpy()
        flow.notes.extend(
            asked.task.cautions(asked.name, values, asked.scale if asked.is_first else None)
        )
    # All drops come first, so that nobody who leaves anyway calls for a policy or is counted.
    for name, keys in preferences.items():
        if keys.missing == "drop":
            own = (asked for asked in measures if asked.preference == name)
            lacks = [asked.faults(*_choices(asked.task, flow))["missing"] for asked in own]
            needs = " or ".join(present(task.answer_columns) for task in keys.measures.values())
            step, rows = f"No complete answer for {name}", np.all(lacks, axis=0)[flow.person]
            flow.drop(step, rows, needs=needs)
    for fault in ("inconsistent", "dominated"):
        for asked in measures:
            if asked.policy(fault) == "drop":
                found = asked.faults(*_choices(asked.task, flow))[fault].to_numpy()
                flow.drop(f"{_FAULTS[fault].capitalize()} for {asked.name}", found[flow.person])
    measurements: dict[str, dict[str, Measurement]] = {name: {} for name in preferences}
    for asked in measures:
        choices, source = _choices(asked.task, flow)
        for fault, found in asked.faults(choices, source).items():
            if found.any():
                flow.notes.append(_account_for(asked, str(fault), found, source))
        if choices.isna().all(axis=None):
            raise InputError(f"{flow.table[asked.task.answer_columns[0]].place()} has no answers.")
        measurements[asked.preference][asked.measure] = measure(
            asked.task, choices, asked.scale, asked.keys.limits if asked.is_first else None, source
        )
    return measurements


def _refuse_swapped_codes(asked: _Asked, choices: pd.DataFrame, source: str) -> None:
    """Every policy for inconsistent answers would hide this, and `count` would reverse the sign."""
    if not (asked.task.options and asked.task.answer_codes):
        return
    stated, swapped = (
        asked.faults(each, source)["inconsistent"].sum() for each in (choices, 1 - choices)
    )
    # Random answers are inconsistent either way, and the excess is then under 4 standard errors.
    if stated > 2 * swapped and stated - swapped > 4 * np.sqrt(stated + swapped):
        raise InputError(
            f"{asked.section}: {stated:,} people's answers are inconsistent, but {swapped:,} "
            "would be with the two `codes` swapped. Swap them, or check that `columns` and the "
            "payoffs are in the same order."
        )


def _account_for(asked: _Asked, fault: str, found: pd.Series, source: str) -> str:
    """A note on the people kept despite a fault, or a request for a policy."""
    task, policy = asked.task, asked.policy(fault)
    count = f"{found.sum():,} of {len(found):,} people gave {_FAULTS[fault]} for {asked.name}"
    if policy or task.policy("inconsistent") == "mistakes":
        return f"{count}: {_KEPT_AS[fault, policy]}."
    options = ["keep"] if fault == "dominated" else ["count"]
    if fault == "inconsistent" and len(task.answer_columns) > 1:
        options.insert(0, "mistakes")
    lines = " or ".join(f"`{fault}: {option}`" for option in [*options, "drop"])
    raise InputError(
        f"{count}, first in {source}, column '{task.answer_columns[0]}', row "
        f"{found.index[found.to_numpy()][0]}. Under `{asked.section}`, add {lines}."
    )


def _choices(task: Task, flow: Flow) -> tuple[pd.DataFrame, str]:
    """The task's columns as numbers, with a row for each person, and the file they are in."""
    person, first = flow.person, flow.first_rows
    numbers = {}
    for name in reversed(task.answer_columns):
        column = flow.table[name]
        if len(first) < len(person) and (differs := varies(column.cells, person)).any():
            raise InputError(
                f"{column.place(differs)}: the answer differs from the same person's in row "
                f"{column.cells.index[first[person[differs][0]]]}. A task has one answer for each "
                "person: check `id`, or choose rows with `keep`."
            )
        column = column.take(first)
        if task.answer_codes:
            numbers[name] = _options_taken(column, task.answer_codes)
        else:
            numbers[name] = column.numbers()
    return pd.DataFrame(numbers, column.cells.index), column.about.source


def _options_taken(column: Column, codes: dict[str, float]) -> np.ndarray:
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
