from itertools import product

import numpy as np
import pytest
from scipy import stats

from prefreg.simulation.uniformity import Uniformity, cumulative_counts


def test_the_p_value_is_the_share_of_all_samples_that_stray_as_far():
    count, draws = 5, 3
    samples = np.array(list(product(range(draws + 1), repeat=count)))
    below = (samples[:, :, None] <= np.arange(draws)).sum(axis=1)
    null = stats.binom(count, [0.25, 0.5, 0.75])
    smallest = np.minimum(null.cdf(below), null.sf(below - 1)).min(axis=1).round(12)
    test = Uniformity(count, draws)
    for sample, own in zip(samples[::37], smallest[::37], strict=True):
        assert test.p_value(sample) == pytest.approx((smallest <= own).mean())


def test_uniform_ranks_leave_the_band_as_often_as_it_says_and_just_when_p_is_small():
    test, rng = Uniformity(200, 99), np.random.default_rng(0)
    lower, upper = test.band(0.1)
    samples = rng.integers(100, size=(4000, 200))
    counts = np.array([cumulative_counts(sample, 99) for sample in samples])
    left = ((counts < lower) | (counts > upper)).any(axis=1)
    assert left.mean() == pytest.approx(0.1, abs=4 * np.sqrt(0.09 / 4000))
    assert [test.p_value(sample) <= 0.1 for sample in samples[:60]] == left[:60].tolist()


@pytest.mark.parametrize(("bias", "width"), [(0.5, 1), (0, 0.6), (0, 1.7)])
def test_a_biased_narrow_or_wide_posterior_is_caught(bias, width):
    rng = np.random.default_rng(0)
    ranks = (rng.normal(bias, width, (200, 99)) < rng.normal(size=(200, 1))).sum(axis=1)
    assert Uniformity(200, 99).p_value(ranks) < 0.001
