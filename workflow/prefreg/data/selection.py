"""Builds the sample that a study analyses from its files or DataFrames."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from prefreg.data import ids
from prefreg.data.answers import measure_preferences
from prefreg.data.cautions import about_formula
from prefreg.data.clustering import refuse_clusters
from prefreg.data.dataset import Dataset
from prefreg.data.decisions import gather, leave_outcome_rows, one_row_each
from prefreg.data.derived import arithmetic_sources, derive, link_derived
from prefreg.data.files import from_frame, read_table
from prefreg.data.flow import Flow, present
from prefreg.data.groups import find_groups, means_person
from prefreg.data.joined import JoinedFiles
from prefreg.data.lags import lagged
from prefreg.data.no_answer import refuse_no_answer
from prefreg.data.outcome_column import outcome_bounds, outcome_column
from prefreg.data.recode import covariate, recode
from prefreg.data.repeats import refuse_duplicates
from prefreg.data.responses import Responses
from prefreg.data.sample import Sample
from prefreg.data.variables import Usage, find_spellings, refuse_cut_formula, respelt, usage_of
from prefreg.data.waves import split_waves
from prefreg.errors import InputError
from prefreg.expressions.column import Column
from prefreg.expressions.formula import read_formula
from prefreg.expressions.syntax import names_in, parse
from prefreg.families import FAMILIES
from prefreg.study.data_file import DataFile
from prefreg.study.schema import Study


def build_sample(
    study: Study,
    data: pd.DataFrame | None = None,
    rounds: pd.DataFrame | None = None,
    decisions: pd.DataFrame | None = None,
) -> Sample:
    """Read, join, recode, derive, filter and measure. DataFrames replace the study's files."""
    table, notes = _read(study, data, rounds)
    table.lagged = partial(lagged, table, study.id)
    spellings = _make_columns(study, table)
    study = respelt(study, spellings)
    usage = usage_of(study)
    answers = [name for task in study.preferences.values() for name in task.answer_columns]
    parameters = [name for each in study.preferences.values() for name in each.parameter_columns]
    for name in answers + parameters:
        table.find(name)
    flow = _identify(study, table, answers + parameters, notes)
    for text in study.keep:
        met = table.evaluate(node := parse(text), as_condition=True).numbers()
        lacking = [name for name in names_in(node) if table.has(name) and table[name].missing.any()]
        flow.drop(f"Missing a value for {text}", np.isnan(met), needs=present(lacking))
        flow.drop(f"Keep {text}", met[~np.isnan(met)] == 0, always_list=True)
    decided = _gather_decisions(study, usage, flow, decisions)
    refuse_duplicates(study, flow, answers)
    grouped_by = [name for name in usage.group_columns if not means_person(study, table, name)]
    if study.explained:
        one_row_each(flow, usage.columns + grouped_by, "rows", "they answered the task only once")
    _drop_incomplete(study, usage, flow, grouped_by)
    measurements = measure_preferences(study.preferences, flow, decided)
    flow.refuse_heavy_losses()

    person, order = flow.person, np.argsort(flow.person, kind="stable")
    columns = _typed_columns(study, usage, table)
    notes.extend(about_formula(study, columns))
    columns = link_derived(table, columns, usage.covariates, usage.in_c)
    groups = {by: find_groups(study, flow, by) for by in usage.groupings}
    refuse_clusters(flow, usage, groups.values(), study.independent)
    cells = {name: columns[name].cells.array for name in [*_in_order(usage), *columns]}
    rows = pd.DataFrame(cells, pd.RangeIndex(len(person)))
    constant = [name for name in cells if not ids.varies(rows[name], person).any()]
    people = rows.loc[flow.first_rows, constant].assign(id=flow.ids.cells.array[flow.first_rows])
    return Sample(
        people=people[list(dict.fromkeys(["id", *constant]))].reset_index(drop=True),
        rows=rows.iloc[order].reset_index(drop=True),
        codebook={name: column.about for name, column in columns.items()},
        spellings=spellings,
        person=pd.Series(person[order]),
        individual=pd.Series(flow.individual[order]),
        groups={by: each._replace(codes=each.codes[order]) for by, each in groups.items()},
        measurements=measurements,
        flow=flow.frame(),
        notes=list(dict.fromkeys([*(n for part in table.parts for n in part.data.notes), *notes])),
    )


def _read(
    study: Study, data: pd.DataFrame | None, rounds: pd.DataFrame | None
) -> tuple[JoinedFiles, list[str]]:
    files = {"data": _file_or_frame(study.data, data, "data")}
    if rounds is not None or study.rounds:
        if not study.id:
            raise InputError("The study needs `id`, the column that joins `data` and `rounds`.")
        files = {"rounds": _file_or_frame(study.rounds, rounds, "rounds")} | files
    if study.covariates:
        files["covariates"] = read_table(study.covariates)
    first, *others = files
    table, notes = ids.one_file(files[first], first), []
    for key in others:
        own_id = study.rounds_id if key == "data" and study.rounds_id else study.id
        table, absent = ids.with_people(table, str(own_id), key, files[key], str(study.id))
        if absent:
            notes.append(f"People in {files[key].source} with no row in {table.source}: {absent}.")
    return table, notes


