"""Builds the sample that a study analyses from its files or DataFrames."""

import numpy as np
import pandas as pd

from prefreg.data import ids
from prefreg.data.answers import measure_preferences
from prefreg.data.cautions import about_formula
from prefreg.data.dataset import Dataset
from prefreg.data.files import from_frame, read_table
from prefreg.data.flow import Flow
from prefreg.data.joined import JoinedFiles
from prefreg.data.outcome_column import outcome_bounds, outcome_column
from prefreg.data.recode import covariate, recode
from prefreg.data.sample import Sample
from prefreg.data.variables import Usage, usage_of
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Metadata
from prefreg.expressions.syntax import parse
from prefreg.study.schema import DataFile, Study


def build_sample(
    study: Study, data: pd.DataFrame | None = None, rounds: pd.DataFrame | None = None
) -> Sample:
    """Read, join, recode, derive, filter and measure. DataFrames replace the study's files."""
    table, notes = _read(study, data, rounds)
    usage = usage_of(study)
    _make_columns(study, table)
    answers = [name for task in study.preferences.values() for name in task.answer_columns]
    for name in usage.columns + answers:
        table.find(name, others=study.preferences)
    flow = _identify(study, table, answers, notes)
    for text in study.keep:
        met = table.evaluate(parse(text), as_condition=True).numbers()
        flow.drop(f"Missing a value for {text}", np.isnan(met))
        flow.drop(f"Keep {text}", met[~np.isnan(met)] == 0, always_list=True)
    _refuse_duplicates(study, flow)
    _drop_incomplete(study, usage.columns, flow)
    measurements = measure_preferences(study.preferences, flow)

    person, order = flow.person, np.argsort(flow.person, kind="stable")
    columns = _typed_columns(study, usage, table)
    notes.extend(about_formula(study, columns))
    cells = {name: columns[name].cells.array for name in usage.columns}
    rows = pd.DataFrame(cells, pd.RangeIndex(len(person)))
    constant = [name for name in cells if not ids.varies(rows[name], person).any()]
    people = rows.loc[flow.first_rows, constant].assign(id=flow.ids.cells.array[flow.first_rows])
    return Sample(
        people=people[list(dict.fromkeys(["id", *constant]))].reset_index(drop=True),
        rows=rows.iloc[order].reset_index(drop=True),
        codebook={name: column.about for name, column in columns.items()},
        person=pd.Series(person[order]),
        measurements=measurements,
        flow=flow.frame(),
        notes=list(dict.fromkeys([*(n for part in table.parts for n in part.data.notes), *notes])),
    )


def _read(
    study: Study, data: pd.DataFrame | None, rounds: pd.DataFrame | None
) -> tuple[JoinedFiles, list[str]]:
    people = _file_or_frame(study.data, data, "data")
    if rounds is None and study.rounds is None:
        return ids.one_file(people), []
    if not study.id:
        raise InputError("The study needs `id`, the column that joins `data` and `rounds`.")
    repeated = _file_or_frame(study.rounds, rounds, "rounds")
    table, absent = ids.two_files(people, repeated, study.id, study.rounds_id or study.id)
    note = f"People in {people.source} with no row in {table.source}: {absent}."
    return table, [note] if absent else []


def _file_or_frame(source: DataFile | None, frame: pd.DataFrame | None, key: str) -> Dataset:
    if frame is not None:
        return from_frame(frame, key, source.missing if source else ())
    if source is None:
        raise InputError(f"The study names no data. Add a line such as `{key}: my_file.csv`.")
    return read_table(source)


def _make_columns(study: Study, table: JoinedFiles) -> None:
    if study.id in table.names:
        table.whole(str(study.id), is_id=True)
    for name, changes in study.recode.items():
        table.columns[table.find(name)] = recode(table.whole(name), changes)
    for name, text in study.derive.items():
        column = table.evaluate(parse(text))
        table.columns[name] = Column(column.cells.rename(name), column.about)


def _identify(study: Study, table: JoinedFiles, answers: list[str], notes: list[str]) -> Flow:
    """Start the flow, with only rows that belong to someone."""
    if not study.id:
        return Flow(table, Column(pd.Series(table.row_numbers.astype("str"))), notes)
    flow = Flow(table, ids.read_ids(table, study.id), notes)
    person = pd.factorize(flow.ids.cells.array)[0]
    for name in answers if flow.ids.cells.duplicated().any() else ():
        table.columns[table.find(name)] = ids.spread_answer(table.whole(name), person)
    flow.drop(f"Missing {study.id}", person < 0)
    for people in table.parts[1:]:
        flow.drop(f"Not in {people.data.source}", people.positions[table.kept] < 0)
    return flow


def _refuse_duplicates(study: Study, flow: Flow) -> None:
    table = flow.table
    if len(table.parts) > 1:
        people = table.parts[1]
        positions, first = np.unique(people.positions[table.kept], return_index=True)
        cells = flow.ids.cells.iloc[first].set_axis(people.data.cells.index[positions])
        listed = Column(cells.rename(study.id), Metadata(people.data.source))
        ids.refuse_repeats(listed, "Give each person one row there, or choose one with `keep`.")
    elif not study.id and study.random_effect is None:
        for name in ids.round_columns(table.names):
            if len(table[name].distinct()) > 1:
                raise InputError(
                    f"{table.source} has several values of '{name}', but the study has no `id`. "
                    "Name the column that identifies people or, if every row is a different "
                    "person, add `random_effect: false`."
                )
    elif study.random_effect is None and (np.bincount(flow.person) > 1).mean() < 0.5:
        ids.refuse_repeats(
            flow.ids,
            "Most people have one row. Remove the duplicate or, if these are repeated outcomes, "
            "add `random_effect: true`.",
        )


def _drop_incomplete(study: Study, used: list[str], flow: Flow) -> None:
    bounds = [name for name in (study.outcome.lower, study.outcome.upper) if name]
    if bounds:
        empty = [flow.table[name].missing for name in bounds]
        flow.drop(f"Missing both {' and '.join(bounds)}", empty[0] & empty[1])
    for name in used:
        if name not in bounds:
            flow.drop(f"Missing {name}", flow.table[name].missing)


def _typed_columns(study: Study, usage: Usage, table: JoinedFiles) -> dict[str, Column]:
    columns = {}
    if (lower := study.outcome.lower) and (upper := study.outcome.upper):
        columns[lower], columns[upper] = outcome_bounds(table[lower], table[upper])
    elif usage.outcome:
        columns[usage.outcome] = outcome_column(study, table[usage.outcome])
    others = (name for name in usage.columns if name not in columns)
    return columns | {name: covariate(table[name], name in usage.categorical) for name in others}
