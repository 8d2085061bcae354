"""Reading loses nothing, and a column that the study does not use cannot stop it."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow
import pyarrow.parquet
import pyreadstat
import pytest

from prefreg.data.files import read_table
from prefreg.data.ids import one_file, read_ids
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile


def read(path, **keys):
    return read_table(DataFile(path=path, **keys))


def sheet(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_merged_cells_and_headers_are_filled(tmp_path):
    rows = [
        ["Wave 1"],
        ["arm", "Risk", None, "Time", None],
        [None, "lo", "hi", "first", "last"],
        ["base", 1, 2, 3, 4],
        [None, 5, None, 7, 8],
        ["bonus", 9, 10, 11, 12],
    ]
    merged = ["A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A5", "B5:C5"]
    table = read(sheet(tmp_path / "d.xlsx", rows, merged)).frame()
    assert list(table) == ["arm", "lo", "hi", "first", "last"]
    assert table.loc[5].tolist() == ["base", 5, 5, 7, 8]


def test_merged_cells_in_an_open_document(tmp_path):
    def cell(text, more=""):
        opening = f'<table:table-cell office:value-type="string" {more}>'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    merged = cell("base", 'table:number-rows-spanned="2"')
    rows = [cell("x") + cell("arm"), cell(1) + merged, cell(2) + "<table:covered-table-cell/>"]
    base = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{each}="{base}:{each}:1.0"' for each in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert read(tmp_path / "d.ods").frame()["arm"].tolist() == ["base", "base"]


def test_a_percent_format_beside_plain_numbers_is_a_mix_of_units(tmp_path):
    book = openpyxl.load_workbook(sheet(tmp_path / "d.xlsx", [["a", "b"], [0.45, 0.45], [45, 0.5]]))
    book.active["A2"].number_format = book.active["B2"].number_format = "0%"
    book.save(tmp_path / "d.xlsx")
    assert read(tmp_path / "d.xlsx").column("b").numbers().tolist() == [0.45, 0.5]
    with pytest.raises(InputError, match="row 2 holds '45%', but row 3 holds '45'"):
        read(tmp_path / "d.xlsx").column("a").numbers()


def test_a_wild_time_in_a_parquet_file(tmp_path):
    wild = pyarrow.array([2**62], pyarrow.timestamp("us", tz="UTC"))
    pyarrow.parquet.write_table(pyarrow.table({"x": [1], "at": wild}), tmp_path / "d.parquet")
    assert read(tmp_path / "d.parquet").column("x").distinct() == [1]


def test_many_decimals_are_read_as_a_few_are(tmp_path):
    values = np.random.default_rng(0).normal(size=3000)
    (tmp_path / "d.csv").write_text("i,x\n1,NA\n1,-99\n" + "".join(f"1,{x}\n" for x in values))
    found = read(tmp_path / "d.csv", missing=[-99]).column("x").numbers()
    np.testing.assert_array_equal(found, [np.nan, np.nan, *values])


def test_formulas_with_no_saved_value_are_named_if_they_are_used(tmp_path):
    data = read(sheet(tmp_path / "d.xlsx", [["a", "b", "c"], [1, 7, "=A2*2"], [2, "=A3", "=A3*2"]]))
    assert data.column("a").numbers().tolist() == [1, 2]
    for name, cell in (("b", "B3"), ("c", "C2")):
        with pytest.raises(InputError, match=f"formulas with no saved value, as in cell {cell}"):
            data.column(name)


@pytest.mark.parametrize("texts", [["Anfangsdatum", "Antwort-ID"], ["開始日", "回答ID"]])
def test_qualtrics_questions_in_any_language(tmp_path, texts):
    rows = [["StartDate", "ResponseId", "Q1"], [*texts, "Alter?"], ["2024-01-01", "R_abc", 30]]
    data = read(sheet(tmp_path / "d.xlsx", rows))
    assert (data.column("Q1").distinct(), data.about("Q1").question) == ([30], "Alter?")
    assert len(read(sheet(tmp_path / "e.xlsx", [rows[0], rows[2], rows[2]])).cells) == 2


def test_bots_are_left_out_and_counted(tmp_path):
    (tmp_path / "d.csv").write_text("participant._is_bot,x\n1,5\n0,6\n1,7\n")
    data = read(tmp_path / "d.csv")
    assert data.column("x").distinct() == [6]
    assert data.notes == ["d.csv: 2 rows left out as oTree bots."]


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_a_string_in_a_typed_format_is_a_string(tmp_path, write):
    path = tmp_path / f"d.{write.__name__[-3:]}"
    write(pd.DataFrame({"region": ["NA", "EU", ""], "age": ["21", "NA", "30"]}), path)
    assert read(path).column("region").distinct() == ["NA", "EU"]
    np.testing.assert_array_equal(read(path).column("age").numbers(), [21, np.nan, 30])


def test_ids_keep_their_spelling(tmp_path):
    ids = ["1.1", "1.10", "12345678901234567891", "12345678901234567892", "aB", "Ab", "1e3", "1000"]
    (tmp_path / "d.csv").write_text("id,x\n" + "".join(f"{each},1\n" for each in ids * 2))
    assert read_ids(one_file(read(tmp_path / "d.csv")), "ID").distinct() == ids


def test_unused_columns_of_a_text_file(tmp_path):
    json = b'"{' + b'""k"": [1, 2], ' * 20_000 + b'}"'
    (tmp_path / "d.csv").write_bytes(b"x,log,note,t,t\n1," + json + b",\xff\x81,1,2\n2,,ok,3,4\n")
    table = one_file(read(tmp_path / "d.csv", encoding="utf-8"))
    assert table["x"].distinct() == [1, 2]
    assert table["t (column 5)"].distinct() == [2, 4]
    for name, message in (("note", "`encoding`"), ("t", r"Write `t \(column 4\)`")):
        with pytest.raises(InputError, match=message):
            table[name]


def test_unused_dates_and_labels_of_a_stata_file(tmp_path):
    frame = pd.DataFrame(
        {"x": [1, 2], "wild": [1e12, 0], "day": [0.0, 366], "town": ["Sète", "Ré"]}
    )
    pyreadstat.write_dta(
        frame,
        path := tmp_path / "d.dta",
        variable_format={"wild": "%td", "day": "%td"},
        variable_value_labels={"x": {1: "caf?", 2: "thé"}},
    )
    path.write_bytes(path.read_bytes().replace(b"caf?", b"caf\xe9"))
    data = read(path)
    assert data.about("x").labels == {"1": "café", "2": "thé"}
    assert data.column("town").distinct() == ["Sète", "Ré"]
    assert data.column("day").distinct() == ["1960-01-01", "1961-01-01"]
    with pytest.raises(InputError, match="date that is out of range"):
        data.column("wild")
