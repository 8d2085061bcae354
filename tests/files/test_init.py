"""`prefreg init`: what it recognises, what it leaves to the user, and that its drafts load."""

import numpy as np
import pandas as pd
import pytest

from prefreg.cli.main import main
from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.model.assembly import build_problem
from prefreg.study.load import load_study

PEOPLE = 60


@pytest.fixture
def people():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "subject": np.arange(PEOPLE),
            "consent": rng.integers(0, 2, PEOPLE),
            "gender": rng.choice(["Female", "Male"], PEOPLE),
            "entered": rng.integers(0, 2, PEOPLE),
        }
    )


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def draft(frame, name="d.csv"):
        frame.to_csv(name, index=False)
        assert main(["init", name, "--out", "studies/s.yaml"]) == 0
        return tmp_path / "studies" / "s.yaml"

    return draft


def edited(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    return load_study(path)


def price_list(name, rows, first, second):
    switch = 1 + np.arange(PEOPLE) % (rows - 1)
    return {name.format(row + 1): np.where(row < switch, first, second) for row in range(rows)}


def test_a_bomb_task_draft_is_ready_to_fit(draft, people):
    study = load_study(draft(people.assign(boxesCollected=np.arange(41, 101))))
    assert (study.id, study.family) == ("subject", "logit")
    problem = build_problem(study, build_sample(study))
    assert set(problem.regression.terms) == {"Intercept", "log(1 - r)", "gender[T.Male]"}
    assert (problem.outcome.name, len(problem.people)) == ("entered", PEOPLE)


def test_a_count_is_given_no_coding(draft, people):
    path = draft(people.assign(n_safe=np.arange(PEOPLE) % 9))
    with pytest.raises(InputError, match="coding"):
        load_study(path)
    assert edited(path, "coding: ", "coding: safe_count ").preferences["r"].first.column == "n_safe"


def test_a_list_is_found_among_other_questions_and_its_codes_are_left_open(draft, people):
    rng = np.random.default_rng(2)
    battery = {f"Q{number}": rng.choice(["Yes", "No"], PEOPLE) for number in range(11, 17)}
    rows = price_list("Q{}", 10, "Lottery A: $2, or less", "Lottery B: $3.85")
    path = draft(people.assign(**dict(sorted((rows | battery).items()))))
    with pytest.raises(InputError, match="which value marks each option"):
        load_study(path)
    study = edited(path, "# codes: {safe: Lottery A", "codes: {safe: Lottery A")
    assert list(study.preferences) == ["r"]
    assert study.preferences["r"].first.columns == list(rows)
    assert study.preferences["r"].first.inconsistent == "mistakes"
    assert len(build_sample(study).people) == PEOPLE


def test_risk_and_time_lists_whose_answers_name_the_options(draft, people):
    lists = price_list("hl{}", 9, "safe", "risky") | price_list("t{}", 4, "Sooner", "Later")
    path = draft(people.assign(**lists))
    path.write_text(path.read_text().replace("  sooner: ", "  sooner: 100 "))
    study = edited(path, "  later: ", "  later: [105, 110, 120, 140] ")
    assert study.formula == "entered ~ r + log(delta) + gender"
    assert study.preferences["delta"].first.codes == {"sooner": "Sooner", "later": "Later"}


@pytest.mark.parametrize(
    ("column", "task", "message"),
    [("invested", "gneezy_potters", "endowment"), ("gamble", "eckel_grossman", "gambles")],
)
def test_payoffs_are_left_to_the_user(draft, people, column, task, message):
    path = draft(people.assign(**{column: 1 + np.arange(PEOPLE) % 5}))
    assert f"task: {task}\n    column: {column}\n" in path.read_text()
    with pytest.raises(InputError, match=message):
        load_study(path)


def test_bounds_and_a_column_that_is_already_called_r(draft, people):
    lower = np.arange(PEOPLE) / PEOPLE
    study = load_study(draft(people.assign(r=lower, r_lower=lower, r_upper=lower + 0.1)))
    assert study.preferences["r_task"].answer_columns == ["r_lower", "r_upper"]


def test_with_no_likely_task_the_draft_asks_for_one(draft, people):
    with pytest.raises(InputError, match="task"):
        load_study(draft(people))


def test_an_otree_export(draft, people):
    frame = people.set_axis(
        ["participant.code", "participant.payoff", "survey.1.player.gender", "game.1.player.enter"],
        axis=1,
    )
    frame["bret.1.player.id_in_group"] = 1 + np.arange(PEOPLE) % 4
    frame["bret.1.player.bomb_row"] = 1 + np.arange(PEOPLE) % 8
    frame["bret.1.player.boxes_collected"] = 10 + np.arange(PEOPLE)
    study = load_study(draft(frame))
    assert study.id == "participant.code"
    assert study.preferences["r"].first.column == "bret.1.player.boxes_collected"
    assert build_problem(study, build_sample(study)).outcome.name == "game.1.player.enter"


@pytest.mark.parametrize(
    "text", ["a: b # c", 'it\'s "so"', "[x], {y}", "“é” \u2212 ü", "*x &y !z", "%\\n", "😀"]
)
def test_users_text_stays_text(draft, people, text):
    names = {"entered": f"outcome {text}"}
    frame = people.rename(columns=names).assign(note="x\nfamily: linear")
    frame[f"{text} boxes"] = np.arange(1, PEOPLE + 1)
    study = load_study(draft(frame, name="no: #1.csv"))
    assert study.data.path.name == "no: #1.csv"
    assert study.preferences["r"].first.column == f"{text} boxes"
    assert study.formula.startswith(f"`outcome {text}` ~")
    assert study.family == "logit"


def test_no_file_is_overwritten(tmp_path, monkeypatch, people, capsys):
    monkeypatch.chdir(tmp_path)
    people.to_csv("d.csv", index=False)
    (tmp_path / "d.yaml").write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "d.csv"])
    assert (tmp_path / "d.yaml").read_text() == "mine"


