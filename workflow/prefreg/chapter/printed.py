"""The numbers that the chapter prints."""

from decimal import Decimal

import pandas as pd

from prefreg.paths import ROOT

PRINTED_FILE = ROOT / "data" / "printed.csv"


def read_printed() -> pd.DataFrame:
    """Indexed by exhibit and term. Cells are text, which keeps the number of digits printed."""
    return pd.read_csv(PRINTED_FILE, dtype="str", index_col=["exhibit", "term"])


def rounding_error(printed: str) -> float:
    """Half a unit of the last digit."""
    return 0.5 * 10.0 ** int(Decimal(printed).as_tuple().exponent)
