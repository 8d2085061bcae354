"""Workbooks, Stata, SPSS, Parquet and DataFrames."""

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from prefreg.data.files import from_frame, read_table
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile

FRAME = pd.DataFrame({"id": ["007", "8", "9"], "age": [20, np.nan, 31], "pay": [18.35, 2, 0.1]})
WRITERS = {
    "d.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "d.dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "new.DTA": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "d.sav": pyreadstat.write_sav,
    "d.parquet": lambda frame, path: frame.to_parquet(path),
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table(tmp_path, name):
    WRITERS[name](FRAME, tmp_path / name)
    table = read_table(DataFile(path=tmp_path / name)).frame()
    pd.testing.assert_frame_equal(table.reset_index(drop=True), FRAME, check_exact=True)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
def test_a_truncated_file_is_refused(tmp_path, name, share):
    path = tmp_path / name
    WRITERS[name](pd.concat([FRAME] * 200, ignore_index=True), path)
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match="cut short"):
        read_table(DataFile(path=path))


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_under_the_wrong_name_says_what_it_is(tmp_path, name):
    WRITERS[name](FRAME, tmp_path / name)
    path = (tmp_path / name).rename(tmp_path / "d.csv")
    with pytest.raises(InputError, match=f"end in .{name.split('.')[1].lower()}"):
        read_table(DataFile(path=path))


def test_stata_storage_types_and_labels(tmp_path):
    frame = pd.DataFrame({"age": np.int8([20, 30]), "pay": np.float32([18.35, 0.1]), "sex": [1, 2]})
    frame.to_stata(tmp_path / "d.dta", write_index=False, value_labels={"sex": {1: "F", 2: "M"}})
    data = read_table(DataFile(path=tmp_path / "d.dta"))
    table = data.frame()
    assert (table["age"] ** 2).tolist() == [400, 900]
    assert table["pay"].tolist() == [18.35, 0.1]
    assert table["sex"].tolist() == [1, 2]
    assert data.about("sex").labels == {"1": "F", "2": "M"}


def test_spss_missing_codes(tmp_path):
    frame = pd.DataFrame({"id": [1, 2], "age": [30, 99]})
    pyreadstat.write_sav(frame, tmp_path / "d.sav", missing_ranges={"age": [99]})
    np.testing.assert_array_equal(
        read_table(DataFile(path=tmp_path / "d.sav")).frame()["age"], [30, np.nan]
    )


def test_sheet_and_range(tmp_path):
    rows = [["Title"], [None, "id", " n "], [None, 1, " 4 "], [None, 2, "."], [None, 3, 6]]
    path = workbook(tmp_path / "d.xlsx", First=rows, Tasks=rows)
    data = read_table(DataFile(path=path, sheet="tasks", range="B2:C4"))
    table = data.frame()
    assert list(table.index) == [3, 4]
    np.testing.assert_array_equal(table[["id", "n"]], [[1, 4], [2, np.nan]])
    assert data.source == "d.xlsx, sheet 'Tasks'"
    assert list(read_table(DataFile(path=path, sheet="First")).cells.index) == [3, 4, 5]
    with pytest.raises(InputError, match=r"several sheets: 'First', 'Tasks'.*`sheet`"):
        read_table(DataFile(path=path))
    with pytest.raises(InputError, match=r"no sheet 'Task'.*'Tasks'"):
        read_table(DataFile(path=path, sheet="Task"))


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    path = workbook(tmp_path / "d.xlsx", Notes=[["Wave 1"]], Data=[["a", "b"], [1, 2], [3, 4]])
    table = read_table(DataFile(path=path))
    assert table.frame()["b"].tolist() == [2, 4]
    assert "'Data'" in table.notes[0]


def test_a_frame_gets_the_same_treatment_and_is_not_changed():
    frame = pd.DataFrame(
        {
            "id": [2**60, 2**60 + 1],
            " age": pd.array([20, None], dtype="Int8"),
            "pay": np.float32([18.35, 1]),
            "done": [True, False],
            "typed": [" 3", "."],
            "grade": pd.Categorical(["low", "high"], ["low", "middle", "high"], ordered=True),
            "day": pd.to_datetime(["2024-01-31", None]),
            "clicks": [[1, 2], []],
        }
    ).set_index("id")
    before = frame.copy()
    data = from_frame(frame)
    table = data.frame()
    pd.testing.assert_frame_equal(frame, before)
    assert table["id"].tolist() == [str(2**60), str(2**60 + 1)]
    np.testing.assert_array_equal(
        table[["age", "pay", "done", "typed"]], [[20, 18.35, 1, 3], [np.nan, 1, 0, np.nan]]
    )
    assert data.about("grade").order == ("low", "middle", "high")
    assert table["day"].iloc[0].startswith("2024-01-31")
    assert table["day"].isna().tolist() == [False, True]


def test_what_is_not_a_frame_is_refused():
    with pytest.raises(InputError, match="DataFrame, not dict"):
        from_frame({"a": [1]})