def test_options_settle_the_reading_and_are_kept(tmp_path, monkeypatch, people):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("d.xlsx") as book:
        for sheet in ("2023", "2024"):
            people.assign(boxes=np.arange(PEOPLE)).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(SystemExit, match="Choose one with --sheet"):
        main(["init", "d.xlsx"])
    assert main(["init", "d.xlsx", "--sheet", "2024", "--missing", "-99", "n.a."]) == 0
    source = load_study("d.yaml").data
    assert (source.sheet, source.missing) == ("2024", ["-99", "n.a."])


def test_lists_whose_answers_hold_the_sums(draft, people):
    rows = price_list("Q5_{}", 5, "A coin toss for $100", "$# for sure")
    rows |= price_list("Q7_{}", 4, "$100 today", "$10# in 12 months")
    lists = {name: np.char.replace(answers, "#", name[-1]) for name, answers in rows.items()}
    path = draft(people.assign(**lists))
    assert "# codes: {safe: for sure, risky: A coin toss for}" in path.read_text()
    assert "# codes: {sooner: today, later: months}" in path.read_text()
    with pytest.raises(InputError, match="`lottery` is missing"):
        load_study(path)


def test_a_panel_whose_subjects_are_numbered_within_sessions(draft):
    index = pd.MultiIndex.from_product([range(3), range(8), range(5)])
    frame = index.to_frame(index=False, name=["Session", "Subject", "Period"])
    frame = frame.assign(boxes=20 + frame["Subject"], treatment=frame["Session"])
    path = draft(frame.assign(contribution=np.clip(np.arange(120) % 31 - 5, 0, 20)))
    assert "# outcome: {censor_below: 0, censor_above: 20}" in path.read_text()
    study = load_study(path)
    assert study.formula == "contribution ~ log(1 - r) + C(treatment) + (1 | Session)"
    assert len(build_sample(study).people) == 24


def test_stakes_with_decimals_ask_for_their_step(draft, people):
    text = draft(people.assign(invested=np.arange(PEOPLE) / 10)).read_text()
    assert "the largest stake is 5.9\n    step: " in text


def formula_in(path):
    return next(line for line in path.read_text().splitlines() if line.startswith("formula:"))


