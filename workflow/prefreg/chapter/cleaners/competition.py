"""Cleans the two CSV files of Saccardo, Pietrasz and Gneezy (2018)."""

from pathlib import Path

import numpy as np
import pandas as pd

from prefreg.chapter.cleaners import r_semantics as r
from prefreg.chapter.cleaners.common import Cleaned, numbers, select
from prefreg.errors import InputError


def clean_extensive(path: Path) -> Cleaned:
    cleaned, rows = _competitors(path, "Task.H", "Scheme")
    cleaned.data["entered"] = r.equals(rows["Scheme"], "T")
    if blank := int(rows["Scheme"].str.strip().eq("").sum()):
        cleaned.notes.append(f"As in R, {blank} with a blank Scheme count as not entering.")
    return cleaned


def clean_intensive(path: Path) -> Cleaned:
    cleaned, rows = _competitors(path, "Task.H..risk.", "Bpts")
    points = numbers(rows["Bpts"], path)
    if (wrong := points[(points < 0) | (points > 100)]).size:
        raise InputError(f"{path}, row {wrong.index[0]}: Bpts is {wrong.iloc[0]:g}, not 0 to 100.")
    half_width = np.select([points % 10 == 0, points % 5 == 0], [5, 2.5], 0.5)
    cleaned.data["points"] = points
    for name, sign in (("logit_lower", -1), ("logit_upper", 1)):
        bound = (points + sign * half_width).clip(0, 100)
        with np.errstate(divide="ignore"):
            cleaned.data[name] = np.log(bound) - np.log(100 - bound)
    return cleaned


def _competitors(path: Path, task: str, outcome: str) -> tuple[Cleaned, pd.DataFrame]:
    cleaned = Cleaned()
    rows = cleaned.start(
        "Rows in the file", select(r.read_csv(path), [task, outcome, "Gender"], path)
    )
    rows[task] = numbers(rows[task], path)
    rows = cleaned.drop("No answer to the risk task", rows, rows[task].isna())
    if unclear := int((rows["Gender"].notna() & ~rows["Gender"].isin(["F", "M"])).sum()):
        cleaned.notes.append(f"As in R, {unclear} with a Gender other than F or M count as male.")
    cleaned.data = pd.DataFrame(
        {"id": rows.index - 1, "female": r.equals(rows["Gender"], "F"), "task_h": rows[task]}
    )
    return cleaned, rows