def _gather_decisions(
    study: Study, usage: Usage, flow: Flow, frame: pd.DataFrame | None
) -> dict[tuple[str, str], Responses]:
    """By preference and measure, from a file of their own or from among the outcome's rows."""
    table = flow.table
    if frame is not None or study.decisions:
        table = ids.one_file(_file_or_frame(study.decisions, frame, "decisions"))
    found = {
        (name, measure): gather(task, task.decisions, table, str(study.id), flow)
        for name, preference in study.preferences.items()
        for measure, task in preference.measures.items()
        if task.decisions
    }
    if table is not flow.table:
        flow.notes.extend(table.parts[0].data.notes)
    elif found:
        choices = [responses.task.main_column for responses in found.values()]
        outcome = [study.outcome.lower, study.outcome.upper]
        outcome = outcome if study.outcome.lower else [*read_formula(study.formula)[0].columns]
        outcome_columns = [name for name in usage.columns if name in outcome]
        leave_outcome_rows(flow, choices, outcome_columns, usage.columns)
    return found


def _file_or_frame(source: DataFile | None, frame: pd.DataFrame | None, key: str) -> Dataset:
    if frame is not None:
        return from_frame(frame, key, source.missing if source else ())
    if source is None:
        raise InputError(f"The study names no data. Add a line such as `{key}: my_file.csv`.")
    return read_table(source)


def _make_columns(study: Study, table: JoinedFiles) -> dict[str, str]:
    """Recode and derive. Gives the study's other spellings of its variables."""
    usage = usage_of(study)
    for name in filter(table.has, usage.in_c | set(usage.group_columns).difference(usage.columns)):
        table.uses[table.find(name)] = "categories"
    if study.id:
        ids.id_columns(table, study.id)
    for name, changes in study.recode.items():
        table.columns[table.find(name)] = recode(table.whole(name), changes)
    derive(table, study.derive)
    refuse_cut_formula(study, table)
    return find_spellings(study, table)


def _identify(study: Study, table: JoinedFiles, answers: list[str], notes: list[str]) -> Flow:
    """Start the flow, with only rows that belong to someone."""
    if not study.id:
        return Flow(table, Column(pd.Series(table.row_numbers.astype("str"))), notes)
    units = whose = ids.read_ids(table, study.id)
    if study.explained:
        units, whose = split_waves(table, study.id, answers)
    flow = Flow(table, units, notes, whose)
    person = pd.factorize(flow.ids.cells.array)[0]
    for name in answers if flow.ids.cells.duplicated().any() else ():
        table.columns[table.find(name)] = ids.spread_answer(table.whole(name), person)
    flow.drop(f"Missing {study.id}", person < 0)
    for people in table.parts[1:]:
        flow.drop(f"Not in {people.data.source}", people.positions[table.kept] < 0)
    return flow


def _in_order(usage: Usage) -> list[str]:
    return sorted(usage.columns, key=lambda name: (name != usage.outcome, name))


def _drop_incomplete(study: Study, usage: Usage, flow: Flow, grouped_by: list[str]) -> None:
    bounds = [name for name in (study.outcome.lower, study.outcome.upper) if name]
    if bounds:
        empty = flow.table[bounds[0]].missing & flow.table[bounds[1]].missing
        flow.drop(f"Missing both {' and '.join(bounds)}", empty, needs=present(bounds, "or"))
    for name in _in_order(usage) + grouped_by:
        if name not in bounds:
            flow.drop(f"Missing {name}", flow.table[name].missing, needs=present([name]))


def _typed_columns(study: Study, usage: Usage, table: JoinedFiles) -> dict[str, Column]:
    def check_codes(column: Column, is_scale: bool = False) -> None:
        if study.no_answer_codes == "refuse":
            refuse_no_answer(column, is_scale)

    columns = {}
    if (lower := study.outcome.lower) and (upper := study.outcome.upper):
        columns[lower], columns[upper] = outcome_bounds(table[lower], table[upper])
    elif usage.outcome:
        columns[usage.outcome] = outcome_column(study, table[usage.outcome])
        check_codes(columns[usage.outcome], is_scale=FAMILIES[study.family].categorical)
    for name in arithmetic_sources(table, usage.amounts.intersection(usage.columns)):
        check_codes(table[name])
    for name in (name for name in usage.columns if name not in columns):
        column = covariate(table[name], name in usage.categorical)
        if name in usage.amounts and column.is_numeric:
            check_codes(column)
        about = replace(column.about, reference=usage.references.get(name))
        columns[name] = replace(column, about=about)
    return columns
