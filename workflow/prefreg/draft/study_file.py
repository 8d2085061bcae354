"""Writes a first study file for a data file."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.data.files import read_table
from prefreg.draft import roles
from prefreg.draft.quoting import entry, one_line, scalar, term
from prefreg.draft.recognition import UNKNOWN, TaskDraft, find_tasks
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text
from prefreg.study.schema import DataFile

MAX_LISTED = 500  # columns


def write_draft(source: DataFile, path: Path) -> str:
    """Draft a study file at `path`, which must not exist yet, and return its text."""
    text = draft_study(source, path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        cause = "it exists already" if path.exists() else error.strerror
        raise InputError(f"Cannot write {path}: {cause}. Give another name with --out.") from None
    return text


def draft_study(source: DataFile, folder: Path) -> str:
    """The text of a study file that is to be kept in `folder`."""
    data = read_table(source)
    table = data.frame()
    tasks = find_tasks(table, {name: about.question for name, about in data.described.items()})
    preferences = _preferences(tasks, table)
    answers = [column for task in preferences.values() for column in task.columns]
    identifier = roles.find_id(table, answers)
    named = ", ".join(map(scalar, identifier))
    taken = {*identifier, *(column for task in tasks for column in task.columns)}
    # A formula has no way to name a column with a backtick in it.
    others = table[[name for name in table.columns if name not in taken and "`" not in name]]

    lines = [
        "# Settle each FILL IN, confirm each CHECK, then run `prefreg check` on this file.",
        "",
        *_data(source, folder),
        entry(
            f"id: [{named}]" if identifier[1:] else f"id: {named}",
            "CHECK: rows with the same id are one person",
        )
        if identifier
        else entry("# id:", "needed if a person has several rows"),
        "",
        *_regression(others, [task.regressor(name) for name, task in preferences.items()]),
        "",
        "preferences:",
    ]
    for name, task in preferences.items():
        lines += [f"  {name}:", *(f"    {line}" for line in task.lines)]
    lines += [
        f"# {one_line(task.columns[0], 60)} may also be a task: {task.task}."
        for task in tasks
        if task not in preferences.values()
    ][:10]
    lines += [
        "",
        "# Optional, for example:",
        "# recode: {gender: {Other: null}}",
        "# derive: {age: 2025 - year_of_birth}",
        "# keep: [age >= 18]",
        "",
        *_inventory(table, data),
    ]
    return "\n".join(lines) + "\n"


def _preferences(tasks: list[TaskDraft], table: pd.DataFrame) -> dict[str, TaskDraft]:
    """The first risk task and the first time task, under names that no column has."""
    columns = {column.casefold() for column in table.columns}
    chosen: dict[str, TaskDraft] = {}
    for task in sorted(tasks, key=lambda task: task.preference != "r") or [UNKNOWN]:
        name = task.preference
        while name in columns:
            name += "_task"
        chosen.setdefault(name, task)
    return chosen


def _data(source: DataFile, folder: Path) -> list[str]:
    path = scalar(Path(os.path.relpath(source.path, folder)).as_posix())
    keys = source.model_dump(exclude_defaults=True, exclude={"path"})
    if not keys:
        return [entry(f"data: {path}", "relative to this file")]
    values = {
        key: scalar(value) if isinstance(value, str) else value for key, value in keys.items()
    }
    if source.missing:
        values["missing"] = f"[{', '.join(map(scalar, source.missing))}]"
    return ["data:", f"  path: {path}", *(f"  {key}: {value}" for key, value in values.items())]


def _regression(table: pd.DataFrame, regressors: list[str]) -> list[str]:
    covariates = roles.find_covariates(table)
    outcome = roles.find_outcome(table.drop(columns=covariates))
    terms = [
        f"C({term(name)})" if roles.is_coded(table[name]) else term(name) for name in covariates
    ]
    formula = f"{term(outcome or 'OUTCOME')} ~ {' + '.join([*regressors, *terms])}"
    family = roles.family_of(table[outcome]) if outcome else "logit"
    plain = formula.isascii() and "`" not in formula
    return [
        "# CHECK: the outcome and the covariates are guesses. The columns are listed below."
        if outcome
        else "# FILL IN: put one of the columns listed below in place of OUTCOME.",
        f"formula: {formula if plain else scalar(formula)}",
        entry(
            f"family: {family}", "probit, logit, ordered_probit, ordered_logit, linear, interval"
        ),
        *(_censoring(table[outcome]) if outcome and family == "linear" else []),
    ]


def _censoring(outcome: pd.Series) -> list[str]:
    """A line to use if the outcome piles up at an end of its range."""
    ends = {"censor_below": outcome.min(), "censor_above": outcome.max()}
    piles = [
        f"{key}: {end:g}"
        for key, end in ends.items()
        if (outcome == end).sum() >= max(5, len(outcome) / 20)
    ]
    line = f"# outcome: {{{', '.join(piles)}}}"
    return [entry(line, "CHECK: if it is censored, use this with family interval")] if piles else []


def _inventory(table: pd.DataFrame, data: Dataset) -> list[str]:
    names = list(table.columns[:MAX_LISTED])
    width = min(max(map(len, names)), 32)
    lines = [f"# {one_line(note, 200)}" for note in data.notes]
    lines.append(f"# The file has {len(table):,} rows and these columns:")
    for name in names:
        question = data.about(name).question or name
        about = _contents(table[name], data.about(name).labels)
        about += f" ({one_line(question, 60)})" * (question != name)
        lines.append(f"#   {one_line(name, 200):<{width}}  {about}")
    if more := table.shape[1] - len(names):
        lines.append(f"#   and {more:,} more")
    return lines


def _contents(column: pd.Series, labels: Mapping[str, str]) -> str:
    """Values are shown only where they are few and repeat, since study files get shared."""
    values = sorted(column.dropna().unique())
    if not values:
        return "empty"
    if len(values) <= min(7, column.count() / 2):
        texts = (f"{x} = {labels[x]}" if x in labels else x for x in map(as_text, values))
        shown = " | ".join(one_line(text, 24) for text in texts)
    elif column.dtype == float:
        shown = f"{values[0]:g} to {values[-1]:g}"
    else:
        shown = f"text, {len(values):,} different values"
    missing = column.isna().sum()
    return f"{shown}; {missing:,} missing" if missing else shown
