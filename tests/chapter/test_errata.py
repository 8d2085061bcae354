"""The effect of each entry of docs/errata.md, on the stand-ins and at low precision."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from prefreg.chapter.catalogue import SENSITIVITY, STUDIES
from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.study.load import load_study, study_from
from prefreg.study.sampling import Sampling


@pytest.fixture(scope="module")
def problem(stand_ins):
    def build(name, **changes):
        keys = {"based_on": str((STUDIES | SENSITIVITY)[name])} | changes
        data = stand_ins / "cleaned" / study_from(keys).data.path.name
        study = study_from(keys | {"data": data})
        return build_problem(study, build_sample(study))

    return cache(build)


def sample(problem, by_person=False):
    posterior = fit_problem(problem, Sampling(ess=200, chains=2), by_person=by_person)
    assert posterior.diagnostics.failure is None
    return posterior


@pytest.fixture(scope="module")
def draws(problem):
    return cache(lambda name: sample(problem(name)).draws)


@pytest.fixture(scope="module")
def population(problem):
    """The second example's preferences without its outcome, which is far quicker to fit."""
    return cache(lambda name: sample(problem(name).without_outcome(), by_person=True))


def bounds(name, answers):
    data = pd.DataFrame({"id": range(4), "task_h": answers * 2})
    data = data.assign(female=[0, 0, 1, 1], entered=[0, 1, 1, 0])
    table = interval_table(build_sample(load_study((STUDIES | SENSITIVITY)[name]), data))
    return table[["lower", "upper"]].to_numpy()


def density(prior, x):
    return stats.t.logpdf(x, prior.df, prior.location, prior.scale)


def test_1_the_tenth_cutoff_is_no_point_of_indifference():
    nine, ten = bounds("competition-published", [9, 10])
    assert nine[1] == ten[0] == 3.42835
    safe, risky = np.array([200, 385]) ** (1 - nine[1]) / (1 - nine[1])
    assert -2e-6 < safe < 4 * risky < 0  # far from equal, though both nearly vanish
    for corrected in bounds("competition-corrected", [9, 10]):
        np.testing.assert_allclose(corrected, [1.368391, np.inf], rtol=1e-6)


def test_2_the_approximate_link_changes_no_printed_digit(problem, draws):
    assert problem("competition-published").outcome.family == "probit_approx"
    assert problem("competition-published-undo_2").outcome.family == "probit"
    fit = draws("competition-published")
    index = fit["Intercept"] + fit["female"] + fit["r"] * fit["mean(r)"]
    gap = special.expit(0.07056 * index**3 + 1.5976 * index) - special.ndtr(index)
    assert 0 < np.abs(gap).max() < 0.0002


def test_3_the_doubled_prior_makes_people_love_risk(problem, population):
    x = np.linspace(-3, 3, 13)
    meant = problem("cooperation-corrected").preferences
    for applied in problem("cooperation-published").preferences:
        for prior_of in (lambda p: p.mean.priors[0], lambda p: p.sd_prior):
            product = sum(density(prior_of(preference), x) for preference in meant)
            assert np.ptp(density(prior_of(applied), x) - product) < 0.001
    assert population("cooperation-published").draws["mean(r)"].mean() < -1.8
    assert population("cooperation-published-undo_3").draws["mean(r)"].mean() > 0.3


def test_4_without_the_jacobian_the_impatient_drift_up(stand_ins):
    data = pd.read_csv(stand_ins / "cleaned/cooperation_coded.csv")
    data.loc[data["id"] % 3 == 0, "n_patient"] = 0  # it takes many open intervals to show
    highest = []
    for name in ("cooperation-published", "cooperation-published-undo_4"):
        study = load_study((STUDIES | SENSITIVITY)[name])
        fit = sample(build_problem(study, build_sample(study, data)).without_outcome(), True)
        highest.append(fit.people.query("preference == 'delta'")["q50"].max())
    assert highest[0] > 10 * highest[1]


def test_5_the_effect_of_being_male_is_reversed_and_halved(draws):
    published, corrected = (draws(f"trust_binary-{v}") for v in ("published", "corrected"))
    slopes = [np.median(fit["mfx:male"] / fit["male"]) for fit in (published, corrected)]
    assert slopes[0] / slopes[1] == pytest.approx(-0.5, abs=0.05)


def test_6_the_constant_repeats_its_prior(problem, draws):
    constant = draws("trust_scale-published")["Intercept"]
    assert constant.mean() == pytest.approx(0, abs=4 * 0.1 / 200**0.5)
    assert constant.std() == pytest.approx(0.1, rel=4 / 400**0.5)
    assert "Intercept" not in problem("trust_scale-corrected").regression.terms


def test_7_ranks_shrink_the_effect_of_charity(stand_ins):
    spreads = {}
    for name in ("cooperation_coded", "cooperation"):
        keys = {"data": stand_ins / "cleaned" / f"{name}.csv", "family": "logit"}
        study = study_from(keys | {"formula": "cooperated ~ charity + male"})
        problem = build_problem(study, build_sample(study))
        spreads[name] = sample(problem).effects["mfx:charity"].std()
    assert spreads["cooperation"] > 5 * spreads["cooperation_coded"]
    assert set(pd.read_csv(stand_ins / "cleaned/cooperation_coded.csv")["male"]) == {1, 2}


def test_8_the_other_count_reverses_the_order_of_people(problem):
    edges = []
    for name in ("cooperation-corrected", "cooperation-corrected-risky_count"):
        r = problem(name).preferences[0]
        edges.append(r.measures[0].upper[r.measures[0].answer])
    assert stats.spearmanr(*edges).statistic < -0.99


def test_9_a_switching_row_is_one_safe_choice_fewer():
    as_rows = bounds("competition-corrected-switch_row", [5, 7])
    np.testing.assert_array_equal(as_rows, bounds("competition-corrected", [4, 6]))


def test_10_the_prior_decides_the_typical_discount_rate(population):
    kept, weekly = (
        population(name).draws["mean(log(delta))"].mean()
        for name in ("cooperation-corrected", "cooperation-corrected-weekly_rate")
    )
    assert 5 < np.exp(kept - weekly) < 7.6


def test_11_the_tight_prior_narrows_the_effect_of_being_male(draws):
    tight, wide = (draws(f"trust_binary-corrected{v}")["male"] for v in ("", "-wide_priors"))
    assert tight.std() < 0.8 * wide.std()
