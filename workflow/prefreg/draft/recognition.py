"""Drafts the keys of each task that a table seems to hold.

What the data cannot show, such as a coding or an endowment, is left for the user to fill in,
and the study is refused until they have.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from prefreg.draft.lists import RowList, find_decisions, find_lists
from prefreg.draft.quoting import entry, one_line, scalar
from prefreg.draft.roles import is_whole, words
from prefreg.study.preference import LOG_TERMS
from prefreg.tasks import TASKS
from prefreg.tasks.task import Sighting, Task

_BY_PRODUCT = re.compile(
    r"\b(?:id|payoff|earn\w*|paid|result|seconds|time spent|duration|round number"
    r"|bomb (?:row|col|location))\b"
)


@dataclass(frozen=True)
class TaskDraft:
    """A task's columns, and the lines of its keys."""

    task: str
    columns: list[str]
    lines: list[str]
    score: pd.Series  # a number for each answer, by which to know the same answers twice

    @property
    def preference(self) -> str:
        return TASKS[self.task].preference or "r"

    def regressor(self, name: str) -> str:
        """On a log scale the log, so that a few open intervals cannot decide the slope."""
        scale = TASKS[self.task].model_construct().population_scale(logged=False)
        return LOG_TERMS.get(scale, "{}").format(name)


def find_tasks(
    table: pd.DataFrame, questions: Mapping[str, str], person: list[str]
) -> tuple[list[TaskDraft], list[TaskDraft]]:
    """The likely tasks, the most informative first, and those that are only possible."""
    lists = [*find_lists(table), *find_decisions(table, person)]
    likely = [_draft(_rows(found, table, questions), found.counts, found) for found in lists]
    numbers = [name for name in table.select_dtypes(float) if table[name].nunique() > 2]
    numbers = [name for name in numbers if not _BY_PRODUCT.search(words(name))]
    numbers.sort(key=lambda name: not is_whole(table[name]))

    def by_name(name: str, clue: str) -> TaskDraft | None:
        seen = Sighting("number", [name], words(clue), table[name].dropna().unique())
        return _draft(seen, table[name])

    by_field = {name: by_name(name, name.rpartition(".")[2]) for name in numbers}
    # An oTree app named after a task gives that name to all its columns.
    possible = [by_name(name, name) for name in numbers if not by_field[name]]
    possible += [_draft(seen, table[seen.columns[0]]) for seen in _bounds(table)]
    distinct: list[TaskDraft] = []
    for draft in filter(None, [*likely, *by_field.values()]):
        repeats = any(_same_answers(draft, other) for other in distinct)
        (possible if repeats else distinct).append(draft)
    others = list(filter(None, possible))
    if not any(TASKS[draft.task].direction_known for draft in distinct):
        # With one candidate there is nothing to choose between.
        return (others + distinct, []) if len(others) == 1 else ([], others + distinct)
    return sorted(distinct, key=lambda draft: not TASKS[draft.task].direction_known), others


def _same_answers(one: TaskDraft, other: TaskDraft) -> bool:
    """As a stake and its share of the endowment are, or a list and its count."""
    both = pd.DataFrame({"one": one.score, "other": other.score}).dropna().rank()
    return bool((both.nunique() > 1).all() and abs(both["one"].corr(both["other"])) > 0.97)


def _draft(seen: Sighting, score: pd.Series, found: RowList | None = None) -> TaskDraft | None:
    for name, kind in TASKS.items():
        if (hints := kind.recognise(seen)) is not None:
            lines = [f"task: {name}", *_answer_keys(seen, kind, found)]
            lines += [entry(line, comment) if comment else line for line, comment in hints]
            place = [found.row_column] if found and found.row_column else []
            return TaskDraft(name, seen.columns + place, lines, score)
    return None


def _answer_keys(seen: Sighting, kind: type[Task], found: RowList | None) -> list[str]:
    names = [scalar(name) for name in seen.columns]
    if seen.layout == "bounds":
        return [f"lower: {names[0]}", f"upper: {names[1]}"]
    if found:
        where = [f"columns: [{', '.join(names)}]"]
        if found.row_column:
            where = [f"column: {names[0]}", f"row: {scalar(found.row_column)}"]
        policy = entry("inconsistent: mistakes", "keeps people who switch back; or drop, or count")
        return [*where, *_codes(found, *kind.options), policy]
    codings = ", ".join(f"{option}_count" for option in kind.options)
    coding = entry("coding:", f"FILL IN: {codings} or switch_row")
    return [f"column: {names[0]}", *[coding] * ("coding" in kind.model_fields)]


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


def _rows(found: RowList, table: pd.DataFrame, questions: Mapping[str, str]) -> Sighting:
    top = found.columns[0]
    answers = map(str, pd.unique(table[found.columns].to_numpy().ravel()))
    clues = [top, questions.get(top, ""), *answers]
    return Sighting("rows", found.columns, words(" ".join(clues)), rows=found.rows)


def _bounds(table: pd.DataFrame) -> Iterator[Sighting]:
    names = {words(name): name for name in table.select_dtypes(float).columns}
    for spelled, lower in names.items():
        for low, high in (("lower", "upper"), ("lb", "ub"), ("lo", "hi"), ("low", "high")):
            upper = names.get(re.sub(rf"\b{low}\b", high, spelled), lower)
            if upper != lower:
                yield Sighting("bounds", [lower, upper], spelled)
