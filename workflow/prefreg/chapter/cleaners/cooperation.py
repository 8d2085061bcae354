"""Cleans the workbook of Davis, Ivanov and Korenok (2016)."""

from pathlib import Path

import numpy as np
import pandas as pd

from prefreg.chapter.cleaners import r_semantics as r
from prefreg.chapter.cleaners.common import Cleaned, RawTable, numbers_or_missing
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
    cleaned = Cleaned(covariates=COVARIATES)
    tasks, with_text = read_range(path, "Elicitation Tasks", "A2:U106")
    games, games_with_text = read_range(path, "RPD", "A2:M14042")
    # R joins two columns of text as text, so that "1.1" is not "1.10".
    key = str if "SubjectID" in with_text and "Subject" in games_with_text else _as_number

    people = tasks.select(["SubjectID", "Cohort", "N_risky", "N_patient", *COVARIATES])
    cleaned.start("People in the sheet Elicitation Tasks", people)
    people = cleaned.drop("Absent on the second day", people, r.equals(people["N_risky"], ".") != 0)
    people = cleaned.drop("Pilot, or no cohort", people, r.equals(people["Cohort"], "Pilot") != 0)
    people = people.assign(
        id=np.arange(1, len(people) + 1),
        row=people.index,
        key=people["SubjectID"].map(key, na_action="ignore"),
        **{
            name: tasks.within(r.parse_number(people[name]), 10)
            for name in ("N_risky", "N_patient")
        },
    )

    rounds = games.select(["Subject", "Match", "Round", "Action"])
    cleaned.start("Rounds in the sheet RPD", rounds)
    rounds["key"] = rounds["Subject"].map(key, na_action="ignore")
    known = rounds["key"].isin(people["key"].dropna())
    rounds = cleaned.drop("Rounds of other people", rounds, ~known)
    rounds = cleaned.drop("Matches 1 to 5", rounds, ~(numbers_or_missing(rounds["Match"]) > 5))
    rounds = cleaned.drop(
        "Later rounds of a match", rounds, numbers_or_missing(rounds["Round"]) != 1
    )
    rounds["Action"] = games.within(games.numbers(rounds["Action"]), 1)
    rows = people.merge(rounds, on="key").set_index("row")

    cleaned.text_columns = [name for name in COVARIATES if name in with_text]
    cleaned.data = pd.DataFrame(
        {
            "id": rows["id"],
            "match": numbers_or_missing(rows["Match"]),
            "cooperated": rows["Action"],
            "n_risky": rows["N_risky"],
            "n_patient": rows["N_patient"],
        }
    )
    for name, ours in COVARIATES.items():
        if name not in with_text:
            cleaned.data[ours] = numbers_or_missing(rows[name])
        elif coded:
            cleaned.data[ours] = r.factor_codes(rows[name])
        else:
            cleaned.data[ours] = _meant_numbers(rows[name], tasks, cleaned.notes)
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


def _as_number(subject: str) -> str:
    """The same key for 101, 101.0 and "101"."""
    try:
        return str(float(subject))
    except ValueError:
        return subject


def _meant_numbers(cells: pd.Series, tasks: RawTable, notes: list[str]) -> pd.Series:
    """A covariate with text in it, for the corrected study."""
    values = numbers_or_missing(cells)
    if values.isna().all():
        words = cells.where(cells != ".")
        values = r.factor_codes(words) - 1
        if values.max() != 1:
            tasks.refuse(cells.dropna(), "a number, and its column is no dummy in two words")
            return values
        zero, one = (words[values == code].iloc[0] for code in (0, 1))
        notes.append(
            f"{cells.name} is written in words. The corrected study counts {zero!r} as 0 and "
            f"{one!r} as 1, which is the order in which the chapter's code ranks them."
        )
    if (lost := cells[values.isna()].dropna()).size:
        notes.append(
            f"The corrected study leaves out {lost.index.nunique()} of the people, with no number "
            f"for {cells.name}, such as {lost.iloc[0]!r:.40} in {tasks.place(lost)}. The chapter's "
            "code keeps them, and ranks that text among the others."
        )
    return values
