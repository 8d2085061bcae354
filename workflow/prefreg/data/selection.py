"""Builds the sample that a study analyses from its files or DataFrames."""

import numpy as np
import pandas as pd

from prefreg.data import ids
from prefreg.data.answers import measure_preferences
from prefreg.data.cautions import about_formula
from prefreg.data.expressions import evaluate
from prefreg.data.files import from_frame, read_table
from prefreg.data.flow import Flow
from prefreg.data.outcomes import outcome_bounds, outcome_column
from prefreg.data.recode import covariate, recode
from prefreg.data.sample import Sample
from prefreg.data.table import Table
from prefreg.data.values import labels_of
from prefreg.errors import InputError
from prefreg.expressions.formula import columns_used
from prefreg.study.schema import DataFile, Study


def build_sample(
    study: Study, data: pd.DataFrame | None = None, rounds: pd.DataFrame | None = None
) -> Sample:
    """Read, join, recode, derive, filter and measure. DataFrames replace the study's files."""
    table, notes = _read(study, data, rounds)
    _make_columns(study, table)
    outcome = study.formula.partition("~")[0].strip().strip("`")
    used = sorted(columns_used(study), key=lambda name: (name != outcome, name))
    answers = [name for task in study.preferences.values() for name in task.answer_columns]
    for name in used + answers:
        table.find(name, others=study.preferences)
    flow = _identify(study, table, answers, notes)
    for text in study.keep:
        met = evaluate(text, table, as_condition=True).to_numpy()
        flow.drop(f"Missing a value for {text}", np.isnan(met))
        flow.drop(f"Keep {text}", met[~np.isnan(met)] == 0, always_list=True)
    _refuse_duplicates(study, flow)
    _drop_incomplete(study, used, flow)
    measurements = measure_preferences(study.preferences, flow)

    person, order = flow.person, np.argsort(flow.person, kind="stable")
    columns = _typed_columns(study, outcome, used, table)
    notes.extend(about_formula(study, columns))
    rows = pd.DataFrame({name: columns[name].array for name in used}, pd.RangeIndex(len(person)))
    constant = [name for name in used if not ids.varies(rows[name], person).any()]
    people = rows.loc[flow.first_rows, constant].assign(id=flow.ids.array[flow.first_rows])
    people = people[list(dict.fromkeys(["id", *constant]))].reset_index(drop=True)
    rows = rows.iloc[order].reset_index(drop=True)
    labels = {name: found for name in used if (found := labels_of(table.whole(name)))}
    rows.attrs["labels"] = people.attrs["labels"] = labels
    return Sample(people, rows, pd.Series(person[order]), measurements, flow.frame(), notes)


def _read(
    study: Study, data: pd.DataFrame | None, rounds: pd.DataFrame | None
) -> tuple[Table, list[str]]:
    people = ids.with_id(_file_or_frame(study.data, data, "data"), study.id)
    notes = list(people.attrs["notes"])
    if rounds is None and study.rounds is None:
        return ids.one_file(people), notes
    if not study.id:
        raise InputError("The study needs `id`, the column that joins `data` and `rounds`.")
    rounds_id = study.rounds_id or study.id
    repeated = ids.with_id(_file_or_frame(study.rounds, rounds, "rounds"), rounds_id)
    table, absent = ids.two_files(people, repeated, study.id, rounds_id)
    notes += repeated.attrs["notes"]
    if absent:
        notes.append(f"People in {people.attrs['source']} with no row in {table.source}: {absent}.")
    return table, notes


def _file_or_frame(source: DataFile | None, frame: pd.DataFrame | None, key: str) -> pd.DataFrame:
    if frame is not None:
        return from_frame(frame, key, source.missing if source else ())
    if source is None:
        raise InputError(f"The study names no data. Add a line such as `{key}: my_file.csv`.")
    return read_table(source)


def _make_columns(study: Study, table: Table) -> None:
    for name, changes in study.recode.items():
        table.columns[table.find(name)] = recode(table.whole(name), changes)
    for name, text in study.derive.items():
        column = evaluate(text, table)
        for about in ("labels", "levels"):
            if column.name in column.attrs.get(about, {}):
                column.attrs[about] = {name: column.attrs[about][column.name]}
        table.columns[name] = column.rename(name)


def _identify(study: Study, table: Table, answers: list[str], notes: list[str]) -> Flow:
    """Start the flow, with only rows that belong to someone."""
    if not study.id:
        return Flow(table, pd.Series(table.row_numbers.astype("str")), notes)
    flow = Flow(table, ids.as_ids(table[study.id]), notes)
    person = pd.factorize(flow.ids.array)[0]
    for name in answers if flow.ids.duplicated().any() else ():
        table.columns[table.find(name)] = ids.spread_answer(table.whole(name), person)
    flow.drop(f"Missing {study.id}", person < 0)
    for people in table.parts[1:]:
        flow.drop(f"Not in {people.frame.attrs['source']}", people.positions[table.kept] < 0)
    return flow


def _refuse_duplicates(study: Study, flow: Flow) -> None:
    table = flow.table
    if len(table.parts) > 1:
        people = table.parts[1]
        positions, first = np.unique(people.positions[table.kept], return_index=True)
        listed = flow.ids.iloc[first].set_axis(people.frame.index[positions]).rename(study.id)
        listed.attrs["source"] = people.frame.attrs["source"]
        ids.refuse_repeats(listed, "Give each person one row there, or choose one with `keep`.")
    elif not study.id and study.random_effect is None:
        for name in ids.round_columns(table.parts[0].frame):
            if table[name].nunique() > 1:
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
        empty = [flow.table[name].isna().to_numpy() for name in bounds]
        flow.drop(f"Missing both {' and '.join(bounds)}", empty[0] & empty[1])
    for name in used:
        if name not in bounds:
            flow.drop(f"Missing {name}", flow.table[name].isna().to_numpy())


def _typed_columns(
    study: Study, outcome: str, used: list[str], table: Table
) -> dict[str, pd.Series]:
    columns = {}
    if (lower := study.outcome.lower) and (upper := study.outcome.upper):
        columns[lower], columns[upper] = outcome_bounds(table[lower], table[upper])
    elif outcome in used:
        columns[outcome] = outcome_column(study, table[outcome])
    return columns | {name: covariate(table[name]) for name in used if name not in columns}
