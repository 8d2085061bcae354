import pandas as pd
import pyreadstat
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

from prefreg.data.files import from_frame
from prefreg.data.ids import one_file
from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.expressions.syntax import parse
from prefreg.study.load import study_from

PEOPLE = pd.DataFrame(
    {
        "who": ["001", "1", "b", "c"],
        "y": [0, 1, 1, 0],
        "Safe": [3, 4, 5, nan],
        "sex": ["Female", "Male", None, "Male"],
        "player.age": [20, nan, 40, 50],
    }
)
ROUNDS = pd.DataFrame({"who": ["1", "001", "1", None, "z"], "won": [1, 0, 0, 1, 1]})


def build(data=PEOPLE, rounds=None, task=(), **keys):
    r = {"task": "holt_laury", "column": "safe", "coding": "safe_count", **dict(task)}
    study = {"formula": "y ~ r", "family": "logit", "preferences": {"r": r}, **keys}
    return build_sample(study_from(study), data, rounds)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('sex != "female"', [0, 1, nan, 1]),
        ('sex %in% c("Male")', [0, 1, 0, 1]),
        ('y == "0"', [1, 0, 0, 1]),
        ("`player.age` > 30 | y == 1", [0, 1, 1, 1]),
        ("player.age > 30 & y == 1", [0, nan, 1, 0]),
        ("!is.na(sex) and not y", [1, 0, 0, 1]),
        ("ifelse(safe > 3, 2^safe, -1)", [-1, 16, 32, nan]),
        ("min(safe, 4)", [3, 4, 4, nan]),
        ("minimum(safe, 4) + log10(100)", [5, 6, 6, nan]),
        ('paste(y, who) == "0 001"', [1, 0, 0, 0]),
    ],
)
def test_expressions_treat_missing_values_as_r_does(text, expected):
    assert_array_equal(one_file(from_frame(PEOPLE)).evaluate(parse(text)).numbers(), expected)


@pytest.mark.parametrize("text", ["print(1)", "sex.upper()", "y[0]", "[y for y in y]", "y = 1", ""])
def test_expressions_are_not_python(text):
    with pytest.raises(InputError):
        one_file(from_frame(PEOPLE)).evaluate(parse(text))


def test_losses_are_counted_by_column_and_attrition_can_be_kept():
    sample = build(formula="y ~ r + SEX", id="who")
    assert sample.flow[["step", "dropped"]].to_numpy().tolist()[1:] == [
        ["Missing SEX", 1],
        ["No complete answer for r", 1],
    ]
    assert sample.people["id"].tolist() == ["001", "1"]
    kept = interval_table(build(task={"missing": "keep"}))
    assert kept.iloc[-1].tolist() == ["r", "no answer", -inf, inf, 1]


def test_two_files_join_on_ids_and_never_on_missing_ones():
    people = PEOPLE.assign(who=["001", "1", None, "c"])
    sample = build(people, ROUNDS, formula="won ~ r + sex", id="who")
    assert sample.rows.to_numpy().tolist() == [[1, "Male"], [0, "Male"], [0, "Female"]]
    assert sample.person.tolist() == [0, 0, 1]
    (found,) = sample.measurements["r"].values()
    assert found.answers["value"][found.answer].tolist() == [4, 3]


def test_an_answer_given_in_one_round_holds_for_all():
    long = pd.DataFrame({"who": [1, 1, 2, 2], "t": [1, 2] * 2, "y": [0, 1, 1, 0]})
    sample = build(long.assign(safe=[3, nan, 6, nan]), id="who", keep="t == 2")
    assert interval_table(sample)["choice"].tolist() == ["3", "6"]


