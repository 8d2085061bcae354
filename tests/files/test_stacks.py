"""Several files as one data set, covariates in a file of their own, and z-Tree's output."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from prefreg.cli.main import main
from prefreg.data.files import read_table
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile
from prefreg.study.load import load_study

TASK = "preferences: {r: {task: holt_laury, column: safe, coding: safe_count}}"
ZTREE = """\
1|globals|Period|NumPeriods|
1|globals|1|1|
1|subjects|Period|Subject|safe|
1|subjects|1|1|3|
1|subjects|1|2|6|
1|contracts|Period|Text|
1|contracts|1|"très bien|
2|subjects|Period|Subject|y|
2|subjects|1|1|0.5|
2|subjects|1|2|-|
2|subjects|Period|Subject|y|belief|
2|subjects|2|1|1.5|7|
2|subjects|2|2|2.5|8|
2|session|Subject|FinalProfit|
2|session|1|10|
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my [data]").mkdir()
    return tmp_path / "my [data]"


def sample(folder, text, formula="y ~ r"):
    (folder / "study.yaml").write_text(f"{text}\nformula: {formula}\nfamily: linear\n{TASK}")
    return build_sample(load_study(folder / "study.yaml"))


def ztree(folder, session="240131_1402", suffix=".xls", lines=None):
    lines = [f"{session}|{line}".replace("|", "\t") for line in lines or ZTREE.splitlines()]
    path = folder / f"{session}{suffix}"
    path.write_bytes("\r\n".join([*lines, ""]).encode("latin-1"))
    return path


def frame(path, **keys):
    return read_table(DataFile.model_validate({"path": path, **keys})).frame()


@pytest.mark.parametrize("data", ["[s1.csv, s2.xlsx, s3.csv]", "s?.*"])
def test_each_file_of_a_stack_is_read_in_its_own_way(folder, data):
    (folder / "s1.csv").write_text("subject,y,safe,sex\n1,0.5,3,Male\n2,1.25,4,Male\n")
    second = pd.DataFrame({"Safe": [5], "Y": [2.5], "sex": "Female", "subject": 1, "extra": 9})
    second.to_excel(folder / "s2.xlsx", index=False)
    (folder / "s3.csv").write_text("subject;y;safe;sex\n1;3,75;6;male\n2;1,125;2;Female\n")
    found = sample(folder, f"data: {data}\nid: [file, subject]", "y ~ r + sex")
    assert list(found.people["id"]) == ["s1 / 1", "s1 / 2", "s2 / 1", "s3 / 1", "s3 / 2"]
    assert_allclose(found.rows["y"], [0.5, 1.25, 2.5, 3.75, 1.125])
    assert list(found.rows["sex"]) == ["Male", "Male", "Female", "Male", "Female"]
    assert len(load_study(folder / "study.yaml").data_files()) == 3


def test_a_message_names_the_file_and_its_own_row(folder):
    (folder / "s1.csv").write_text("y,safe\n0.5,3\n1,4\n")
    (folder / "s2.csv").write_text("y,safe\n0.5,3\n1,44\n")
    with pytest.raises(InputError, match=r"row 3 of s2\.csv: 44 is not"):
        sample(folder, "data: s*.csv")
    with pytest.raises(InputError, match="named twice"):
        sample(folder, "data: [s1.csv, s*.csv]")
    with pytest.raises(InputError, match=r"no data file at .*t\*\.csv"):
        sample(folder, "data: t*.csv")
    with pytest.raises(InputError, match="with `file_column`"):
        sample(folder, "data: {path: s*.csv, file_column: y}")


def test_codes_that_mean_different_things_are_not_stacked(folder):
    for name, labels in (("a", {0: "man", 1: "woman"}), ("b", {0: "woman", 1: "man"})):
        data = pd.DataFrame({"y": [0.5, 2], "safe": [3, 4], "sex": [0, 1]})
        data.to_stata(folder / f"{name}.dta", value_labels={"sex": labels})
    assert len(sample(folder, "data: [a.dta, b.dta]").people) == 4
    with pytest.raises(InputError, match="0 is labelled 'woman', but 'man' in an earlier file"):
        sample(folder, "data: [a.dta, b.dta]", "y ~ r + sex")


