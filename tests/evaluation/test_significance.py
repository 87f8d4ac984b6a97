import numpy as np
import pytest
from scipy.stats import binomtest

from sensegraph.evaluation import significance


def test_the_interval_is_that_of_a_proportion():
    outcomes = np.repeat([1.0, 0], [800, 200])
    assert significance.interval(outcomes) == pytest.approx((77.5, 82.5), abs=0.3)
    assert significance.interval(np.ones(3)) == (100, 100)


@pytest.mark.parametrize(("wins", "losses"), [(30, 15), (20, 22), (25, 2)])
def test_the_paired_test_agrees_with_mcnemars(wins, losses):
    first = np.repeat([1.0, 0, 1], [wins, losses, 500])
    second = np.repeat([0.0, 1, 1], [wins, losses, 500])
    exact = binomtest(wins, wins + losses).pvalue
    assert significance.p_value(first, second) == pytest.approx(exact, abs=0.02)


def test_no_answer_costs_recall_alone():
    assert significance.f1(np.array([1, 1, np.nan, np.nan])) == pytest.approx(200 / 3)
