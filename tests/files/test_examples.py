"""The examples, on the published data."""

from pathlib import Path

import pytest

import prefreg
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.study.load import load_study

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "real"
# People and outcome rows.
SIZES = {
    "beaud-logit": (444, 444),
    "beaud-ordered": (444, 444),
    "beaud-groups": (444, 444),
    "beaud-attrition": (444, 444),
    "beaud-attrition-drop": (309, 309),
    "pitts-participants": (268, 268),
    "pitts-panel": (268, 268 * 60),
    "shrum-mistakes": (502, 502),
    "shrum-count": (502, 502),
    "shrum-drop": (459, 459),
    "dohmen": (450, 450),
    "dohmen-controls": (450, 450),
    "dohmen-r": (450, 450),
    "andersen-time": (253, 253),
    "jaspersen-insurance": (1730, 1730),
    "dechenaux": (128, 128 * 40),
    "dechenaux-no-preference": (128, 128 * 40),
}


@pytest.mark.parametrize("name", SIZES)
def test_each_example_keeps_the_people_that_it_should(shared, name):
    study = load_study(EXAMPLES / f"{name}.yaml")
    problem = build_problem(study, build_sample(study))
    assert (len(problem.people), problem.n) == SIZES[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", SIZES)
def test_each_example_passes_its_diagnostics(shared, name):
    assert prefreg.fit(EXAMPLES / f"{name}.yaml").diagnostics.min_ess_bulk >= 2000


def test_dohmens_interval_regression_comes_back(shared):
    found = prefreg.fit(EXAMPLES / "dohmen.yaml").summary.set_index("term")
    for term, published in {"mfx:risk_attitude": 0.611, "mean(row)": 5.919}.items():
        assert found.at[term, "mean"] == pytest.approx(published, abs=found.at[term, "sd"] / 5)