def test_an_id_or_a_treatment_is_never_the_outcome(draft, people):
    frame = people.drop(columns="entered").assign(
        id=np.arange(PEOPLE), trust_treatment=np.arange(PEOPLE) // 30, boxes=np.arange(PEOPLE)
    )
    path = draft(frame.assign(score=np.arange(PEOPLE) % 7, sent=np.arange(PEOPLE) % 13))
    assert "OUTCOME. Candidates: score, sent.\n" in path.read_text()
    assert formula_in(path) == "formula: OUTCOME ~ log(1 - r) + gender + trust_treatment"


def test_of_several_likely_outcomes_none_is_chosen(draft, people):
    path = draft(people.assign(boxes=np.arange(PEOPLE), effort=np.arange(PEOPLE) % 17))
    assert "Candidates: entered, effort." in path.read_text()


@pytest.mark.parametrize(("arms", "expected"), [(6, "BCDEF"), (7, "ABCDEF")])
def test_a_set_of_dummies_enters_whole_but_for_its_base(draft, people, arms, expected):
    arm = np.arange(PEOPLE) % arms
    dummies = {f"Treat{letter}": 1 * (arm == k) for k, letter in enumerate("ABCDEF")}
    frame = people.drop(columns="gender").assign(boxes=np.arange(PEOPLE), **dummies)
    terms = " + ".join(f"Treat{letter}" for letter in expected)
    assert formula_in(draft(frame)) == f"formula: entered ~ log(1 - r) + {terms}"


def test_many_numbered_arms_are_categories(draft, people):
    frame = people.assign(boxes=np.arange(PEOPLE), arm=np.arange(PEOPLE) % 15)
    assert formula_in(draft(frame)).endswith("+ C(arm)")


def test_tasks_of_one_kind_are_measures_unless_they_repeat_each_other(draft, people):
    rng = np.random.default_rng(3)
    boxes = rng.integers(1, 99, PEOPLE)
    frame = people.assign(
        risk_attitude=rng.integers(0, 11, PEOPLE),
        boxes_left=100 - boxes,
        boxes=boxes,
        bomb_again=rng.integers(1, 99, PEOPLE),
    )
    path = draft(frame[[*people, "risk_attitude", "boxes", "boxes_left", "bomb_again"]])
    measures = load_study(path).preferences["r"].measures
    assert [task.column for task in measures.values()] == ["boxes", "bomb_again", "risk_attitude"]
    assert "# boxes_left may be a task" in path.read_text()


@pytest.mark.parametrize(
    ("column", "task"),
    [
        ("h_l", "holt_laury"),
        ("G_P", "gneezy_potters"),
        ("e_g", "eckel_grossman"),
        ("ce_switch", "certainty_equivalent"),
        ("pe_nsafe", "probability_equivalent"),
        ("lossAversion", "loss_aversion"),
        ("present_bias", "present_bias"),
        ("staircase_risk", "risk_staircase"),
        ("gps_patience", "time_staircase"),
    ],
)
def test_a_task_is_known_by_its_name(draft, people, column, task):
    assert (
        f"task: {task}\n" in draft(people.assign(**{column: 1 + np.arange(PEOPLE) % 6})).read_text()
    )


def test_a_row_for_each_decision(draft, people):
    wide = people.assign(**price_list("{}", 10, "safe", "risky"))
    long = wide.melt(list(people), var_name="row", value_name="choice").sample(
        frac=1, random_state=1
    )
    sample = build_sample(load_study(draft(long)))
    assert len(sample.rows) == PEOPLE


def test_a_treatment_by_session_is_drafted_with_the_sessions(draft, people):
    session = np.arange(PEOPLE) // 6
    frame = people.assign(boxes=np.arange(31, 91), session=session, treated=session % 2)
    study = load_study(draft(frame))
    assert study.formula.endswith("treated + (1 | session)")
    assert build_problem(study, build_sample(study)).groupings[0].groups == 10


def test_with_no_outcome_the_preference_is_drafted_as_one_over_its_waves(draft, people):
    first = people[["subject", "gender"]].assign(boxes=np.arange(31, 91), wave=1)
    study = load_study(draft(pd.concat([first, first.assign(boxes=first["boxes"] - 2, wave=2)])))
    assert (study.formula, study.id) == ("r ~ gender", "subject")
    assert build_problem(study, build_sample(study)).n == 2 * PEOPLE
