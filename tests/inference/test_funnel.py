import numpy as np

from prefreg.inference.funnel import Funnel, most_normal_width


def test_draws_of_one_sign_leave_the_other_within_reach():
    draws = np.random.default_rng(0).lognormal(-3, 1.3, 160)
    width = most_normal_width(draws, Funnel(0.005, 1.0))
    free = Funnel(width, 1.0).free(draws)
    assert free.mean() / free.std() < 4


def test_a_spike_at_zero_keeps_its_width():
    true = Funnel(0.001, 1.0)
    draws = true.value(np.random.default_rng(0).normal(1, 2, 2000))
    assert 0.5 <= most_normal_width(draws, Funnel(0.016, 1.0)) / true.width <= 2
