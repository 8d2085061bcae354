"""A bent effect of a preference, its effects over a distance, and the curves of its figures."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import prefreg
from prefreg.checks.shortcuts import midpoint_problem
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.study.load import study_from

PEOPLE = 240
STUDY = {
    "formula": "y ~ r*treated + I(r**2)",
    "family": "linear",
    "preferences": {"r": {"task": "interval", "lower": "low", "upper": "high", "reliability": 1}},
    "effects": {"r": {"from": 9, "to": 12}},
    "labels": {"r": "Risk aversion", "treated=1": "Bonus"},
    "sampling": {"ess": 400, "chains": 2},
}
# Far from zero, as a switching row is, so that r and its square are nearly collinear.
TRUTH = {"r": 20.0, "r:treated": 2.0, "I(r ** 2)": -1.0}


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    treated = rng.integers(2, size=PEOPLE)
    r = rng.normal(10 + treated, 1.5)
    y = 20 * r - r**2 + treated * (2 * r - 15) + rng.normal(0, 2, PEOPLE)
    low = np.floor(r).clip(max=13)
    return pd.DataFrame(
        {"y": y, "treated": treated, "low": low, "high": np.where(low == 13, np.nan, low + 1)}
    )


@pytest.fixture(scope="module")
def result(data):
    return prefreg.fit(STUDY, data, cores=1)


def draws_of(result, kind, term):
    return result.datatree.posterior[kind].sel({f"{kind}_term": term}).values


def test_a_bend_is_recovered(result):
    found = result.coefficients.set_index("term").loc[list(TRUTH)]
    assert (abs(found["mean"] - pd.Series(TRUTH)) < 3 * found["sd"]).all()
    assert found.at["I(r ** 2)", "sd"] < 0.15


def test_effects_over_a_distance_follow_from_the_parabola(result, data):
    slope, interaction, bend = (draws_of(result, "coefficient", term) for term in TRUTH)
    between = 3 * (slope + interaction * data["treated"].mean()) + bend * (12**2 - 9**2)
    assert draws_of(result, "effect", "mfx:r[9 to 12]") == pytest.approx(between)
    # A parabola's central difference is its derivative.
    per_sd = draws_of(result, "effect", "mfx:r") * draws_of(result, "parameter", "sd(r)")
    assert draws_of(result, "effect", "mfx:r[sd]") == pytest.approx(per_sd, abs=1e-6)


def test_the_predicted_outcome_is_the_parabola_of_each_treatment(result):
    chart = result.prediction_plot()
    constant, slope, treated, interaction, bend = (
        draws_of(result, "coefficient", term).ravel()[:, None]
        for term in ["Intercept", "r", "treated", "r:treated", "I(r ** 2)"]
    )
    for line, (group, points) in zip(
        chart.figure.axes[0].lines, chart.data.groupby("group"), strict=True
    ):
        r = points["value"].to_numpy()
        exact = constant + slope * r + bend * r**2 + int(group) * (treated + interaction * r)
        expected = np.vstack([exact.mean(axis=0), np.quantile(exact, [0.025, 0.975], axis=0)])
        error = (points[["mean", "q2.5", "q97.5"]].to_numpy().T - expected) / exact.std(axis=0)
        assert abs(error).max() < 0.3  # the figure takes a part of the draws
        assert list(line.get_ydata()) == list(points["mean"])
    assert [text.get_text() for text in chart.figure.axes[0].get_legend().texts][1] == "Bonus"


def test_the_distribution_has_each_groups_population_over_its_head_counts(result, data):
    curves = result.distribution_plot().data
    for treated, people in data.groupby("treated"):
        own = curves[curves["group"] == str(treated)]
        line, bars = (own[own["part"] == part] for part in ("population", "answers"))
        assert line["mean"].to_numpy() == pytest.approx(
            stats.norm.pdf(line["value"], 10 + treated, 1.5), abs=0.05
        )
        up_to = (bars["mean"] * (bars["end"] - bars["value"])).cumsum()
        assert up_to.tolist() == pytest.approx([(people["low"] < x).mean() for x in bars["end"]])
        assert bars.iloc[-1][["value", "open"]].tolist() == [13, 1]


def test_the_shortcuts_are_compared_on_the_interaction_and_the_bend(result, data):
    r = data["low"] + 0.5
    x = np.column_stack([r, r * data["treated"], r**2, data["treated"], np.ones(PEOPLE)])
    least_squares = np.linalg.lstsq(x, data["y"])[0]
    slope = least_squares[:3] @ [1, data["treated"].mean(), 2 * r.mean()]
    between = least_squares[:3] @ [3, 3 * data["treated"].mean(), 63]
    midpoint = next(each for each in result.measurement.comparisons if each.method == "midpoint")
    found = {each.term: each for each in midpoint.estimates}
    names = ["r:treated", "I(r ** 2)", "mfx:r", "mfx:r[9 to 12]"]
    for name, expected in zip(names, [*least_squares[1:3], slope, between], strict=True):
        assert found[name].mean == pytest.approx(expected, abs=0.25 * found[name].sd)


def test_a_result_gives_contrasts_tables_and_files(result, tmp_path):
    peak = -draws_of(result, "coefficient", "r") / draws_of(result, "coefficient", "I(r ** 2)") / 2
    assert result.contrast("-r / (2 * I(r**2))")["q50"] == pytest.approx(np.median(peak))
    table = prefreg.table({"One": result, "Two": result}, {"y": "Effort"}, rows=["r"], digits=1)
    assert table.headings[1:] == ["(1) One", "(2) Two"]
    assert {"Risk aversion, squared", "Risk aversion, one SD more"} < {r[0] for r in table.cells}
    prefreg.save(table, tmp_path / "table.tex")
    prefreg.save(prefreg.coefficient_plot(result), tmp_path / "plot")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        *("plot.csv", "plot.pdf", "plot.png"),
        *("table.csv", "table.docx", "table.md", "table.tex"),
    ]
    with pytest.raises(prefreg.InputError, match="Did you mean 'rows'"):
        result.table(row=["r"])


def test_a_predicted_score_and_one_sd_on_a_reversed_scale():
    rng = np.random.default_rng(1)
    r = 1 - rng.lognormal(-0.5, 0.4, 150)
    score = np.digitize(2 * r + rng.logistic(size=150), [0, 1.5]) + 5
    data = pd.DataFrame({"y": score, "low": r - 1e-4, "high": r + 1e-4})
    keys = STUDY["preferences"]["r"] | {"population": {"scale": "log1m"}}
    study = {"formula": "y ~ r", "family": "ordered_logit", "preferences": {"r": keys}}
    result = prefreg.fit(study | {"sampling": STUDY["sampling"]}, data, cores=1)
    slope = draws_of(result, "coefficient", "r").ravel()
    cuts = [draws_of(result, "parameter", f"cut[{k}]").ravel() for k in (1, 2)]
    sd = draws_of(result, "parameter", "sd(log(1 - r))").ravel()

    def expected(values):
        return 5 + sum(special.expit(slope * values - cut) for cut in cuts)

    up, down = (expected(1 - (1 - r[:, None]) * np.exp(sign * sd / 2)) for sign in (-1, 1))
    found = draws_of(result, "effect", "mfx:r[sd]").ravel()
    assert found == pytest.approx((up - down).mean(axis=0), abs=1e-3)
    points = result.prediction_plot().data
    exact = expected(points[["value"]].to_numpy()).mean(axis=1)
    assert points["mean"].to_numpy() == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"formula": "y ~ I(r**2)"}, "needs the term r beside it"),
        ({"formula": "y ~ r + I(r**3)"}, "not as I"),
        ({"formula": "y ~ r*I(r**2)"}, "multiplies preferences"),
        ({"formula": "y ~ r + I((r - 1)**2)"}, "can enter as r"),
        ({"effects": {"r": {"from": "low", "to": 1}}}, "not a number"),
    ],
)
def test_what_cannot_be_fitted_is_refused(data, changes, message):
    with pytest.raises(prefreg.InputError, match=message):
        prefreg.fit(STUDY | changes, data)


def test_statas_square_is_the_same_term(data):
    study = study_from(STUDY | {"formula": "y ~ c.r##c.r"})
    sample = build_sample(study, data)
    shortcut = midpoint_problem(build_problem(study, sample), raw_choices(study, sample))
    assert shortcut.regression.x[:, 2] == pytest.approx((data["low"] + 0.5) ** 2)
