"""Drafts the keys of each task that a table seems to hold.

What the data cannot show, such as a coding or an endowment, is left for the user to fill in,
and the study is refused until they have.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from prefreg.draft.lists import RowList, find_lists
from prefreg.draft.quoting import entry, one_line, scalar
from prefreg.draft.roles import words
from prefreg.study.preference import LOG_TERMS
from prefreg.tasks import TASKS
from prefreg.tasks.task import Sighting

_BY_PRODUCT = re.compile(
    r"\b(?:id|payoff|earn\w*|paid|result|seconds|round number|bomb (?:row|col|location))\b"
)


@dataclass(frozen=True)
class TaskDraft:
    """A task's columns, and the lines that go under its preference."""

    task: str
    columns: list[str]
    lines: list[str]
    preference: str = "r"
    scale: str = "identity"

    def regressor(self, name: str) -> str:
        """On a log scale the log, so that a few open intervals cannot decide the slope."""
        return LOG_TERMS.get(self.scale, "{}").format(name)


UNKNOWN = TaskDraft(
    "",
    [],
    [
        entry("task:", f"FILL IN: {', '.join(TASKS)}"),
        entry("column:", "FILL IN: the column with each person's choice"),
    ],
)


def find_tasks(table: pd.DataFrame, questions: dict[str, str]) -> list[TaskDraft]:
    """Every likely task, the most informative first."""
    drafts = [_draft(_rows(found, table, questions), found) for found in find_lists(table)]
    drafts += [_draft(seen) for seen in (*_numbers(table), *_bounds(table))]
    return [draft for draft in drafts if draft]


def _draft(seen: Sighting, found: RowList | None = None) -> TaskDraft | None:
    for name, kind in TASKS.items():
        if (hints := kind.recognise(seen)) is not None:
            lines = [f"task: {name}", *_answer_keys(seen, kind.options, found)]
            lines += [entry(line, comment) if comment else line for line, comment in hints]
            scale = kind.model_construct().default_scale
            return TaskDraft(name, seen.columns, lines, kind.preference or "r", scale)
    return None


def _answer_keys(seen: Sighting, options: tuple[str, ...], found: RowList | None) -> list[str]:
    names = [scalar(name) for name in seen.columns]
    if seen.layout == "bounds":
        return [f"lower: {names[0]}", f"upper: {names[1]}"]
    if found:
        return [
            f"columns: [{', '.join(names)}]",
            *_codes(found, *options),
            entry("inconsistent: mistakes", "keeps people who switch back; or drop, or count"),
        ]
    codings = ", ".join(f"{option}_count" for option in options)
    coding = [entry("coding:", f"FILL IN: {codings} or switch_row")] if options else []
    return [f"column: {names[0]}", *coding]


def _codes(found: RowList, high: str, low: str) -> list[str]:
    orders = (found.options, found.options[::-1])
    lines = [f"codes: {{{high}: {scalar(one)}, {low}: {scalar(other)}}}" for one, other in orders]
    for (one, other), line in zip(orders, lines, strict=True):
        if (one.lower(), other.lower()) == (high, low):
            return [line]
    return [
        f"# FILL IN: remove the # from the true line. {found.shares[0]:.0%} chose "
        f"'{one_line(found.options[0], 20)}' in row 1, {found.shares[1]:.0%} in the last.",
        *(f"# {line}" for line in lines),
    ]


def _rows(found: RowList, table: pd.DataFrame, questions: dict[str, str]) -> Sighting:
    top = found.columns[0]
    answers = map(str, pd.unique(table[found.columns].to_numpy().ravel()))
    clues = [top, questions.get(top, ""), *answers]
    return Sighting("rows", found.columns, words(" ".join(clues)))


def _numbers(table: pd.DataFrame) -> Iterator[Sighting]:
    numbers = table.select_dtypes(float)
    names = [name for name in numbers if not _BY_PRODUCT.search(words(str(name)))]
    # An oTree app named after the task gives all its columns that name, so the field goes first.
    for part in (lambda name: name.rpartition(".")[2], lambda name: name.rpartition(".")[0]):
        for name in map(str, names):
            if len(values := numbers[name].dropna().unique()) > 2:
                yield Sighting("number", [name], words(part(name)), values)


def _bounds(table: pd.DataFrame) -> Iterator[Sighting]:
    names = {words(name): name for name in table.select_dtypes(float).columns}
    for spelled, lower in names.items():
        for low, high in (("lower", "upper"), ("lb", "ub"), ("lo", "hi"), ("low", "high")):
            upper = names.get(re.sub(rf"\b{low}\b", high, spelled), lower)
            if upper != lower:
                yield Sighting("bounds", [lower, upper], spelled)
