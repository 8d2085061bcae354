"""Delimited text, as people really save it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prefreg.data.files import read_table
from prefreg.data.recode import covariate
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile
from prefreg.study.load import study_from

CLEAN = "id,sex,âge,pay\n001,Female,21,1250.5\n01,Male,,-0.25\n1,Female,45,3\n2,Female,19,12\n"
EXPECTED = pd.DataFrame(
    {
        "id": ["001", "01", "1", "2"],
        "sex": ["Female", "Male", "Female", "Female"],
        "âge": [21, np.nan, 45, 19],
        "pay": [1250.5, -0.25, 3, 12],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "split accents": CLEAN.replace("â", "a\u0302"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u00a0250"),
    "currency": CLEAN.replace("1250.5", '"$1,250.50"'),
    "percent": CLEAN.replace("-0.25", "−25%")
    .replace("1250.5", "125050%")
    .replace(",3\n", ",300%\n")
    .replace(",12\n", ",1200 %\n"),
    "title": "Wave 1\n\n" + CLEAN,
    "padded title": "Wave 1,,,\nSaved,2024,,\n" + CLEAN,
    "group names": "Person,Details,,Money\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n1,", "\n\n  \n,,,\n1,") + ",,,\n\n",
    "commas after data rows": CLEAN.replace("\n", ",\n").replace("pay,", "pay"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("2,Female", "2,FEMALE"),
    "dot": CLEAN.replace(",,", ",.,"),
    "space": CLEAN.replace(",,", ", ,"),
    "excel error": CLEAN.replace(",,", ",#N/A,"),
    "totals": CLEAN + "Total,,85,1265.25\n",
}


@pytest.fixture
def read(load):
    return lambda *given, **keys: load(*given, **keys).frame()


@pytest.fixture
def load(tmp_path):
    def load(content, name="d.csv", **keys):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(DataFile(path=path, **keys))

    return load


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way):
    pd.testing.assert_frame_equal(read(SAVED[way]).reset_index(drop=True), EXPECTED)


def test_rows_keep_their_numbers_in_the_file(load):
    table = load('Title\n\na,b\n1,"two\nlines"\n\n3,x\n')
    assert list(table.cells.index) == [4, 6]
    assert "row 3" in table.notes[0]


def test_keys_settle_what_is_ambiguous(read):
    assert read("пол,x\nж,1\n".encode("cp1251"), encoding="cp1251")["пол"].tolist() == ["ж"]
    assert read("a b\n1 2\n", delimiter=" ")["b"].tolist() == [2]
    assert read("one,two\na,b\n1,2\n", header_row=2)["b"].tolist() == [2]
    assert read("a,b,c\n1,2,3\n4,5,6\nEnd\n", range="B1:C3").to_dict("list") == {
        "b": [2, 5],
        "c": [3, 6],
    }
    assert read("a;b\n1.234;1\n", decimal=",")["a"].tolist() == [1234]
    assert read("a;b\n1.234;1\n", decimal=".")["a"].tolist() == [1.234]
    table = read("a,b\n-99.0,1\nRefused,2\n3,3\n", missing=[-99, "refused"])
    np.testing.assert_array_equal(table["a"], [np.nan, np.nan, 3])


@pytest.mark.parametrize("content", ["a;b\n1.234;1\n", "a\tb\n1,234\t1\n", 'a,b\n"1,5",1\n'])
def test_an_unclear_decimal_mark_is_not_guessed(load, content):
    with pytest.raises(InputError, match=r"column 'a', row 2.*`decimal"):
        covariate(load(content).column("a"), as_categories=False)


def test_words_and_codes_are_not_mistaken_for_numbers_or_gaps(read):
    table = read("degree,id,done,key\nNone,12345678901234567,TRUE,aB\nBA,1,false,Ab\n")
    assert table.to_dict("list") == {
        "degree": ["None", "BA"],
        "id": ["12345678901234567", "1"],
        "done": [1, 0],
        "key": ["aB", "Ab"],
    }


def test_a_typo_among_numbers_is_located(load):
    table = load("age,boxes,sex\n21,05,f\n2O,10,m\n30,7,f\n")
    with pytest.raises(InputError, match=r"d.csv, column 'age', row 3: '2O' is not a number"):
        covariate(table.column("age"), as_categories=False)
    assert table.column("boxes").numbers().tolist() == [5, 10, 7]


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(numbers=st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=5), mark=st.sampled_from(".,"))
def test_numbers_come_back_to_the_last_digit(tmp_path_factory, numbers, mark):
    path = tmp_path_factory.mktemp("numbers") / "d.csv"
    pd.DataFrame({"x": numbers, "half": 0.5}).to_csv(path, sep=";", decimal=mark, index=False)
    assert read_table(DataFile(path=path)).column("x").numbers().tolist() == numbers


def test_qualtrics_export(load):
    table = load(
        "StartDate,Status,Q1,Q2\n"
        'Start Date,Response Type,"How old,\nin years?",Tick all\n'
        + ",".join(['"{""ImportId"":""x""}"'] * 4)
        + "\n2024-01-01,Survey Preview,99,1\n"
        '2024-01-02,IP Address,30,"1,2"\n'
    )
    assert table.frame()[["Q1", "Q2"]].to_dict("index") == {5: {"Q1": 30, "Q2": "1,2"}}
    assert table.about("Q2").question == "Tick all"


def test_a_preview_with_nonsense_in_it_does_not_matter(read):
    table = read("ResponseId,Status,age\nResponse ID,Type,Age?\nR1,Survey Preview,x\nR2,Anon,30\n")
    assert table["age"].tolist() == [30]


def test_otree_export(load):
    table = load(
        "\ufeffparticipant.code,participant.visited,session.is_demo,bret.1.player.boxes\n"
        "a1,1,1,10\nb2,1,0,20\nc3,0,0,\nd4,1,0,40\n"
    )
    assert table.frame()["participant.code"].tolist() == ["b2", "d4"]
    assert len(table.notes) == 2


@pytest.mark.parametrize(
    ("content", "name", "keys", "message"),
    [
        ("", "d.csv", {}, "is empty"),
        ("\n\n", "d.csv", {}, "is empty"),
        ("a,b\n", "d.csv", {}, "no rows"),
        ("1,2\n3,4\n", "d.csv", {}, "not column names"),
        ("a,b,c\n1,2,3\n4,5", "d.csv", {}, "row 3 has 2 cells.*cut short"),
        ('a,b\n1,2\n3,"fo', "d.csv", {}, "row 3: a quotation mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "d.csv", {}, "row 3 has 3 cells"),
        ("a b\n1 2\n", "d.txt", {}, "`delimiter`"),
        (CLEAN, "d.csv", {"encoding": "klingon"}, "`encoding`"),
        (CLEAN, "d.csv", {"sheet": "Data"}, "`sheet` does not apply"),
        (CLEAN, "d.csv", {"header_row": 9}, "`header_row` is 9"),
        (CLEAN, "d.xlsx", {}, "named as a workbook but looks like text"),
        (CLEAN, "d.rds", {}, "It reads .xlsx"),
        ("<!DOCTYPE html><html>", "d.csv", {}, "web page"),
        ("240131_1402\t1\tglobals\tPeriod\tNumPeriods\n", "240131_1402.xls", {}, "no rows of data"),
    ],
)
def test_a_bad_file_gets_a_message_with_the_cause(read, content, name, keys, message):
    with pytest.raises(InputError, match=message):
        read(content, name, **keys)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match="no data file"):
        read_table(DataFile(path=tmp_path / "absent.csv"))
    with pytest.raises(InputError, match="directory"):
        read_table(DataFile(path=tmp_path))


def test_qualtrics_questions_that_share_a_name(read):
    table = read("StartDate,Q1,Q1\nStart Date,Age?,Boxes?\n2024-01-01,30,50\n")
    assert table.iloc[0, 1:].to_dict() == {"Q1 (column 2)": 30, "Q1 (column 3)": 50}


def test_long_questions_full_of_punctuation_do_not_hide_the_delimiter(read):
    names = [f"Q{number}" for number in range(90)]
    question = (
        '"Read this; it\'s long.\n\tFirst, ""click""; then go on.\n\n' + "More; text. " * 30 + '"'
    )
    rows = [["StartDate", *names], ["Start Date", *[question] * 90], ["x", *["1"] * 90]]
    assert read("\n".join(map(",".join, rows))).shape == (1, 91)


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("y,x\n1,1.234\n2,refused\n3,2.5\n", {}),
        ("y;x\n1;1,234\n2;refused\n3;2,5\n", {"decimal": ","}),
    ],
)
def test_numbers_beside_a_recoded_word_keep_the_files_decimal_mark(tmp_path, content, keys):
    (tmp_path / "d.csv").write_text(content)
    data = {"path": tmp_path / "d.csv", **keys}
    study = {"data": data, "recode": {"x": {"refused": 0}}, "formula": "y ~ x", "family": "linear"}
    assert build_sample(study_from(study)).rows["x"].tolist() == [1.234, 0, 2.5]
