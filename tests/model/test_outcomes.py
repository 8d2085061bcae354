import numpy as np
import pytest
from scipy.special import logit

from prefreg.errors import InputError


@pytest.mark.parametrize(
    ("no", "yes", "levels"),
    [
        (0, 1, None),
        ("No", "Yes", None),
        ("NO", "yes", None),
        (False, True, None),
        (2, 1, [2, 1]),
        ("Piece", "Contest", ["piece", "contest"]),
    ],
)
def test_binary_codings(build, data, no, yes, levels):
    data["entered"] = np.where(data.y, yes, no)
    outcome = build("entered ~ r", outcome={"levels": levels}).outcome
    np.testing.assert_array_equal(outcome.lower, data.y)
    assert outcome.scores == [0, 1]


def test_ordered_scores_are_the_values_and_there_is_no_constant(build, data):
    data["score"] *= 10
    problem = build("score ~ r + degree", family="ordered_probit")
    assert problem.outcome.scores == [10, 20, 30, 40, 50]
    assert problem.regression.terms == ["r", "degree[T.ma]", "degree[T.phd]"]
    assert all(effect.by_category for effect in problem.effects)
    kept = build("score ~ r", family="ordered_probit", intercept=True)
    assert kept.regression.terms == ["Intercept", "r"]


def test_stated_levels_may_be_words_and_may_be_empty(build, data):
    levels = ["never", "rarely", "often", "always"]
    data["said"] = np.where(data.y, "Always", "Rarely")
    outcome = build("said ~ r", family="ordered_logit", outcome={"levels": levels}).outcome
    np.testing.assert_array_equal(outcome.lower, 1 + 2 * data.y)
    assert outcome.scores == [1, 2, 3, 4]


def test_censoring_opens_the_interval(build, data):
    keys = {"censor_below": 2, "censor_above": 4}
    outcome = build("score ~ r", family="interval", outcome=keys).outcome
    found = set(zip(data.score, outcome.lower, outcome.upper, strict=True))
    assert found == {(1, -np.inf, 2), (2, -np.inf, 2), (3, 3, 3), (4, 4, np.inf), (5, 4, np.inf)}
    assert (outcome.response, outcome.limits) == ("censored", (2, 4))


def test_an_empty_bound_is_open(build, data):
    data["low"], data["high"] = data.score.where(data.score > 1), data.score + 1
    outcome = build("pay ~ r", family="interval", outcome={"lower": "low", "upper": "high"}).outcome
    np.testing.assert_array_equal(outcome.lower, data.low.fillna(-np.inf))
    np.testing.assert_array_equal(outcome.upper, data.high)


def test_a_share_is_an_interval_of_its_logit(build, data):
    data["share"] = (data.score - 1) / 4
    keys = {"response": "share", "censor_below": 0.1, "censor_above": 0.9}
    outcome = build("share ~ r", family="interval", outcome=keys).outcome
    np.testing.assert_allclose(outcome.lower, logit(data.share.clip(upper=0.9)))
    np.testing.assert_allclose(outcome.upper, logit(data.share.clip(lower=0.1)))


@pytest.mark.parametrize(
    ("left", "keys", "message"),
    [
        ("I(age > 0)", {}, "same in every row"),
        ("I(0*age)", {"family": "linear"}, "same in every row"),
        ("score", {"family": "interval", "outcome": {"censor_below": 9}}, "same in every row"),
        ("I(y + 1)", {}, "2 is not 0 or 1"),
        ("amount", {"family": "ordered_logit"}, "at most 50"),
        ("amount", {"family": "interval"}, "needs, under `outcome`"),
        ("y", {"family": "interval", "outcome": {"response": "share"}}, "censor_below"),
    ],
)
def test_refused_outcomes(build, left, keys, message):
    with pytest.raises(InputError, match=message):
        build(f"{left} ~ r", **keys)
