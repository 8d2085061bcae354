import numpy as np
import pandas as pd
import pytest
from scipy import stats

from prefreg.errors import InputError
from prefreg.families import FAMILIES
from prefreg.paths import ROOT
from prefreg.simulation.calibration import calibrate
from prefreg.simulation.calibration_tables import by_quantity, overview_table
from prefreg.simulation.prior_draws import draw_truth
from prefreg.simulation.rank_figure import rank_figure
from prefreg.study.load import load_study, study_from

FOLDER = ROOT / "config" / "calibration"
STUDIES = {file.stem: load_study(file) for file in sorted(FOLDER.glob("*.yaml"))}


def changed(name, **keys):
    return study_from({"based_on": FOLDER / f"{name}.yaml", **keys})


def test_the_studies_cover_every_family_task_and_population():
    tasks = [task for study in STUDIES.values() for task in study.preferences.values()]
    assert {study.family for study in STUDIES.values()} == {*FAMILIES, ""}
    # The other lists differ from these only in their cut-offs, which tests/tasks checks.
    assert {task.first.task for task in tasks} >= {
        "holt_laury",
        "time_list",
        "gneezy_potters",
        "eckel_grossman",
        "bret",
        "interval",
    }
    assert {task.scale for task in tasks} == {"identity", "log", "log1m"}
    assert {task.population.distribution for task in tasks} == {"normal", "student_t"}


def test_true_values_follow_their_priors():
    rng = np.random.default_rng(0)
    study = changed("sampled", priors={"sd(a)": "cauchy(0, 2)", "a": "student_t(3, 1, 2)"})
    truths = pd.DataFrame(draw_truth(study, rng) for _ in range(300))
    expected = {
        "a": stats.t(3, 1, 2),
        "sd(a)": stats.halfcauchy(0, 2),
        "mean(b)": stats.norm(0, 0.3),
        "cor(b,c)": stats.beta(4.5, 4.5, -1, 2),  # the margin of lkj(4) in three dimensions
    }
    for name, prior in expected.items():
        assert stats.kstest(truths[name], prior.cdf).pvalue > 0.001, name


def test_a_quick_subset_is_calibrated():
    rows = pd.concat(
        calibrate(study, [1]).assign(study=name)
        for name, study in STUDIES.items()
        if name != "no_jacobian"
    )
    assert set(rows["status"]) == {"passed"}
    joint = rows[rows["analysis"] == "joint"]
    assert set(joint["method"]) == {"integrated", "sampled"}
    assert {"sd(person)", "r:female", "gap:female|explained"} < set(joint["term"])
    assert {"error_scale(r)", "careless(r):lowest", "reliability(r,item)"} < set(joint["term"])
    errors = (joint["mean"] - joint["truth"]) / joint["sd"]
    assert errors.abs().max() < 4.5
    assert 0.6 < np.sqrt((errors**2).mean()) < 1.4


def test_a_dropped_jacobian_is_caught_on_the_data_that_the_right_model_passes():
    studies = {name: calibrate(STUDIES[name], range(1, 17)) for name in ("capped", "no_jacobian")}
    right, wrong = (rows[rows["analysis"] == "joint"] for rows in studies.values())
    assert right["truth"].tolist() == wrong["truth"].tolist()
    assert overview_table(studies).frame["verdict"].tolist() == ["calibrated", "caught"]
    passing, failing = (axes.get_legend() for axes in rank_figure(studies).axes)
    assert passing is None
    assert "mean(log(delta))" in [text.get_text() for text in failing.get_texts()]
    assert by_quantity(studies["capped"])["contraction"].mean() > 0.5
    # A job's numbers do not depend on which replications share it.
    alone = calibrate(STUDIES["no_jacobian"], [7])
    assert alone["mean"].tolist() == wrong.loc[wrong["replication"] == 7, "mean"].tolist()


def test_fits_that_fail_or_are_refused_are_counted():
    studies = {
        "starved": calibrate(changed("mistakes", sampling={"max_draws": 40}), [1]),
        "all_ones": calibrate(changed("mistakes", priors={"Intercept": "normal(99, 1)"}), [1, 2]),
    }
    frame = overview_table(studies).frame
    assert frame[["replications", "failed", "refused"]].to_numpy().tolist() == [
        [1, 1, 0],
        [2, 0, 2],
    ]
    assert set(frame["verdict"]) == {"NO FITS"}


@pytest.mark.parametrize("name", ["Intercept", "r", "sd(r)"])
def test_a_prior_left_to_its_default_is_refused(name):
    with pytest.raises(InputError, match="needs a stated prior"):
        calibrate(changed("mistakes", priors={name: None}), [1])