def test_recode_swaps_values_and_bounds_may_be_open():
    sample = build(
        formula="y ~ r + sex", recode={"y": {0: 1, 1: 0}, "sex": {"female": 1, "male": 0}}
    )
    assert sample.rows.to_numpy().tolist() == [[1, 1], [0, 0]]
    data = PEOPLE.assign(lo=[nan, 1, nan, 0], hi=[1, nan, nan, 1])
    bounds = {"lower": "lo", "upper": "hi"}
    own = {"task": "interval", **bounds}
    sample = build(data, family="interval", outcome=bounds, preferences={"r": own})
    expected = [[-inf, 1], [1, inf], [0, 1]]
    assert sample.rows[["lo", "hi"]].to_numpy().tolist() == expected
    (found,) = sample.measurements["r"].values()
    assert found.cells[["lower", "upper"]].to_numpy()[found.answer].tolist() == expected


PANEL = {"formula": "won ~ r", "id": "who"}


@pytest.mark.parametrize(
    ("changes", "keys", "message"),
    [
        ({}, {"formula": "y ~ r + sexx"}, "no column 'sexx' in data. Did you mean 'sex'"),
        ({}, {"keep": 'sex == "Femal"'}, "Did you mean 'Female'"),
        ({}, {"formula": "y ~ R"}, "Did you mean 'r'"),
        ({}, {"keep": "sex == Male"}, 'in quotes, as in "Male"'),
        ({"Period": [1, 2, 1, 2]}, {}, "'Period', but the study has no `id`"),
        ({}, {"keep": "y > 5"}, "No row of data is left"),
        ({"Safe": [3, 11, 5, 5]}, {}, "row 2: 11 is not a whole number from 0 to 10"),
        ({"Safe": [3, 10, 5, 5]}, {}, "1 of 4 .*row 2.*`dominated: keep`"),
        ({"y": [1, 2, 1, 2]}, {}, "row 2: 2 is not 0 or 1"),
        ({"y": pd.Categorical(["low", "high"] * 2)}, {}, "order is unknown"),
        ({"who": list("aabb")}, {"id": "who"}, "row 2: the answer differs"),
        ({"who": list("1b1c")}, PANEL | {"rounds": ROUNDS}, "'1' is on rows 1 and 3"),
        ({"who": [1, 2, 3, 4]}, PANEL | {"rounds": ROUNDS[1:2]}, "leading zeros"),
        ({"won": [1, 1, 1, 1]}, PANEL | {"rounds": ROUNDS}, "`rounds.won` or `data.won`"),
    ],
)
def test_bad_input_names_its_cause(changes, keys, message):
    with pytest.raises(InputError, match=message):
        build(PEOPLE.assign(**changes), **keys)


def test_a_real_list_in_words_needs_a_policy(shared):
    data = pd.read_csv(shared / "real/shrum/survey.csv").assign(y=0)
    codes = {"safe": "Lottery A", "risky": "Lottery B"}
    columns = [f"Q{number}" for number in range(122, 131)]
    r = {"task": "holt_laury", "rows": 9, "columns": columns, "codes": codes}
    with pytest.raises(InputError, match=r"45 of 511 .*`inconsistent: mistakes`"):
        build(data, preferences={"r": r})
    for policy, people in (("drop", 466), ("count", 511), ("mistakes", 511)):
        sample = build(data, preferences={"r": r | {"inconsistent": policy}})
        assert interval_table(sample)["people"].sum() == people


def test_value_labels_stand_for_their_codes(tmp_path):
    path = tmp_path / "labelled.dta"
    labels = {"y": {1: "In", 2: "Out"}, "sex": {1: "man", 2: "woman"}}
    frame = pd.DataFrame({"y": [1, 2, 2], "sex": [2, 1, 2], "safe": [4, 5, 6]})
    pyreadstat.write_dta(frame, path, variable_value_labels=labels)
    keys = {"outcome": {"levels": ["out", "in"]}, "derive": {"female": 'sex == "Woman"'}}
    r = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
    study = {"formula": "y ~ r + female", "family": "logit", "preferences": {"r": r}}
    rows = build_sample(study_from({"data": path, **study, **keys})).rows
    assert rows["y"].cat.codes.tolist() == [1, 0, 0]
    assert rows["female"].tolist() == [1, 0, 1]


