"""Applies the study's policies to people's answers, and measures those who are left."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data.flow import Flow, present
from prefreg.data.responses import Responses, in_columns
from prefreg.errors import InputError
from prefreg.study.preference import ElicitedPreference
from prefreg.tasks.measure import Measurement, find_faults, measure
from prefreg.tasks.own_values import at_own_values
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
    responses: Responses

    @property
    def task(self) -> Task:
        return self.responses.task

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

    def faults(self, numbers: pd.DataFrame) -> pd.DataFrame:
        return find_faults(self.task, numbers, self.scale, self.responses.source)


def measure_preferences(
    preferences: dict[str, ElicitedPreference],
    flow: Flow,
    decided: Mapping[tuple[str, str], Responses],
) -> dict[str, dict[str, Measurement]]:
    """Drop the people that the policies leave out, and measure the others.

    `decided` has the lists with a row for each decision, by preference and measure.
    """
    measures = [
        _Asked(name, each, keys, decided.get((name, each)) or in_columns(task, flow))
        for name, keys in preferences.items()
        for each, task in keys.measures.items()
    ]
    faults = [_inspect(asked, flow) for asked in measures]
    # All drops come first, so that nobody who leaves anyway calls for a policy or is counted.
    left = np.arange(len(flow.first_rows))
    for step, found, needs in _drops(measures, faults):
        flow.drop(step, found[left][flow.person], needs=needs)
        left = left[~found[left]]
    measurements: dict[str, dict[str, Measurement]] = {name: {} for name in preferences}
    for asked, table in zip(measures, faults, strict=True):
        for fault, who in table.iloc[left].items():
            if who.any():
                flow.notes.append(_account_for(asked, str(fault), who))
        measurements[asked.preference][asked.measure] = _measured(asked, flow, measurements)
    return measurements


def _inspect(asked: _Asked, flow: Flow) -> pd.DataFrame:
    """Each person's faults, with notes on whatever is doubtful."""
    task, numbers = asked.task, asked.responses.of(flow)
    faults = asked.faults(numbers)
    if task.options and task.answer_codes and faults["inconsistent"].any():
        swapped = numbers.assign(**{name: 1 - numbers[name] for name in task.answer_columns})
        _refuse_swapped_codes(asked, faults, asked.faults(swapped))
    if not task.parameter_columns:
        population = asked.scale if asked.is_first else None
        flow.notes.extend(task.cautions(asked.name, numbers.to_numpy(), population))
    return faults


def _drops(
    measures: list[_Asked], faults: list[pd.DataFrame]
) -> Iterator[tuple[str, np.ndarray, str]]:
    """Each step's name, the people whom it drops, and a filter that would do the same."""
    both = list(zip(measures, faults, strict=True))
    for name, keys in {asked.preference: asked.keys for asked in measures}.items():
        if keys.missing == "drop":
            lacks = [table["missing"] for asked, table in both if asked.preference == name]
            tasks = list(keys.measures.values())
            needs = " or ".join(present(task.answer_columns) for task in tasks)
            in_rows = any(task.decisions for task in tasks)
            yield f"No complete answer for {name}", np.all(lacks, axis=0), "" if in_rows else needs
    for fault in ("inconsistent", "dominated"):
        for asked, table in both:
            if asked.policy(fault) == "drop":
                yield f"{_FAULTS[fault].capitalize()} for {asked.name}", table[fault].to_numpy(), ""


def _measured(asked: _Asked, flow: Flow, earlier: dict[str, dict[str, Measurement]]) -> Measurement:
    task, numbers, source = asked.task, asked.responses.of(flow), asked.responses.source
    if numbers[task.answer_columns].isna().all(axis=None):
        raise InputError(f"{source}, column '{task.main_column}' has no answers.")
    limits = asked.keys.limits if asked.is_first else None
    found = measure(task, numbers, asked.scale, limits, source)
    if not task.shown_at_own_values:
        return found
    others = [next(iter(earlier[name].values())) for name in task.depends_on.values()]
    return at_own_values(task, found, others)


def _refuse_swapped_codes(asked: _Asked, *faults: pd.DataFrame) -> None:
    """Every policy for inconsistent answers would hide this, and `count` would reverse the sign."""
    stated, swapped = (table["inconsistent"].sum() for table in faults)
    # Random answers are inconsistent either way, and the excess is then under 4 standard errors.
    if stated > 2 * swapped and stated - swapped > 4 * np.sqrt(stated + swapped):
        raise InputError(
            f"{asked.section}: {stated:,} people's answers are inconsistent, but {swapped:,} "
            "would be with the two `codes` swapped. Swap them, or check that `columns` and the "
            "payoffs are in the same order."
        )


def _account_for(asked: _Asked, fault: str, found: pd.Series) -> str:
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
        f"{count}, first in {asked.responses.source}, column '{task.main_column}', row "
        f"{found.index[found.to_numpy()][0]}. Under `{asked.section}`, add {lines}."
    )
