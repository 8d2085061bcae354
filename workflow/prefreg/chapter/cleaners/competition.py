"""Cleans the two CSV files of Saccardo, Pietrasz and Gneezy (2018)."""

from pathlib import Path

import numpy as np
import pandas as pd

from prefreg.chapter.cleaners import r_semantics as r
from prefreg.chapter.cleaners.common import Cleaned, RawTable


def clean_extensive(path: Path) -> Cleaned:
    cleaned, rows = _competitors(RawTable(r.read_csv(path), str(path)), "Task.H", "Scheme")
    cleaned.data["entered"] = r.equals(rows["Scheme"], "T")
    if blank := int(rows["Scheme"].str.strip().eq("").sum()):
        cleaned.notes.append(f"As in R, {blank} with a blank Scheme count as not entering.")
    return cleaned


def clean_intensive(path: Path) -> Cleaned:
    raw = RawTable(r.read_csv(path), str(path))
    cleaned, rows = _competitors(raw, "Task.H..risk.", "Bpts")
    points = raw.numbers(rows["Bpts"])
    half_width = np.select([points % 10 == 0, points % 5 == 0], [5, 2.5], 0.5)
    cleaned.data["points"] = points
    for name, sign in (("logit_lower", -1), ("logit_upper", 1)):
        bound = points + sign * half_width
        bound = bound.where(bound.between(0, 100, inclusive="neither"))
        # The chapter's code opens any end whose logit is undefined.
        cleaned.data[name] = np.log(bound / (100 - bound)).fillna(sign * np.inf)
    if (
        unbounded := points[np.isinf(cleaned.data[["logit_lower", "logit_upper"]]).all(axis=1)]
    ).size:
        cleaned.notes.append(
            f"As in R, {unbounded.size} with Bpts blank or outside 0 to 100 stay in the sample, "
            f"with any share allowed. The first is in {raw.place(unbounded)}."
        )
    return cleaned


def _competitors(raw: RawTable, task: str, outcome: str) -> tuple[Cleaned, pd.DataFrame]:
    cleaned = Cleaned(covariates={"Gender": "female"})
    rows = cleaned.start("Rows in the file", raw.select([task, outcome, "Gender"]))
    rows[task] = raw.within(raw.numbers(rows[task]), 10)
    rows = cleaned.drop("No answer to the risk task", rows, rows[task].isna())
    if unclear := int((rows["Gender"].notna() & ~rows["Gender"].isin(["F", "M"])).sum()):
        cleaned.notes.append(f"As in R, {unclear} with a Gender other than F or M count as male.")
    cleaned.data = pd.DataFrame(
        {"id": rows.index - 1, "female": r.equals(rows["Gender"], "F"), "task_h": rows[task]}
    )
    return cleaned, rows
