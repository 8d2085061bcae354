"""Cleans the Stata file of Montoya Herrera and Willinger (2025)."""

from pathlib import Path

import pandas as pd
import pyreadstat

from prefreg.chapter.cleaners.common import Cleaned, numbers, select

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
SURVEY_YEAR = 2020


def clean_trust(path: Path) -> Cleaned:
    cleaned = Cleaned()
    rows, meta = pyreadstat.read_dta(path, usecols=[*(COLUMNS | EXCLUSIONS)])
    rows = select(rows, [*(COLUMNS | EXCLUSIONS)], path)
    rows.index += 1
    cleaned.counts["respondents"] = len(cleaned.start("Respondents in the file", rows))
    for name, value in EXCLUSIONS.items():
        labels = rows[name].map(meta.variable_value_labels.get(name, {}))
        stored = rows[name].map(lambda cell: cell if isinstance(cell, str) else f"{cell or 0:g}")
        excluded = rows[name].notna() & ((stored == value) | (labels == value))
        rows = cleaned.drop(f"{name} is {value}", rows, excluded)
        cleaned.counts[f"dropped: {name} is {value}"] = int(excluded.sum())
    unknown = rows[list(EXCLUSIONS)].isna().any(axis="columns")
    rows = cleaned.drop("One of those four is missing", rows, unknown)
    cleaned.data = pd.DataFrame(
        {"id": rows.index} | {ours: numbers(rows[name], path) for name, ours in COLUMNS.items()}
    )
    cleaned.data["age"] = SURVEY_YEAR - cleaned.data["age"]
    return cleaned
