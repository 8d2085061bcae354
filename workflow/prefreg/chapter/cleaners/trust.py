"""Cleans the Stata file of Montoya Herrera and Willinger (2025)."""

from pathlib import Path

import pandas as pd
import pyreadstat

from prefreg.chapter.cleaners.common import Cleaned, RawTable

_COVARIATES = {
    "diplome": "degree",
    "politique": "politics",
    "genre": "male",
    "year_of_birth": "age",
}
COLUMNS = {
    "confiance_autres": "trusts",
    "confiance_autres_general": "trust_score",
    "GPInvestment": "invested",
    **_COVARIATES,
}
EXCLUSIONS = {
    "charge_moins_quatorze": "20",
    "genre": "2",
    "departement": "0",
    "region": "CORSE",
}
_SCALES = {"confiance_autres_general": 10, "diplome": 9, "politique": 10}  # each starts at 0
SURVEY_YEAR = 2020


def clean_trust(path: Path) -> Cleaned:
    cleaned = Cleaned(covariates=_COVARIATES)
    # Only ASCII is compared, and in Latin-1 no byte of a label can be wrong.
    cells, meta = pyreadstat.read_dta(path, usecols=[*(COLUMNS | EXCLUSIONS)], encoding="latin1")
    cells.index += 1
    raw = RawTable(cells, str(path), row_word="observation")
    rows = cleaned.start("Respondents in the file", raw.select([*(COLUMNS | EXCLUSIONS)]))
    for name, value in EXCLUSIONS.items():
        labels = rows[name].map(meta.variable_value_labels.get(name, {}))
        stored = rows[name].map(lambda cell: cell if isinstance(cell, str) else f"{cell or 0:g}")
        excluded = rows[name].notna() & ((stored == value) | (labels == value))
        rows = cleaned.drop(f"{name} is {value}", rows, excluded)
        cleaned.counts[f"dropped: {name} is {value}"] = int(excluded.sum())
    unknown = rows[list(EXCLUSIONS)].isna().any(axis="columns")
    rows = cleaned.drop("One of those four is missing", rows, unknown)
    cleaned.data = pd.DataFrame(
        {"id": rows.index} | {ours: raw.numbers(rows[name]) for name, ours in COLUMNS.items()}
    )
    _check_ranges(raw, rows, cleaned.notes)
    cleaned.data["age"] = SURVEY_YEAR - cleaned.data["age"]
    return cleaned


def _check_ranges(raw: RawTable, rows: pd.DataFrame, notes: list[str]) -> None:
    """Refuses what would stop the chapter's programs, and notes what they would take unawares."""
    raw.within(raw.numbers(rows["confiance_autres"]), 1)
    raw.within(raw.numbers(rows["GPInvestment"]), 100, whole=False)
    score = raw.numbers(rows["confiance_autres_general"])
    raw.refuse(score[(score < 0) | (score % 1 > 0)], "a whole number from 0 to 10")
    for name, most in _SCALES.items():
        values = raw.numbers(rows[name]).dropna()
        if (odd := values[~values.between(0, most)]).size:
            notes.append(
                f"As in R, {odd.size} with {name} outside 0 to {most} are fitted as they stand. "
                f"The first is {odd.iloc[0]:g}, in {raw.place(odd)}."
            )
