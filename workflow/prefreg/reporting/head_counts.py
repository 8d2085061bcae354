"""Head counts of a task's intervals, in a form that is short and fit to share."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np
import pandas as pd

from prefreg.reporting.table import format_number

SMALLEST_GROUP = 5
_MOST_ROWS = 30
_BOUNDS = ["lower", "upper"]


def head_counts(intervals: pd.DataFrame, tasks: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """For each of the study's measures, a frame of choice, lower, upper, people and open.

    A short menu of options is counted as it is. A pattern of rows or a pair of supplied bounds
    may be one person's, and is shown only if several people share it.
    """
    counts = {}
    intervals = intervals.assign(measure=intervals.get("measure", ""))
    for (name, measure), rows in intervals.groupby(["preference", "measure"], sort=False):
        keys = tasks[str(name)]
        measures = keys.get("measures", {name: keys})  # older records are flat
        task = measures.get(measure) or next(iter(measures.values()))
        rows = rows[["choice", "lower", "upper", "people"]].sort_values(_BOUNDS)
        if task.get("codes"):
            rows = _by_interval(rows)
        # A limit caps an open end, unless it is the zero at which a positive preference begins.
        ends = [-np.inf, np.inf, *filter(None, keys.get("limits") or [])]
        rows["open"] = rows[_BOUNDS].isin(ends).any(axis="columns")
        supplied = task["task"] == "interval"
        if supplied or len(rows) > _MOST_ROWS:
            rows = _pool(rows, supplied)
        if supplied:  # a pool's exact ends would still be two people's own
            rows["lower"] = _two_digits(rows["lower"], ROUND_FLOOR)
            rows["upper"] = _two_digits(rows["upper"], ROUND_CEILING)
        counts[f"{name} ({measure})" if len(measures) > 1 else str(name)] = rows.reset_index(
            drop=True
        )
    return counts


def interval_label(lower: float, upper: float) -> str:
    if np.isnan(lower) or np.isnan(upper):
        return "various"
    return f"{format_number(lower)} to {format_number(upper)}".replace("-", "−")


def _by_interval(rows: pd.DataFrame) -> pd.DataFrame:
    """Count a list's answers by their intervals, whose ends are the task's and nobody's own."""
    merged = []
    for (lower, upper), same in rows.groupby(_BOUNDS):
        common = list(same.loc[same["people"] >= SMALLEST_GROUP, "choice"])
        rare = ["rare answers"] if len(common) < len(same) else []
        merged.append((", ".join(common + rare), lower, upper, same["people"].sum()))
    return pd.DataFrame(merged, columns=rows.columns)


def _pool(rows: pd.DataFrame, supplied: bool) -> pd.DataFrame:
    """Merge neighbouring rare answers, keeping open intervals apart from closed ones."""
    enough = max(SMALLEST_GROUP, rows["people"].sum() / _MOST_ROWS)
    pooled = []
    rare: dict[bool, list[dict[str, Any]]] = {True: [], False: []}
    waiting = {True: 0, False: 0}
    for row in rows.to_dict("records"):
        is_open = row["open"]
        if row["people"] >= enough or (is_open and not supplied):
            pooled.append(row)
            continue
        rare[is_open].append(row)
        waiting[is_open] += row["people"]
        if waiting[is_open] >= enough:
            pooled.append(_merge(rare[is_open]))
            rare[is_open], waiting[is_open] = [], 0
    pooled += [
        {"choice": "other answers", "people": people, "open": is_open}
        for is_open, people in waiting.items()
        if people
    ]
    return pd.DataFrame(pooled, columns=rows.columns).sort_values(_BOUNDS)


def _merge(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "choice": f"{len(rows):,} rarer answers",
        "lower": min(row["lower"] for row in rows),
        "upper": max(row["upper"] for row in rows),
        "people": sum(row["people"] for row in rows),
        "open": rows[0]["open"],
    }


def _two_digits(bounds: pd.Series, rounding: str) -> list[float]:
    context = Context(prec=2, rounding=rounding)
    return [float(context.create_decimal(str(bound))) for bound in bounds]