def test_a_labelled_yes_is_the_success_whatever_its_code(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 2], "safe": [4, 5, 6]})
    pyreadstat.write_sav(
        frame, tmp_path / "d.sav", variable_value_labels={"y": {1: "Yes", 2: "No"}}
    )
    study = study_from({"data": tmp_path / "d.sav", "formula": "y ~ safe", "family": "logit"})
    assert build_sample(study).rows["y"].cat.codes.tolist() == [1, 0, 0]


def test_rounds_need_no_id_once_each_row_is_known_to_be_a_person():
    data = PEOPLE.assign(Period=[1, 2, 1, 2])
    assert len(build(data, random_effect=False).people) == 3
    assert len(build(data, keep="Period == 1").people) == 2


def test_an_id_of_two_columns_joins_two_files():
    people = pd.DataFrame({"session": [1, 11, 1], "subject": [11, 1, 1], "safe": [3, 4, 5]})
    rounds = pd.DataFrame({"s": [11, 1, 11, 1], "n": [1, 11, 1, nan], "y": [0, 1, 1, 0]})
    sample = build(people, rounds, id=["Session", "subject"], rounds_id=("s", "n"))
    assert sample.people["id"].tolist() == ["11 / 1", "1 / 11"]
    (found,) = sample.measurements["r"].values()
    assert found.answers["value"][found.answer].tolist() == [4, 3]


def test_a_blank_switch_row_is_pointed_out_and_can_mean_never():
    task = {"coding": "switch_row", "rows": 9}
    assert "`recode: {safe: {null: 10}}`" in build(task=task).notes[0]
    sample = build(task=task, recode={"safe": {None: 10}})
    assert interval_table(sample)["choice"].tolist() == ["3", "4", "5", "10"]
    assert not sample.notes


STAKE = {"task": "gneezy_potters", "column": "safe", "multiple": 3, "win_chance": 0.5}


@pytest.mark.parametrize(
    ("changes", "keys", "note"),
    [
        ({}, {"formula": "y ~ sex"}, "r is not in the formula"),
        (
            {},
            {"formula": "y ~ log(r)", "preferences": {"r": STAKE | {"endowment": 5}}},
            "1 of 3 people invested everything",
        ),
        ({}, {"preferences": {"r": STAKE | {"endowment": 100}}}, "same units"),
        ({}, {"preferences": {"r": STAKE | {"endowment": 10}}}, None),
    ],
)
def test_a_doubtful_reading_gets_a_note(changes, keys, note):
    notes = build(PEOPLE.assign(**changes), **keys).notes
    assert [note in each for each in notes] == ([True] if note else [])


def test_codes_may_end_an_answer_and_swapped_ones_are_refused():
    counts = [1, 2, 3] * 10
    rows = {
        f"q{row}": [f"${row}0 for sure" if row > count else "A coin toss" for count in counts]
        for row in range(1, 5)
    }
    data = pd.DataFrame(rows).assign(y=[0, 1] * 15)
    lotteries = [{"safe": 10 * row, "risky": {100: 0.5, 0: 0.5}} for row in range(1, 5)]
    r = {"task": "holt_laury", "columns": list(rows), "lotteries": lotteries}

    def read(data, safe, risky):
        codes = {"codes": {"safe": safe, "risky": risky}, "inconsistent": "count"}
        return build(data, preferences={"r": r | codes}).measurements["r"]["holt_laury"]

    found = read(data, "for sure", "coin")
    assert found.answers["value"][found.answer].tolist() == [4 - count for count in counts]
    with pytest.raises(InputError, match=r"30 people's .* but 0 would be with the two `codes`"):
        read(data, "coin", "for sure")
    with pytest.raises(InputError, match="none of the answers"):
        read(data.assign(q1="Either $10 for sure or a coin toss"), "for sure", "coin")
