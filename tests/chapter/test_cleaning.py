"""Cleaning of untidy raw files. The expected rows are those that R 4 gives for the same files."""

import importlib.util
import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.special import logit

from prefreg.chapter.cleaning import clean, write_cleaned
from prefreg.chapter.sources import RawFile, locate
from prefreg.errors import InputError

PEOPLE_HEADER = ["SubjectID", "Cohort", "N_risky", "N_patient", "Trust", "Trustworthy", " Alt "]
PEOPLE_HEADER += ["Dom", "Str", "FOSD", "PA", "Male"]
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def write_workbook(path, sheets):
    """Saves {sheet: {row number: cells}} as Excel does. Bytes are a number's stored digits."""
    strings = []

    def cell(reference, value):
        if isinstance(value, str):
            strings.append(f'<si><t xml:space="preserve">{value}</t></si>')
            return f'<c r="{reference}" t="s"><v>{len(strings) - 1}</v></c>'
        digits = value.decode() if isinstance(value, bytes) else value
        return "" if value is None else f'<c r="{reference}"><v>{digits}</v></c>'

    def links(*targets):
        items = "".join(
            f'<Relationship Id="r{i}" Type="{LINKS}/{kind}" Target="{target}"/>'
            for i, (kind, target) in enumerate(targets)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{items}</Relationships>'

    with ZipFile(path, "w") as book:
        for i, rows in enumerate(sheets.values()):
            lines = "".join(
                f'<row r="{n}">{"".join(cell(f"{chr(65 + j)}{n}", v) for j, v in enumerate(row))}'
                "</row>"
                for n, row in rows.items()
            )
            sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{lines}</sheetData></worksheet>'
            book.writestr(f"xl/{i}.xml", sheet)
        names = "".join(f'<sheet name="{s}" r:id="r{i}"/>' for i, s in enumerate(sheets))
        index = f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{names}</sheets></workbook>'
        parts = [("worksheet", f"{i}.xml") for i in range(len(sheets))]
        book.writestr("xl/workbook.xml", index)
        book.writestr("xl/strings.xml", f'<sst xmlns="{MAIN}">{"".join(strings)}</sst>')
        book.writestr("xl/_rels/workbook.xml.rels", links(*parts, ("sharedStrings", "strings.xml")))
        book.writestr("_rels/.rels", links(("officeDocument", "xl/workbook.xml")))
    return path


@pytest.fixture
def workbook(tmp_path):
    people = {
        1: ["A title"],
        2: [*PEOPLE_HEADER, *[None] * 9, "Male"],  # the second Male is right of the range
        3: [1, " Pilot ", 4, 9, 1, 1, 0.3, 1, 1, 0, 0, 1],
        4: [2, 1, 5, 9, 0, 1, b"5.0000000000000003E-2", 1, 0, 1, "n/a", 1],
        5: [3, 1, " . ", ".", ".", 0, ".", 0, 0, 0, 0, 0],
        6: [4, None, 5, 9, 0, 1, 0.4, 1, 1, 1, 1, 1],
        7: [5, 2, "7", 0, 1, 0, 1, 0, 1, 0, "No", 0],
        8: [6, 2, None, 3, 1, 0, 0.6, 0, 1, 0, 0, 0],
        9: [7, 2, 10, 10, ".", 0, 0.5, 0, 1, 0, 1, 1],
        107: [8, 2, 3, 3, 1, "below the range", 0.7, 0, 1, 0, 0, 0],
    }
    rounds = [[s, m, r, (s + m) % 2] for s in range(1, 10) for m in (5, 6, 10) for r in (1, 2)]
    rpd = dict(enumerate([["Subject", "Match", "Round", "Action"], *rounds], 2))
    rpd[14043] = [2, 11, 1, 1]
    return write_workbook(tmp_path / "book.xlsx", {"Elicitation Tasks": people, "RPD": rpd})


@pytest.fixture
def survey(tmp_path):
    usual = {"charge_moins_quatorze": 0, "genre": 1, "departement": "2A", "region": "BRETAGNE"}
    usual |= {"GPInvestment": 35, "diplome": 3, "politique": 5, "year_of_birth": 1990}
    usual |= {"confiance_autres": 1, "confiance_autres_general": 7, "unused": "é"}
    changes = [{}, {"charge_moins_quatorze": 20}, {"charge_moins_quatorze": np.nan}, {"genre": 2}]
    changes += [{"genre": np.nan}, {"departement": "0"}, {"departement": "00"}, {"region": "CORSE"}]
    changes += [{"region": "Corse"}, {"region": "", "departement": ""}, {"politique": np.nan}]
    return pd.DataFrame([usual | change for change in changes])


def save_survey(frame, folder, **labels):
    pyreadstat.write_dta(frame, folder / "survey.dta", variable_value_labels=labels)
    return folder / "survey.dta"


def save_text(folder, text, encoding="utf-8"):
    (folder / "raw.csv").write_bytes(text.encode(encoding))
    return folder / "raw.csv"


@pytest.mark.parametrize("header", ["Task H", "Task.H", "Task-H", '"Task,H"', " Task H "])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_headers_match_as_r_mangles_them(tmp_path, header, encoding):
    text = f"Gender,Task H2,Scheme,{header},Note\rF,1,T,4,é\rM,1,PR,,\rM,1,PR,NA,\rM,1,PR, 0,\r"
    cleaned = clean("competition", save_text(tmp_path, text, encoding))
    assert cleaned.data[["female", "task_h", "entered"]].values.tolist() == [[1, 4, 1], [0, 0, 0]]
    assert cleaned.flow[-1] == ("No answer to the risk task", 2, 2)


def test_text_is_compared_untrimmed_and_a_blank_gender_is_male(tmp_path):
    text = "Gender,Scheme,Task H\nF ,T ,4\n,T,4\nNA,T,4\nF,T,4\n"
    cleaned = clean("competition", save_text(tmp_path, text))
    np.testing.assert_array_equal(cleaned.data["female"], [0, 0, np.nan, 1])
    assert cleaned.data["entered"].tolist() == [0, 1, 1, 1]
    assert "2 with a Gender other than F or M" in cleaned.notes[0]


def test_a_blank_scheme_is_noted_and_padded_decimals_are_numbers(tmp_path):
    cleaned = clean("competition", save_text(tmp_path, "Gender,Scheme,Task H\nF,,6.000\nM,T,7\n"))
    assert cleaned.data[["task_h", "entered"]].values.tolist() == [[6, 0], [7, 1]]
    assert cleaned.notes == ["As in R, 1 with a blank Scheme count as not entering."]


def test_the_share_is_bounded_by_its_last_digit(tmp_path):
    text = "Gender,Bpts,Task H (risk)\n" + "".join(f"F,{p},5\n" for p in (0, 5, 37, 50, 100))
    data = clean("competition_intensive", save_text(tmp_path, text)).data
    np.testing.assert_allclose(data["logit_lower"], logit([0, 0.025, 0.365, 0.45, 0.95]))
    np.testing.assert_allclose(data["logit_upper"], logit([0.05, 0.075, 0.375, 0.55, 1]))


def test_points_without_a_logit_allow_any_share_and_nan_is_no_answer(tmp_path):
    text = "Gender,Bpts,Task H (risk)\nF,50,5\nF,110,5\nF,,5\nF,-3,5\nF,50,NaN\n"
    cleaned = clean("competition_intensive", save_text(tmp_path, text))
    bounds = cleaned.data[["logit_lower", "logit_upper"]].values.tolist()
    assert bounds[1:] == [[-np.inf, np.inf]] * 3
    assert "3 with Bpts" in cleaned.notes[0] and "row 3" in cleaned.notes[0]


def small_workbook(path, ids=(1, 2), males=(0, 1), risky=(4, 5)):
    rows = zip(ids, risky, males, strict=True)
    people = [PEOPLE_HEADER, *([i, 1, n, 9, 1, 1, 0.3, 1, 1, 0, 0, male] for i, n, male in rows)]
    rounds = [["Subject", "Match", "Round", "Action"], *([i, 6, 1, 1] for i in ids)]
    sheets = {"Elicitation Tasks": dict(enumerate(people, 2)), "RPD": dict(enumerate(rounds, 2))}
    return write_workbook(path / "book.xlsx", sheets)


def test_ids_that_are_text_are_joined_as_text(tmp_path):
    data = clean("cooperation", small_workbook(tmp_path, ids=("1.1", "1.10"))).data
    assert data["id"].tolist() == [1, 2]


@pytest.mark.parametrize("words", [("M", "F"), ("yes", "No")])
def test_a_dummy_in_words_keeps_the_order_of_the_chapters_ranks(tmp_path, words):
    path = small_workbook(tmp_path, males=words)
    corrected = clean("cooperation", path)
    assert corrected.data["male"].tolist() == [1, 0]
    assert clean("cooperation_coded", path).data["male"].tolist() == [2, 1]
    assert f"'{words[1]}' as 0" in corrected.notes[0]


def test_a_workbooks_cell_is_named_when_it_is_refused_or_left_out(tmp_path):
    with pytest.raises(InputError, match=r"book.xlsx, sheet Elicitation Tasks, cell C4 .*: 11 is"):
        clean("cooperation", small_workbook(tmp_path, risky=(4, 11)))
    notes = clean("cooperation", small_workbook(tmp_path, males=(1, "."))).notes
    assert "leaves out 1 of the people, with no number for Male, such as '.' in cell L4" in notes[0]


@pytest.mark.parametrize("stray", [b"\xe9", b"\xc3"])
def test_a_stray_byte_in_a_label_changes_nothing(tmp_path, survey, stray):
    path = save_survey(survey, tmp_path, diplome={3: "BaccalaurXat"})
    usual = clean("trust", path).data
    path.write_bytes(path.read_bytes().replace(b"laurXat", b"laur" + stray + b"at"))
    pd.testing.assert_frame_equal(clean("trust", path).data, usual)


def test_a_stake_beyond_the_endowment_is_named(tmp_path, survey):
    survey.loc[6, "GPInvestment"] = 110
    with pytest.raises(InputError, match="column GPInvestment, observation 7: 110"):
        clean("trust", save_survey(survey, tmp_path))


def test_the_workbook_is_read_within_its_ranges_with_trimmed_cells(workbook):
    cleaned = clean("cooperation", workbook)
    assert cleaned.data["match"].tolist() == [6, 10] * 3
    assert cleaned.data["cooperated"].tolist() == [0, 0, 1, 1, 1, 1]
    people = cleaned.data.drop_duplicates("id")
    assert people["n_risky"].tolist() == [5, 7, 10]
    assert people["charity"].tolist() == [0.05, 1, 0.5]
    np.testing.assert_array_equal(people["trusted"], [0, 1, np.nan])
    assert [step[1] for step in cleaned.flow[:3]] == [0, 2, 2]


def test_a_column_with_any_text_becomes_the_ranks_of_its_stored_text(workbook):
    cleaned = clean("cooperation_coded", workbook)
    people = cleaned.data.drop_duplicates("id")
    assert cleaned.text_columns == ["Trust", "Alt", "PA"]
    assert people["charity"].tolist() == [3, 2, 1]  # 0.05 is stored with a leading 5
    assert people["trusted"].tolist() == [2, 3, 1]  # "." is a level too
    assert people["plans_ahead"].tolist() == [2, 3, 1]  # "n/a" is before "No", whatever the case
    assert people["trustworthy"].tolist() == [1, 0, 0]


def test_survey_filters_drop_missing_numbers_and_keep_empty_text(tmp_path, survey):
    cleaned = clean("trust", save_survey(survey, tmp_path, genre={1: "Homme", 2: "Autre"}))
    assert cleaned.data["id"].tolist() == [1, 7, 9, 10, 11]
    assert [step[1] for step in cleaned.flow] == [0, 1, 1, 1, 1, 2]
    assert cleaned.data[["male", "age"]].drop_duplicates().values.tolist() == [[1, 30]]


def test_numeric_and_labelled_places_are_excluded_too(tmp_path, survey):
    survey = survey.loc[[0] * 4].assign(departement=[75, 0, 75, np.nan], region=[1, 1, 2, 1])
    path = save_survey(survey, tmp_path, region={1: "BRETAGNE", 2: "CORSE"})
    assert clean("trust", path).data["id"].tolist() == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Gender,Bpts,Task_H\nF,1,1\n", r"Task\.H\.\.risk\."),
        ("Gender,Bpts,Task H (risk)\nF,1,1\nF,1,five\n", "row 3: 'five'"),
        ("Gender,Bpts,Task H (risk)\nF,1,11\n", r"risk\., row 2: 11 is not a whole number"),
        ("Gender,Bpts,Task H (risk)\nF,1,\n", "no rows left .* risk task"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        clean("competition_intensive", save_text(tmp_path, text))


@pytest.mark.parametrize("data_set", ["competition", "cooperation", "trust"])
@pytest.mark.parametrize("kind", ["empty", "web page", "zip", "truncated"])
def test_a_file_of_another_kind_is_refused(tmp_path, workbook, data_set, kind):
    path = tmp_path / "raw"
    contents = {"web page": b"<html>Sign in</html>", "truncated": workbook.read_bytes()[:900]}
    path.write_bytes(contents.get(kind, b""))
    if kind == "zip":
        with ZipFile(path, "w") as archive:
            archive.writestr("notes.txt", "no workbook")
    with pytest.raises(InputError, match="raw"):
        clean(data_set, path)


@pytest.mark.parametrize("origin", ["real", "marked"])
def test_only_simulated_files_are_stamped(tmp_path, origin):
    path = save_text(tmp_path, "Gender,Scheme,Task H\nF,T,4\nM,PR,5\n")
    write_cleaned("competition", RawFile(path, origin), tmp_path)
    for name in ("competition.csv", "competition.flow.csv"):
        assert ("SIMULATED DATA" in (tmp_path / name).read_text()) == (origin == "marked")
    assert json.loads((tmp_path / "competition.json").read_text())["origin"] == origin


def test_a_covariate_that_never_varies_is_named_as_the_raw_file_has_it(tmp_path):
    path = save_text(tmp_path, "Gender,Scheme,Task H\nfemale,T,4\nmale,PR,5\n")
    with pytest.raises(InputError, match=r"raw\.csv, column Gender: it reads the same"):
        write_cleaned("competition", RawFile(path, "real"), tmp_path)


def test_the_reference_files_give_the_inputs_of_the_chapters_programs(shared, tmp_path):
    spec = importlib.util.spec_from_file_location("oracle", shared / "baseline/run_chapter.py")
    spec.loader.exec_module(oracle := importlib.util.module_from_spec(spec))
    raw = shared / "fixture/raw"
    located = locate(raw, tmp_path)
    for name, inputs, outcome, x in [
        ("competition", oracle.probit_data(raw), "entered", np.s_[1:2]),
        ("cooperation_coded", oracle.relogit_data(raw), "cooperated", np.s_[5:]),
        ("trust", oracle.trust_data(raw, ordered=False), "trusts", np.s_[4:]),
    ]:
        data = clean(name, located[name].path).data
        np.testing.assert_array_equal(data[outcome], inputs["Y"])
        varying = inputs["X"][:, np.ptp(inputs["X"], axis=0) > 0]
        np.testing.assert_array_equal(data.iloc[:, x], varying)
