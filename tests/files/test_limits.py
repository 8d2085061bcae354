"""Data past the stated limits are refused before they are loaded."""

import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest

from prefreg.data import limits
from prefreg.data.files import from_frame, read_table
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile


@pytest.mark.parametrize(
    ("line", "lines", "unit"),
    [(b"1,2\n", 5 * limits.MAX_ROWS, "rows"), (b"," * 999 + b"\n", 26_000, "cells")],
    ids=["long", "large"],
)
def test_a_huge_text_file_is_refused_in_little_memory(tmp_path, line, lines, unit):
    path = tmp_path / "d.csv"
    path.write_bytes(b"a,b\n1,2\n")
    read_table(DataFile(path=path))  # so that imports are not counted
    path.write_bytes(line * lines)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{unit}, which is the limit"):
            read_table(DataFile(path=path))
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


def test_too_many_columns(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text(",".join(f"c{n}" for n in range(limits.MAX_COLUMNS + 1)))
    with pytest.raises(InputError, match="20,000 columns"):
        read_table(DataFile(path=path))


def test_a_stray_cell_at_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD5000"] = "id", "oops"
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(InputError, match="reaches cell XFD5000"):
        read_table(DataFile(path=tmp_path / "d.xlsx"))


def test_too_many_rows_in_any_format(tmp_path):
    frame = pd.DataFrame({"x": np.zeros(limits.MAX_ROWS + 1, np.int8)})
    frame.to_parquet(tmp_path / "d.parquet")
    frame.to_stata(tmp_path / "d.dta", write_index=False)
    for name in ("d.parquet", "d.dta"):
        with pytest.raises(InputError, match="1,000,000 rows"):
            read_table(DataFile(path=tmp_path / name))
    with pytest.raises(InputError, match="1,000,000 rows"):
        from_frame(frame)
