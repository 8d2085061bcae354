import pytest

from prefreg.errors import InputError
from prefreg.paths import ROOT
from prefreg.study.load import load_study
from prefreg.study.reference import reference_page
from prefreg.study.schema import Study

TEXT = """\
title: "Café"
data: a.csv
formula: y ~ r
family: logit
outcome:
  levels: [No, Yes]
keep:
  - '`player.age` > 17'
preferences:
  r:
    task: bret
    box_value: 1e-3
"""
TEXT += "    column: x\n"


def load(folder, text, encoding="utf-8", name="s.yaml"):
    (folder / name).write_bytes(text.encode(encoding))
    return load_study(folder / name)


def test_words_stay_words_and_numbers_are_numbers(tmp_path):
    study = load(tmp_path, TEXT)
    assert study.outcome.levels == ["No", "Yes"]
    assert study.preferences["r"].first.box_value == 0.001
    assert study.keep == ["`player.age` > 17"]
    assert study.data_files() == [tmp_path / "a.csv"]
    assert Study.model_validate_json(study.model_dump_json()) == study


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    typed = TEXT.replace("\n", "\r\n")
    typed = typed.replace("family: logit", "Family:  Logit ")
    assert load(tmp_path, typed, encoding) == load(tmp_path, TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("column", "colum", "line 13: preferences.r.colum: .*Did you mean 'column'"),
        ("logit", "logti", "line 4: family: .*Did you mean 'logit'"),
        ("logit", "tobit", "Did you mean 'interval'"),
        ("bret", "brett", "line 11: .*Did you mean 'bret'"),
        ("1e-3", "10 EUR", "line 12: .*expected a number"),
        ("data:", "title:", "line 2: 'title' is given twice"),
        ("family: logit\n", "", "`family` is missing"),
        ("bret\n    box_value: 1e-3", "holt_laury", "add `coding: safe_count`"),
        ("keep:", "priors: {r: normal(0)}\nkeep:", r"line 7: .*normal\(location, scale\)"),
        ("data: a.csv", "based_on: s.yaml", "based on itself"),
        ("y ~ r", "“y ~ r”", "line 3: use straight quotes"),
        ("  levels", "\tlevels", "line 6: .*no tab here"),
        ("'`player.age` > 17'", "`a b` == 'x'  # why", "line 8: .* Write '`a b` == ''x'''$"),
        ("'`player.age` > 17'", "!is.na(x)", r"line 8: .* Write '!is.na\(x\)'"),
        ("'`player.age` > 17'", "! missing(x)", r"Write '! missing\(x\)'"),
        ("[No, Yes]", "[" + "1," * 20_000 + "]", "may hold 10,000 values"),
        ("[No, Yes]", "[" * 20_000, "12 levels deep"),
        (TEXT, "", "not a study file"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_one_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path, TEXT.replace(old, new))
    assert "s.yaml" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_file_in_another_encoding_is_refused(tmp_path):
    with pytest.raises(InputError, match="Save the study file as UTF-8"):
        load(tmp_path, TEXT, "cp1252")


def test_a_comma_in_a_call_does_not_split_it(tmp_path):
    lines = "priors: {r: normal(0, 1), x: flat}\nderive: {x: ifelse(a, min(b, 2), 0)}\n"
    study = load(tmp_path, TEXT + lines + "recode: {c: {'f(a, b)': g(c, d), 007: 010}}")
    assert study.priors == {"r": "normal(0, 1)", "x": "flat"}
    assert study.derive == {"x": "ifelse(a, min(b, 2), 0)"}
    assert study.recode == {"c": {"f(a, b)": "g(c, d)", "007": "010"}}


def test_based_on_merges_and_wealth_reaches_the_risk_task(tmp_path):
    load(tmp_path, TEXT)
    (tmp_path / "sub").mkdir()
    time = "{task: time_list, column: t, coding: later_count, sooner: 1, later: 2, risk: r"
    text = f"based_on: ../s.yaml\nkeep: null\npreferences:\n  d: {time}"
    study = load(tmp_path / "sub", text + ", wealth: 7}")
    assert (study.keep, study.preferences["r"].first.wealth) == ([], 7)
    assert study.data.path.resolve() == tmp_path / "a.csv"
    with pytest.raises(InputError, match="add `wealth`"):
        load(tmp_path / "sub", text + "}")


def test_the_reference_page_is_current_and_describes_every_key():
    page = reference_page()
    assert (ROOT / "docs/study-files.md").read_text("utf-8") == page
    assert "| None" not in page


def test_measures_can_share_keys(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "formula: y ~ r\nfamily: linear\npreferences:\n  r:\n    measures:\n"
        "      one: &bomb {task: bret, column: a, boxes: 25}\n      two: {column: b, <<: *bomb}\n"
    )
    second = load_study(tmp_path / "s.yaml").preferences["r"].measures["two"]
    assert (second.column, second.boxes) == ("b", 25)
