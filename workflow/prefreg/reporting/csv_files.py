"""CSV files at full precision, whose text a spreadsheet does not take for a formula."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from prefreg.atomic import atomic_path
from prefreg.reporting.records import SIMULATED

STAMP_COLUMN = "data"
# Text that already has apostrophes before such a start gains one too, so reading can undo it.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def _guard(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _unguard(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell):
        return cell.removeprefix("'")
    return cell


def write_csv(frame: pd.DataFrame, path: Path, simulated: bool = False) -> None:
    """Write the frame, with a last column that says so if it comes from simulated data."""
    frame = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_guard)
    if simulated:
        frame.insert(frame.shape[1], STAMP_COLUMN, SIMULATED, allow_duplicates=True)
    with atomic_path(path) as partial:
        # With this terminator, a cell that holds either line break is quoted.
        frame.rename(columns=_guard).to_csv(partial, index=False, lineterminator="\r\n")


def read_csv(path: Path, text: Iterable[str] = ("term",)) -> pd.DataFrame:
    """Read back what `write_csv` was given. The `text` columns are never parsed as numbers."""
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(text, str),
        keep_default_na=False,
        na_values=[""],
    )
    last = frame.columns[-1]
    if last.partition(".")[0] == STAMP_COLUMN and frame[last].eq(SIMULATED).all():
        frame = frame.drop(columns=last)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_unguard)
    return frame.rename(columns=_unguard)
