"""The numbers that the chapter prints."""

from decimal import Decimal

import pandas as pd

from prefreg.chapter.layouts import LOG_DENSITY, PROBABILITIES, TABLE_OF
from prefreg.paths import ROOT

PRINTED_FILE = ROOT / "data" / "printed.csv"


def read_printed() -> pd.DataFrame:
    """Indexed by exhibit and term. Cells are text, which keeps the number of digits printed."""
    return pd.read_csv(PRINTED_FILE, dtype="str", index_col=["exhibit", "term"])


def printed_rows(example: str) -> pd.DataFrame:
    """An example's table as numbers, with the probabilities printed under Figure 9.1."""
    printed = read_printed().astype(float)
    rows = printed.loc[TABLE_OF[example]].drop(index=LOG_DENSITY, errors="ignore")
    if example == "cooperation":
        rows = rows.assign(p_positive=printed.loc[PROBABILITIES]["p_positive"])
    return pd.DataFrame(rows)


def decimals_of(printed: str) -> int:
    return -int(Decimal(printed).as_tuple().exponent)


def rounding_error(printed: str) -> float:
    """Half a unit of the last digit."""
    return 0.5 * 10.0 ** -decimals_of(printed)
