"""The largest data that are read. Readers check these before they load the cells."""

from prefreg.errors import InputError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 25_000_000
MAX_TEXT_BYTES = 250_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked


def refuse_past(limit: int, count: int, unit: str, name: str) -> None:
    """Stop if `name` has more than `limit` of something."""
    if count > limit:
        raise InputError(
            f"{name} has more than {limit:,} {unit}, which is the limit. "
            "Save a copy with only the rows and columns that the study uses."
        )


def check_size(name: str, rows: int, columns: int) -> None:
    """Stop if a table of this shape is too large."""
    refuse_past(MAX_ROWS, rows, "rows", name)
    refuse_past(MAX_COLUMNS, columns, "columns", name)
    refuse_past(MAX_CELLS, rows * columns, "cells", name)
