from dataclasses import replace

import numpy as np
import pytest
from scipy import signal, stats

from prefreg.errors import FitError
from prefreg.inference.summary import describe, summarise


def summary_of(make_posterior, draws):
    return summarise(replace(make_posterior(), coefficients={"x": draws})).iloc[0]


@pytest.mark.parametrize("unit", [1.0, 1e-9])
def test_statistics_and_their_errors_match_normal_theory(make_posterior, unit):
    row = summary_of(make_posterior, unit * np.random.default_rng(2).normal(1, 2, (4, 20_000)))
    root_n, normal = 80_000**0.5, stats.norm(unit, 2 * unit)
    positive = normal.sf(0)
    expected = {
        "mean": (unit, 2 * unit / root_n),
        "sd": (2 * unit, 2**0.5 * unit / root_n),
        "p_positive": (positive, (positive * (1 - positive)) ** 0.5 / root_n),
    }
    for name, p in {"q2.5": 0.025, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q97.5": 0.975}.items():
        expected[name] = normal.ppf(p), (p * (1 - p)) ** 0.5 / normal.pdf(normal.ppf(p)) / root_n
    for name, (value, error) in expected.items():
        assert abs(row[name] - value) < 4 * error
        assert row[f"se_{name}"] / error == pytest.approx(1, abs=0.3)


def test_autocorrelation_lowers_the_ess_and_widens_the_error(make_posterior):
    draws = signal.lfilter([1], [1, -0.8], np.random.default_rng(3).normal(size=(4, 10_000)))
    row, ess = summary_of(make_posterior, draws), 40_000 * 0.2 / 1.8
    assert row["ess_bulk"] == pytest.approx(ess, rel=0.2)
    assert row["se_mean"] == pytest.approx(draws.std() / ess**0.5, rel=0.1)
    assert row["rhat"] < 1.01 < summary_of(make_posterior, draws + np.c_[[0, 0, 0, 1]])["rhat"]


@pytest.mark.filterwarnings("error")
def test_a_constant_has_no_error_and_no_rhat(make_posterior):
    row = summarise(make_posterior()).set_index("term").loc["sigma"]
    assert list(row[["mean", "sd", "se_mean", "se_sd", "q2.5"]]) == [1, 0, 0, 0, 1]
    assert row[["rhat", "ess_bulk"]].isna().all()


def test_a_column_may_share_a_parameters_name(make_posterior):
    rows = describe(make_posterior("sigma")).query("term == 'sigma'")
    assert dict(zip(rows["kind"], rows["mean"].round(1), strict=True)) == {
        "coefficient": -0.5,
        "parameter": 1.0,
    }


def test_a_failed_fit_has_no_summary(make_posterior):
    with pytest.raises(FitError, match="R-hat is 2"):
        summarise(make_posterior(failure="R-hat is 2"))
