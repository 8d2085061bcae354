"""Cleans the Stata file of Montoya Herrera and Willinger (2025)."""

from pathlib import Path

import pandas as pd
import pyreadstat

from prefreg.chapter.cleaners.common import Cleaned, RawTable

COLUMNS = {
    "confiance_autres": "trusts",
    "confiance_autres_general": "trust_score",
    "GPInvestment": "invested",
    "diplome": "degree",
    "politique": "politics",
    "genre": "male",
    "year_of_birth": "age",
}
EXCLUSIONS = {
    "charge_moins_quatorze": "20",
    "genre": "2",
    "departement": "0",
    "region": "CORSE",
}
_LARGEST = {"confiance_autres": 1, "GPInvestment": 100}
SURVEY_YEAR = 2020


def clean_trust(path: Path) -> Cleaned:
    cleaned = Cleaned()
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
    for name, most in _LARGEST.items():
        raw.within(raw.numbers(rows[name]), most, whole=name != "GPInvestment")
    cleaned.data["age"] = SURVEY_YEAR - cleaned.data["age"]
    return cleaned
