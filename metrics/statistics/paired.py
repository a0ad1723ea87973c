"""Whether two systems differ, from their counts on the same blocks."""

import math
from collections.abc import Sequence

import numpy as np

from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.metrics.statistics.rates import Floats, RateCounts
from asrscore.metrics.statistics.resampling import distinct_rows, half_sums

# Differences this close are equal but for rounding.
_TOLERANCE = 1e-12


def difference_bounds(a: RateCounts, b: RateCounts, bootstrap: Bootstrap) -> tuple[float, float]:
    """The interval of a - b. Each resample draws the same blocks for both (Bisani and Ney, 2004)."""

    def difference(sums: Floats) -> Floats:
        of_a, of_b = np.hsplit(sums, 2)
        return a.of(of_a) - b.of(of_b)

    return bootstrap.widened_bounds(difference, *distinct_rows(np.hstack([a.rows, b.rows])))


def permutation_p_value(a: RateCounts, b: RateCounts, bootstrap: Bootstrap) -> float:
    """How often the gap is as wide when a coin decides, for each block, which system made which output.

    Unlike a test read off the bootstrap, this keeps its error rate with few or unequal blocks.
    """
    # Sorted, so that either order of the two systems draws the same coins.
    a, b = sorted((a, b), key=lambda metric: metric.value)
    gaps = b.rows - a.rows
    gaps = gaps[gaps.any(axis=1)]
    if not len(gaps):
        return 1.0
    first, second = a.rows.sum(axis=0), b.rows.sum(axis=0)
    moved = half_sums(*distinct_rows(gaps), bootstrap.resamples, bootstrap.seed)
    as_wide = np.abs(a.of(first + moved) - a.of(second - moved)) >= abs(a.value - b.value) - _TOLERANCE
    # The observed assignment counts as one, so p is never 0.
    return (int(as_wide.sum()) + 1) / (bootstrap.resamples + 1)


def can_tell_apart(blocks: int, systems: int, bootstrap: Bootstrap) -> bool:
    """Whether any outcome at all would pass the test. With five blocks, none does."""
    smallest = max(2.0 ** (1 - blocks), 1 / (bootstrap.resamples + 1))
    return math.comb(systems, 2) * smallest < 1 - bootstrap.level


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for their number (Holm, 1979), so that the chance of any false verdict stays at the level."""
    corrected, floor = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[place] = min(max(floor, (len(p_values) - rank) * p_values[place]), 1.0)
    return corrected
