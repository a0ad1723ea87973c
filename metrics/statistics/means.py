"""Means and gaps over sets of rows. In a mean, the sets are independent, and weigh the same whatever their size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from asrscore.metrics.statistics.intervals import Interval
from asrscore.metrics.statistics.rates import RateCounts


def mean_bounds(intervals: Sequence[Interval]) -> tuple[float, float]:
    """The sets' margins add in squares, each side apart (MOVER), so one set keeps its own interval."""
    total = sum(each.value for each in intervals)
    below = math.hypot(*(each.value - each.low for each in intervals))
    above = math.hypot(*(each.high - each.value for each in intervals))
    return (total - below) / len(intervals), (total + above) / len(intervals)


def gap_bounds(a: Interval, b: Interval, correlation: float) -> tuple[float, float]:
    """Of a's value minus b's, in the same way. What moves both alike cancels."""

    def margin(of_a: float, of_b: float) -> float:
        return math.sqrt(max(of_a**2 + of_b**2 - 2 * correlation * of_a * of_b, 0.0))

    gap = a.value - b.value
    return gap - margin(a.value - a.low, b.high - b.value), gap + margin(a.high - a.value, b.value - b.low)


def mean_counts(sets: Sequence[RateCounts]) -> RateCounts:
    """The mean as one rate, for a paired test. Each set has columns of its own, which are 0 in the others' rows.

    >>> mean_counts([RateCounts("wer", np.array([[1, 2]])), RateCounts("wer", np.array([[0, 98]]))]).value
    0.25
    """
    terms = sets[0].rows.shape[1]
    width = terms * len(sets)
    rows = [np.pad(each.rows, ((0, 0), (n * terms, width - (n + 1) * terms))) for n, each in enumerate(sets)]

    def formula(*sums: Any) -> Any:
        return sum(each.formula(*sums[n * terms : (n + 1) * terms]) for n, each in enumerate(sets)) / len(sets)

    return replace(sets[0], rows=np.vstack(rows), formula=formula)
