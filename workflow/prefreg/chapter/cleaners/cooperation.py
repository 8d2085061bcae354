"""Cleans the workbook of Davis, Ivanov and Korenok (2016)."""

from pathlib import Path

import numpy as np
import pandas as pd

from prefreg.chapter.cleaners import r_semantics as r
from prefreg.chapter.cleaners.common import Cleaned, numbers, numbers_or_missing, select
from prefreg.chapter.cleaners.readxl import read_range

COVARIATES = {  # of the cooperation study: the workbook's name, and ours
    "Trust": "trusted",
    "Trustworthy": "trustworthy",
    "Alt": "charity",
    "Dom": "dominant",
    "Str": "best_response",
    "FOSD": "fosd",
    "PA": "plans_ahead",
    "Male": "male",
}


def clean_cooperation(path: Path, coded: bool) -> Cleaned:
    cleaned = Cleaned()
    sheet = read_range(path, "Elicitation Tasks", "A2:U106")
    columns = ["SubjectID", "Cohort", "N_risky", "N_patient", *COVARIATES]
    people = select(sheet.cells, columns, f"{path}, sheet Elicitation Tasks,")
    cleaned.start("People in the sheet Elicitation Tasks", people)
    people = cleaned.drop("Absent on the second day", people, r.equals(people["N_risky"], ".") != 0)
    people = cleaned.drop("Pilot, or no cohort", people, r.equals(people["Cohort"], "Pilot") != 0)
    people = people.assign(id=np.arange(1, len(people) + 1), key=_subject(people["SubjectID"]))

    rounds = read_range(path, "RPD", "A2:M14042").cells
    rounds = select(rounds, ["Subject", "Match", "Round", "Action"], f"{path}, sheet RPD,")
    cleaned.start("Rounds in the sheet RPD", rounds)
    rounds["key"] = _subject(rounds["Subject"])
    known = rounds["key"].isin(people["key"].dropna())
    rounds = cleaned.drop("Rounds of other people", rounds, ~known)
    rounds = cleaned.drop("Matches 1 to 5", rounds, ~(numbers_or_missing(rounds["Match"]) > 5))
    rounds = cleaned.drop(
        "Later rounds of a match", rounds, numbers_or_missing(rounds["Round"]) != 1
    )
    rounds["Action"] = numbers(rounds["Action"], f"{path}, sheet RPD")
    rows = people.merge(rounds, on="key")

    cleaned.text_columns = [name for name in COVARIATES if name in sheet.text_columns]
    cleaned.data = pd.DataFrame(
        {
            "id": rows["id"],
            "match": numbers_or_missing(rows["Match"]),
            "cooperated": rows["Action"],
            "n_risky": r.parse_number(rows["N_risky"]),
            "n_patient": r.parse_number(rows["N_patient"]),
        }
    )
    for name, ours in COVARIATES.items():
        as_codes = coded and name in cleaned.text_columns
        cleaned.data[ours] = (
            r.factor_codes(rows[name]) if as_codes else numbers_or_missing(rows[name])
        )
    each = rows["id"].value_counts().reindex(people["id"], fill_value=0).tolist() or [0]
    cleaned.counts = {
        "participants": len(people),
        "fewest observations each": min(each),
        "most observations each": max(each),
    }
    if idle := each.count(0):
        cleaned.notes.append(
            f"{idle} with task answers but no first round are left out. The chapter's code would "
            "keep them in the population of preferences."
        )
    return cleaned


def _subject(column: pd.Series) -> pd.Series:
    """The same key for 101, 101.0 and "101"."""
    return numbers_or_missing(column).astype("str").fillna(column)
