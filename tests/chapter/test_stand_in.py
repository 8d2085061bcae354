"""The simulated raw files, and whether the corrected models recover what they were made from."""

import numpy as np
import pandas as pd
import pytest

from prefreg.chapter.catalogue import SENSITIVITY, STUDIES
from prefreg.chapter.cleaning import clean
from prefreg.chapter.sources import DATA_SETS, STAND_INS, locate
from prefreg.chapter.stand_in import write_stand_in
from prefreg.chapter.stand_in_people import simulate, truth
from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.study.load import load_study
from prefreg.study.sampling import Sampling


def test_stand_ins_are_the_same_bytes_every_time(stand_ins, tmp_path):
    for path, data_set in STAND_INS.items():
        write_stand_in(data_set, tmp_path / path)
        assert (tmp_path / path).read_bytes() == (stand_ins / "stand_in" / path).read_bytes()


def test_the_folder_of_stand_ins_cannot_pass_for_real_data(stand_ins):
    assert all(raw.simulated for raw in locate(stand_ins / "stand_in", stand_ins).values())


def test_stand_ins_have_the_counts_of_the_real_files(stand_ins):
    rounds = pd.read_csv(stand_ins / "cleaned/cooperation.csv")
    assert rounds["id"].value_counts().tolist() == [8] * 87
    flow = pd.read_csv(stand_ins / "cleaned/trust.flow.csv")
    assert flow["remaining"][0] == 1154
    assert flow["dropped"][[1, 3, 4]].tolist() == [2, 16, 7]


@pytest.mark.parametrize("data_set", STAND_INS.values())
def test_size_is_the_number_of_people_after_cleaning(tmp_path, data_set):
    write_stand_in(data_set, tmp_path / "raw", size=31)
    assert clean(data_set, tmp_path / "raw").data["id"].nunique() == 31


@pytest.mark.parametrize("name", STUDIES | SENSITIVITY)
def test_every_study_file_builds_its_model(stand_ins, name):
    study = load_study((STUDIES | SENSITIVITY)[name], stand_ins / "cleaned")
    problem = build_problem(study, build_sample(study))
    assert "mfx:r" in [effect.name for effect in problem.effects]


def test_a_half_token_and_a_code_for_no_answer_are_fitted_as_in_r(stand_ins, tmp_path):
    survey = pd.read_stata(
        stand_ins / "stand_in" / DATA_SETS["trust"].path, convert_categoricals=False
    )
    row = survey.index[survey["region"].ne("CORSE") & survey["genre"].eq(1)][0]
    survey.loc[row, ["GPInvestment", "politique"]] = 12.5, 99
    survey.to_stata(tmp_path / "survey.dta", write_index=False)
    cleaned = clean("trust", tmp_path / "survey.dta")
    assert f"is 99, in column politique, observation {row + 1}" in cleaned.notes[0]
    sample = build_sample(load_study(STUDIES["trust_binary-published"]), cleaned.data)
    bounds = interval_table(sample).set_index("choice").loc["12.5", ["lower", "upper"]]
    assert bounds.tolist() == pytest.approx([np.log(2) / np.log(x) for x in (126 / 87, 124 / 88)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("competition-corrected", 10_000),
        ("competition_intensive", 5_000),
        ("cooperation-corrected", 500),
        ("trust_binary-corrected", 10_000),
        ("trust_scale-corrected", 5_000),
    ],
)
def test_a_corrected_model_recovers_the_truth(tmp_path, name, size):
    study = load_study(STUDIES[name])
    data_set = study.data_files()[0].stem
    if data_set == "cooperation":  # more people than the workbook's range holds
        data = simulate(data_set, size, np.random.default_rng(0))
    else:
        write_stand_in(data_set, tmp_path / "raw", size)
        data = clean(data_set, tmp_path / "raw").data
    problem = build_problem(study, build_sample(study, data))
    posterior = fit_problem(problem, Sampling(ess=400), by_person=False)
    assert posterior.diagnostics.failure is None
    errors = {
        term: (posterior.draws[term].mean() - value) / posterior.draws[term].std()
        for term, value in truth(name.removesuffix("-corrected")).items()
    }
    # Some 65 values are compared, so chance alone passes 4 posterior SDs once in 250 runs.
    assert max(map(abs, errors.values())) < 4, errors