def test_covariates_beside_tasks_and_rounds(folder):
    (folder / "tasks.csv").write_text("id,safe\n1,3\n2,4\n3,5\n")
    (folder / "rounds.csv").write_text("who,y\n2,0.5\n1,1\n2,2\n3,7\n")
    (folder / "people.csv").write_text("id,age\n9,50\n2,30\n1,20\n")
    files = "data: tasks.csv\nrounds: rounds.csv\ncovariates: people.csv\nid: id\nrounds_id: who"
    found = sample(folder, files, "y ~ r + age")
    assert found.rows[["y", "age"]].to_numpy().tolist() == [[0.5, 30], [2, 30], [1, 20]]
    assert "Not in people.csv" in list(found.flow["step"])
    (folder / "people.csv").write_text("id,age\n2,31\n2,30\n1,20\n")
    with pytest.raises(InputError, match="the id '2' is on rows 2 and 3"):
        sample(folder, files, "y ~ r + age")


def test_ztree_subjects_over_treatments_periods_and_later_columns(folder):
    found = frame(ztree(folder))
    assert list(found) == ["Session", "Part", "Period", "Subject", "safe", "y", "belief"]
    assert list(found.index) == [4, 5, 9, 10, 12, 13]
    assert found["y"].fillna(-1).tolist() == [-1, -1, 0.5, -1, 1.5, 2.5]
    assert found["belief"].dropna().tolist() == [7, 8]
    assert set(found["Session"]) == {"240131_1402"}
    assert frame(ztree(folder), table="contracts")["Text"].tolist() == ['"très bien']
    with pytest.raises(InputError, match="Did you mean 'contracts'"):
        frame(ztree(folder), table="contract")


def test_ztree_separated_saved_again_or_cut_short(folder):
    whole, lines = frame(ztree(folder)).reset_index(drop=True), ZTREE.splitlines()
    subjects = [line for line in lines if "|subjects|" in line]
    cells = ("240131_1402|" + pd.Series(subjects)).str.split("|", expand=True)
    cells.to_excel(folder / "again.xlsx", header=False, index=False)
    cells.to_csv(folder / "again.csv", header=False, index=False, sep=";")
    for path in (ztree(folder, suffix=".txt", lines=subjects), *folder.glob("again.*")):
        pd.testing.assert_frame_equal(frame(path).reset_index(drop=True), whole)
    with pytest.raises(InputError, match="cut short"):
        frame(ztree(folder, lines=[*lines[:12], "2|subjects|2|2|2."]))


def test_ztree_sessions_from_init_to_a_sample(folder, monkeypatch):
    monkeypatch.chdir(folder)
    other = [line.replace("|1|1|3|", "|1|1|5|") for line in ZTREE.splitlines()]
    files = [ztree(folder).name, ztree(folder, "240201_0900", lines=other).name]
    assert main(["init", *files, "--out", "draft.yaml"]) == 0
    assert "id: [Session, Subject]" in (folder / "draft.yaml").read_text()
    keys = 'data: "*.xls"\nid: [Session, Subject]\nkeep: Part == 2'
    found = sample(folder, keys)
    assert (len(found.people), len(found.rows)) == (4, 6)


def test_ztree_questionnaires_as_covariates(folder):
    for session, ages in (("240131_1402", " 21\t 22"), ("240201_0900", "24\t23")):
        ztree(folder, session)
        order = "1\t2" if ages.startswith(" ") else "2\t1"
        lines = f'C:\\{session}.sbj\nSubject\t{order}\nage\t{ages}\nwhy\t"größer\t\n'
        (folder / f"{session}.sbj").write_bytes(lines.encode("latin-1"))
    keys = 'data: "*.xls"\ncovariates: "*.sbj"\nid: [Session, Subject]\nkeep: Part == 2'
    assert list(sample(folder, keys, "y ~ r + age").people["age"]) == [21, 22, 23, 24]


def test_a_ztree_table_that_was_given_its_own_header_is_an_ordinary_table(folder):
    (folder / "d.csv").write_text("date,part,table,Period,y\n240131_1402,1,subjects,1,0.5\n")
    assert list(frame(folder / "d.csv")) == ["date", "part", "table", "Period", "y"]


def test_the_real_ztree_files_are_twenty_people(shared):
    found = frame(sorted((shared / "real/ztree").glob("*.xls")))
    assert len(found) == len(found.groupby(["Session", "Subject"])) == 20
    assert found["Profit"].head(2).tolist() == [10, 6.5]
