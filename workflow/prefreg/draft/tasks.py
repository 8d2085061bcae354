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
from prefreg.draft.roles import is_whole, words
from prefreg.study.price_lists import HoltLaury, TimeList
from prefreg.study.tasks import TASKS

_TIME = re.compile(
    r"\b(?:time (?:pref\w*|list|\d+)|discount\w*|\w*patien(?:t|ce)|soon\w*|later|delay\w*"
    r"|today|tomorrow|weeks?|months?)\b"
)
_SURE = re.compile(r"\b(?:sure|certain\w*|guaranteed)\b")
# Each task with one column: words in its name, and the largest answer that is plausible.
_SINGLE = {
    "bret": (r"bret|bomb|boxes", 10_000),
    "gneezy_potters": (r"gneezy|gp\w*|invest\w*|stake", float("inf")),
    "time_list": (r"time pref\w*|discount\w*|\w*patien(?:t|ce)|sooner|later", 50),
    "holt_laury": (r"holt\w*|hl|mpl|n?safe|n?risky|switch\w*", 50),
    "eckel_grossman": (r"eckel\w*|eg|gamble|lottery", 12),
}
_BY_PRODUCT = re.compile(
    r"\b(?:id|payoff|earn\w*|paid|result|seconds|round number|bomb (?:row|col|location))\b"
)
_REGRESSORS = {"bret": "log(1 - {})", "gneezy_potters": "log({})", "time_list": "log({})"}
_TIME_SUMS = [
    entry("sooner:", "FILL IN: the sooner sum, or a list with one for each row"),
    entry("later:", "FILL IN: the later sums, as in [105, 110, 120]"),
]
_SURE_SUMS = [
    entry("lotteries: []", "FILL IN: replace [] by a line like the next for each row"),
    "# - {safe: 20, risky: {100: 0.5, 0: 0.5}}",
]


@dataclass(frozen=True)
class TaskDraft:
    """A task's columns, and the lines that go under its preference."""

    task: str
    columns: list[str]
    lines: list[str]

    @property
    def measures_time(self) -> bool:
        return self.task == "time_list"

    def regressor(self, name: str) -> str:
        """On a log scale the log, so that a few open intervals cannot decide the slope."""
        return _REGRESSORS.get(self.task, "{}").format(name)


UNKNOWN = TaskDraft(
    "",
    [],
    [
        entry("task:", f"FILL IN: {', '.join(TASKS)}"),
        entry("column:", "FILL IN: the column with each person's choice"),
    ],
)


def find_tasks(table: pd.DataFrame) -> list[TaskDraft]:
    """Every likely task, the most informative first."""
    lists = [_from_list(found, table) for found in find_lists(table)]
    return [*lists, *_from_single_columns(table), *_from_bounds(table)]


def _from_list(found: RowList, table: pd.DataFrame) -> TaskDraft:
    top = found.columns[0]
    answers = map(str, pd.unique(table[found.columns].to_numpy().ravel()))
    clues = [top, table.attrs["questions"].get(top, ""), *answers]
    about = words(" ".join(clues))
    timed = bool(_TIME.search(about))
    lotteries = _SURE_SUMS if _SURE.search(about) else _lotteries(len(found.columns))
    task, (high, low) = (
        ("time_list", TimeList.options) if timed else ("holt_laury", HoltLaury.options)
    )
    lines = [
        f"task: {task}",
        f"columns: [{', '.join(map(scalar, found.columns))}]",
        *_codes(found, high, low),
        entry("inconsistent: mistakes", "keeps people who switch back; or drop, or count"),
        *(_TIME_SUMS if timed else lotteries),
    ]
    return TaskDraft(task, found.columns, lines)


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


def _lotteries(rows: int) -> list[str]:
    lines = [
        entry("safe: [2, 1.6]", "CHECK: these are Holt and Laury's payoffs"),
        "risky: [3.85, 0.1]",
    ]
    if rows > 10:
        return [*lines, entry("chances: []", "FILL IN: each row's chance of the first payoff")]
    return [
        *lines,
        entry(f"rows: {rows}", "CHECK: with chances 0.1, 0.2, ...; if not, set `chances`"),
    ]


def _from_single_columns(table: pd.DataFrame) -> Iterator[TaskDraft]:
    for task, (pattern, largest) in _SINGLE.items():
        named = [
            name
            for name in table.columns
            if re.search(rf"\b(?:{pattern})\b", words(name)) and not _BY_PRODUCT.search(words(name))
        ]
        # An oTree app named after the task gives all its columns that name, so the field decides.
        named.sort(key=lambda name: not re.search(pattern, words(name.rpartition(".")[2])))
        for name in named:
            column = table[name]
            if (
                (is_whole(column) or (task == "gneezy_potters" and column.dtype == float))
                and column.nunique() > 2
                and column.dropna().between(0, largest).all()
            ):
                lines = [f"task: {task}", f"column: {scalar(name)}", *_settings(task, column)]
                yield TaskDraft(task, [name], lines)


def _settings(task: str, column: pd.Series) -> list[str]:
    largest = int(min(column.max(), 10_000))
    if task == "bret":
        boxes = max(largest, 100)
        return [
            entry(f"boxes: {boxes}", f"CHECK: the most that anyone collected is {largest}"),
            entry("dominated: keep", "counts no box as 1, and all boxes as all but 1; or drop"),
        ]
    if task == "gneezy_potters":
        steps = (
            [] if is_whole(column) else [entry("step:", "FILL IN: the smallest unit, as in 0.1")]
        )
        return [
            entry("endowment:", f"FILL IN: the largest stake is {column.max():g}"),
            *steps,
            entry("multiple:", "FILL IN: gross return on a win, 3 if the stake is tripled"),
            entry("win_chance:", "FILL IN: as in 0.5 or 1/3"),
            entry("rounding: none", "or heaped, if people favour multiples of 5 and 10"),
        ]
    if task == "eckel_grossman":
        return [entry("gambles:", "FILL IN: each gamble's payoffs, as in [[28, 28], [24, 36]]")]
    high, low = (TimeList if task == "time_list" else HoltLaury).options
    coding = entry("coding:", f"FILL IN: {high}_count, {low}_count or switch_row")
    rows = 10 if largest <= 11 else largest
    return [coding, *(_TIME_SUMS if task == "time_list" else _lotteries(rows))]


def _from_bounds(table: pd.DataFrame) -> Iterator[TaskDraft]:
    names = {words(name): name for name in table.select_dtypes(float).columns}
    for spelled, lower in names.items():
        for low, high in (("lower", "upper"), ("lb", "ub"), ("lo", "hi"), ("low", "high")):
            upper = names.get(re.sub(rf"\b{low}\b", high, spelled), lower)
            if upper != lower:
                lines = ["task: interval", f"lower: {scalar(lower)}", f"upper: {scalar(upper)}"]
                yield TaskDraft("interval", [lower, upper], lines)
