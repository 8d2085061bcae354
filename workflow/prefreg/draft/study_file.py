"""Writes a first study file for a data file."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from prefreg.data.column_names import words
from prefreg.data.files import read_table
from prefreg.draft import roles
from prefreg.draft.inventory import inventory
from prefreg.draft.quoting import entry, one_line, scalar
from prefreg.draft.recognition import TaskDraft, find_tasks
from prefreg.draft.regression import listed, regression
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile
from prefreg.tasks import TASKS

MAX_MEASURES = 6
_LIKE_A_TASK = re.compile(r"risk|loss|lotter|gambl|switch|choice|patien|discount")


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
    questions = {name: about.question for name, about in data.described.items()}
    tasks, possible = find_tasks(table, questions, roles.find_id(table, []))
    preferences = _preferences(tasks, table)
    used = [task for measures in preferences.values() for task in measures]
    possible += [task for task in tasks if not any(task is each for each in used)]
    identifier = roles.find_id(table, [c for t in used if not t.score.empty for c in t.columns])
    taken = {*identifier, *(column for task in tasks + possible for column in task.columns)}
    # A formula has no way to name a column with a backtick in it.
    others = table[[name for name in table.columns if name not in taken and "`" not in name]]
    regressors = {name: measures[0].regressor(name) for name, measures in preferences.items()}
    unknown = _unused("r", table.columns)
    lines = [
        "# Settle each FILL IN, confirm each CHECK, then run `prefreg check` on this file.",
        "",
        *_data(source, folder),
        _id(identifier),
        "",
        *regression(data, others, identifier, regressors or {unknown: unknown}),
        "",
        "preferences:",
        *_indented(_measured(preferences) if preferences else _unknown(table)),
        *(f"# {one_line(t.columns[0], 60)} may be a task: {t.task}." for t in possible[:10]),
        "",
        "# Optional, for example:",
        "# recode: {gender: {Other: null}}",
        "# derive: {age: 2025 - year_of_birth}",
        "# keep: [age >= 18]",
        "",
        *inventory(table, data),
    ]
    return "\n".join(lines) + "\n"


def _preferences(tasks: list[TaskDraft], table: pd.DataFrame) -> dict[str, list[TaskDraft]]:
    """The tasks by what they measure, in the order in which preferences depend on each other."""
    preferences: dict[str, list[TaskDraft]] = {}
    for task in sorted(
        tasks, key=lambda task: (task.preference != "r", task.preference != "delta")
    ):
        name = _unused(task.preference, table.columns)
        if name in preferences or TASKS[task.task].direction_known:
            preferences.setdefault(name, []).append(task)
    return {name: measures[:MAX_MEASURES] for name, measures in preferences.items()}


def _unused(name: str, taken: Iterable[str]) -> str:
    taken = {each.casefold() for each in taken}
    while name in taken:
        name += "_task"
    return name


def _measured(preferences: dict[str, list[TaskDraft]]) -> list[str]:
    lines = []
    for name, measures in preferences.items():
        keys = measures[0].lines
        if measures[1:]:
            keys = [entry("measures:", "CHECK: these measure one thing; the first sets its units")]
            for at, task in enumerate(measures):
                earlier = sum(other.task == task.task for other in measures[:at])
                title = f"{task.task}_{earlier + 1}" if earlier else task.task
                keys += _indented([f"{title}:", *_indented(task.lines)])
        lines += [f"{name}:", *_indented(keys)]
    return lines


def _unknown(table: pd.DataFrame) -> list[str]:
    named = [name for name in table if _LIKE_A_TASK.search(words(name))]
    keys = [
        entry("task:", f"FILL IN: {', '.join(sorted(TASKS))}"),
        entry("column:", f"FILL IN: the column with the choice.{listed(named)}"),
    ]
    return [f"{_unused('r', table.columns)}:", *_indented(keys)]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _id(columns: list[str]) -> str:
    if not columns:
        return entry("# id:", "needed if a person has several rows")
    named = ", ".join(map(scalar, columns))
    line = f"id: [{named}]" if columns[1:] else f"id: {named}"
    return entry(line, "CHECK: rows with the same id are one person")


def _data(source: DataFile, folder: Path) -> list[str]:
    path = ", ".join(scalar(Path(os.path.relpath(p, folder)).as_posix()) for p in source.paths)
    path = path if source.below is None else f"[{path}]"
    keys = source.model_dump(exclude_defaults=True, exclude={"path", "below"})
    if not keys:
        return [entry(f"data: {path}", "relative to this file")]
    values = {
        key: scalar(value) if isinstance(value, str) else value for key, value in keys.items()
    }
    if source.missing:
        values["missing"] = f"[{', '.join(map(scalar, source.missing))}]"
    return ["data:", f"  path: {path}", *(f"  {key}: {value}" for key, value in values.items())]
