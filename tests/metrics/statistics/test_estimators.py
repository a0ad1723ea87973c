"""Percentiles against NumPy, and their intervals and tests by seeded simulation."""

from functools import partial

import numpy as np
import pytest

from asrscore.metrics.statistics.estimators import Statistic, percentile
from asrscore.metrics.statistics.intervals import Bootstrap, interval_of
from asrscore.metrics.statistics.paired import permutation_p_values

QUICK = Bootstrap(resamples=300)
TRIALS = 400


def counts_of(observations, share):
    return Statistic(list(observations), partial(percentile, share)).counts("delay")


def delays(random, hardness, per_row):
    """Log-normal, with a part that both systems share in a row, a part of the row, and a part of the value."""
    rows = len(hardness)
    return 0.4 * np.exp(0.35 * (hardness + random.normal(size=(rows, 1)) + random.normal(size=(rows, per_row))))


@pytest.mark.parametrize("share", [0.5, 0.95])
def test_any_choice_of_rows_has_its_own_percentile(share):
    random = np.random.default_rng(0)
    rows = [random.normal(size=random.integers(5)).round(1) for _ in range(100)] + [np.empty(0)]
    counts = counts_of(rows, share)
    expected = [np.quantile(np.concatenate(own), share) for own in (rows, rows[:7], rows[50:])]
    assert [counts.value, *counts.known_rates([range(7), range(50, 101), [100]])] == [*expected, None]
    assert counts.of(counts.rows.sum(axis=0)) == pytest.approx(counts.value, abs=1e-9)


def test_an_interval_may_lie_below_zero():
    interval = interval_of(counts_of(np.linspace(-2, -1, 101)[:, None], 0.5), QUICK)
    assert -1.65 < interval.low < interval.value == -1.5 < interval.high < -1.35


@pytest.mark.parametrize(("rows", "per_row"), [(10, 1), (30, 1), (200, 1), (30, 10)])
@pytest.mark.parametrize("share", [0.5, 0.95])
def test_intervals_hold_the_truth_and_equal_systems_seldom_differ(rows, per_row, share):
    random = np.random.default_rng(1)
    truth = np.quantile(delays(random, random.normal(size=(400_000, 1)), 1), share)
    held = alarms = 0
    for _ in range(TRIALS):
        hardness = random.normal(size=(rows, 1))
        systems = {name: counts_of(delays(random, hardness, per_row), share) for name in "ab"}
        interval = interval_of(systems["a"], QUICK)
        held += interval.low <= truth <= interval.high
        alarms += permutation_p_values(systems, [("a", "b")], QUICK)[0] < 0.05
    assert held / TRIALS > 0.91
    assert alarms / TRIALS < 0.04


@pytest.mark.parametrize("rows", [30, 60, 200])
@pytest.mark.parametrize("share", [0.5, 0.95])
def test_a_wide_gap_passes_the_test(rows, share):
    random = np.random.default_rng(2)
    hardness = random.normal(size=(rows, 1))
    systems = {
        "a": counts_of(delays(random, hardness, 1), share),
        "b": counts_of(delays(random, hardness, 1) + 2, share),
    }
    assert permutation_p_values(systems, [("a", "b")], QUICK)[0] < 0.05
