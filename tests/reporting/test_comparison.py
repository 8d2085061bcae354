from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from prefreg.model.estimand import Estimand
from prefreg.reporting.comparison import loo_table
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.regression_table import estimates_table, side_by_side
from prefreg.reporting.store import save_fit
from prefreg.reporting.study_tables import effects_table
from prefreg.reporting.table_files import write_table


@pytest.fixture
def fit(tmp_path, write_fit):
    return lambda name, **options: load_fit(write_fit(tmp_path / name, **options))


def loo_rows(*fits):
    return loo_table(fits).frame.set_index("study")


def test_divergences_are_printed_on_every_table(fit):
    study = fit("a", divergences=2)
    for table in [estimates_table(study), effects_table(study.posterior), side_by_side([study])]:
        assert "2 of 2,000 draws diverged." in " ".join(table.as_text().split())


def test_the_terminal_table_leaves_out_single_categories(make_posterior):
    posterior = make_posterior()
    r = Estimand(variable="r")
    records = [r, r.replace(by="female", group="1"), r.replace(outcome="trust", category="1")]
    named = {record.name: record for record in records}
    posterior = replace(
        posterior, effects=dict.fromkeys(named, posterior.log_prior), estimands=named
    )
    assert [row[0] for row in effects_table(posterior).cells] == [
        "r",
        "r|female=1",
    ]


def test_side_by_side_lines_terms_up_and_names_what_is_missing(fit, tmp_path):
    fits = [fit("a"), fit("broken", failure="no"), fit("b", term="income", simulated=True)]
    table = side_by_side(fits, below="interval")
    age = fits[0].posterior.coefficients["age"]
    lower, upper = np.quantile(age, [0.025, 0.975])
    assert table.headings == ["", "(1) Effect of age", "(2) Effect of income"]
    assert table.cells[1:4] == [
        ["age", f"{age.mean():.3f}", ""],
        ["", f"[{lower:.3f}, {upper:.3f}]", ""],
        ["income", "", f"{age.mean():.3f}"],
    ]
    assert table.simulated and "broken: left out, as its fit failed." in table.notes
    write_table(table, tmp_path / "table")
    assert f"coefficient,age,mean,{age.mean()},," in (tmp_path / "table.csv").read_text()


def test_loo_matches_the_exact_answer_for_a_normal_mean(fit, outcomes):
    n = len(outcomes)
    exact = stats.norm.logpdf(outcomes, (outcomes.sum() - outcomes) / (n - 1), (n / (n - 1)) ** 0.5)
    rows = loo_rows(fit("biased", shift=1.0), fit("right"))
    assert list(rows.index) == ["right", "biased"]
    assert rows.loc["right", "elpd"] == pytest.approx(exact.sum(), abs=0.15)
    assert rows.loc["right", "se"] == pytest.approx(exact.std() * n**0.5, rel=0.03)
    # A shift of 1 changes each person's log density by their residual less a half.
    assert rows.loc["biased", "elpd_diff"] == pytest.approx(-n / 2, rel=0.1)
    assert rows.loc["biased", "se_diff"] == pytest.approx(outcomes.std() * n**0.5, rel=0.1)
    assert not rows["high_k"].any()


def test_loo_matches_people_by_id(fit, outcomes):
    ids = [str(number) for number in range(40)]
    rows = loo_rows(fit("a", ids=ids), fit("b", ids=ids[1:] + ids[:1], y=np.roll(outcomes, -1)))
    assert rows["se_diff"].tolist() == pytest.approx([0, 0], abs=1e-4)


def test_loo_says_why_a_study_is_not_compared(fit, outcomes):
    rows = loo_rows(
        fit("a"),
        fit("others", ids=[str(number) for number in range(40)]),
        fit("doubled", y=2 * outcomes),
        fit("probit", family="probit"),
        fit("broken", failure="no"),
    )
    assert rows["elpd"].isna().all()
    assert list(rows["remark"])[1:] == [
        "Not comparable with a: the people differ.",
        "Not comparable with a: the outcome values differ.",
        "Not comparable with a: one gives probabilities and the other densities.",
        "Its fit failed.",
    ]


def test_loo_warns_of_a_person_who_decides_the_fit(fit, make_posterior):
    fits, posterior = [fit("a"), fit("b")], make_posterior()
    posterior.log_likelihood[..., 0] = -np.random.default_rng(4).exponential(2, (4, 250))  # k = 2
    posterior.log_likelihood[..., 1] = 0  # predicted with certainty
    save_fit(fits[1].folder, posterior)
    rows = loo_rows(*fits)
    assert "Pareto k is above 0.67 for 1 of 40 people" in rows.loc["b", "remark"]
    assert "Pareto" not in rows.loc["a", "remark"]


def test_a_share_of_a_gap_is_shown_by_its_median(make_posterior):
    share = np.full((4, 500), 0.25)
    share[0, 0] = 1e6  # a draw in which the gap is nearly zero
    ratio = Estimand(variable="female", gap="share")
    posterior = replace(
        make_posterior(), effects={ratio.name: share}, estimands={ratio.name: ratio}
    )
    table = effects_table(posterior)
    assert table.cells == [["gap:female|share", "0.250", "", "0.250", "0.250", "1.000"]]
    assert "median" in table.notes[-1]


def test_loo_passes_over_a_fit_that_has_no_likelihood(fit, make_posterior):
    fits = [fit("a"), fit("b", shift=1.0), fit("many")]
    save_fit(fits[2].folder, replace(make_posterior(), log_likelihood=None))
    remarks = loo_rows(*fits)["remark"]
    assert remarks["a"] == "Best of 2." and remarks["many"].startswith("Not checked")
    assert loo_rows(*fits[1:])["elpd"].isna().all()
