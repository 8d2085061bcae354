"""Head counts of a task's intervals, in a form that is short and fit to share."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np
import pandas as pd

from prefreg.results.table import format_number

SMALLEST_GROUP = 5
_MOST_ROWS = 30


def head_counts(intervals: pd.DataFrame, tasks: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    """For each preference, a frame of choice, lower, upper, people and open.

    A short menu of options is counted as it is. Otherwise rare answers are pooled with their
    neighbours, since a pattern of rows or a pair of supplied bounds may be one person's.
    `tasks` is the study's `preferences` key.
    """
    counts = {}
    for name, rows in intervals.groupby("preference", sort=False):
        task = tasks[str(name)]
        personal = task["task"] == "interval" or bool(task.get("columns"))
        ends = [-np.inf, np.inf, *(task.get("limits") or [])]
        rows = rows[["choice", "lower", "upper", "people"]].sort_values(["lower", "upper"])
        rows["open"] = rows["lower"].isin(ends) | rows["upper"].isin(ends)
        if personal or len(rows) > _MOST_ROWS:
            rows = _pool(rows[rows["people"] > 0], personal)
        counts[str(name)] = rows.reset_index(drop=True)
    return counts


def interval_label(lower: float, upper: float) -> str:
    if np.isnan(lower) or np.isnan(upper):
        return "various"
    return f"{format_number(lower)} to {format_number(upper)}".replace("-", "−")


def _pool(rows: pd.DataFrame, personal: bool) -> pd.DataFrame:
    enough = max(SMALLEST_GROUP, rows["people"].sum() / _MOST_ROWS)
    # An open-ended interval is what readers look for, and is kept apart wherever it may be.
    alone = rows["people"] >= np.where(rows["open"], SMALLEST_GROUP if personal else 1, enough)
    pooled, rare, waiting = [], [], 0
    for row, stands_alone in zip(rows.to_dict("records"), alone, strict=True):
        if stands_alone:
            pooled.append(row)
            continue
        rare.append(row)
        waiting += row["people"]
        if waiting >= enough:
            pooled.append(_merge(rare))
            rare, waiting = [], 0
    if rare:
        pooled.append({"choice": "other answers", "people": waiting, "open": False})
    return pd.DataFrame(pooled, columns=rows.columns).sort_values(["lower", "upper"])


def _merge(rows: list[dict[str, Any]]) -> dict[str, Any]:
    def outward(bound: float, rounding: str) -> float:
        return float(Context(prec=2, rounding=rounding).create_decimal(str(bound)))

    return {
        "choice": f"{len(rows):,} rarer answers",
        "lower": outward(np.min([row["lower"] for row in rows]), ROUND_FLOOR),
        "upper": outward(np.max([row["upper"] for row in rows]), ROUND_CEILING),
        "people": sum(row["people"] for row in rows),
        "open": all(row["open"] for row in rows),
    }
