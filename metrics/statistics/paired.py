"""Paired tests of whether two systems differ, from their counts on the same blocks. All pairs share their draws."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from asrscore.metrics.statistics.intervals import Bootstrap, estimates, widest_bounds
from asrscore.metrics.statistics.rates import Floats, RateCounts
from asrscore.metrics.statistics.resampling import distinct_rows, half_sums
from asrscore.metrics.statistics.student import student_tails

Systems = Mapping[str, RateCounts]
Pairs = Sequence[tuple[str, str]]

# Differences this close are equal but for rounding.
_TOLERANCE = 1e-12
# A short series understates its own correlation, so this many standard errors are added. The floor lets a gap pass
# that is wide throughout a recording. Both were set by simulation: docs/statistics.md has the figures.
_CORRELATION_MARGIN = 1.5
_FEWEST_INDEPENDENT = 5


def difference_bounds(systems: Systems, pairs: Pairs, bootstrap: Bootstrap) -> list[tuple[float, float]]:
    """For each pair, the interval of the first system's rate minus the second's."""
    names = _in_fixed_order(systems)
    if len(systems[names[0]].rows) == 1:
        bounds = {name: widest_bounds(counts) for name, counts in systems.items()}
        return [(bounds[a][0] - bounds[b][1], bounds[a][1] - bounds[b][0]) for a, b in pairs]
    of = dict(zip(names, estimates([systems[name] for name in names], bootstrap), strict=True))
    return [(of[a] - of[b]).bounds() for a, b in pairs]


def permutation_p_values(systems: Systems, pairs: Pairs, bootstrap: Bootstrap) -> list[float]:
    """For each pair, how often the gap is as wide when a coin decides which system made each block.

    Unlike a test that is read off the bootstrap, this keeps its error rate with few or unequal blocks.
    """
    names = _in_fixed_order(systems)
    gaps = np.hstack([systems[name].rows - systems[names[0]].rows for name in names])
    gaps = gaps[gaps.any(axis=1)]
    if not len(gaps):
        return [1.0] * len(pairs)
    picked = half_sums(*distinct_rows(gaps), bootstrap.resamples, bootstrap.seed)
    swapped = dict(zip(names, np.hsplit(picked, len(names)), strict=True))
    totals = {name: own.rows.sum(axis=0) for name, own in systems.items()}
    p_values = []
    for a, b in pairs:
        rate = systems[a].of
        moved = swapped[b] - swapped[a]
        gap = abs(rate(totals[a]) - rate(totals[b]))
        as_wide = np.abs(rate(totals[a] + moved) - rate(totals[b] - moved)) >= gap - _TOLERANCE
        # The observed assignment counts as one, so p is never 0.
        p_values.append((int(as_wide.sum()) + 1) / (bootstrap.resamples + 1))
    return p_values


def _in_fixed_order(systems: Systems) -> list[str]:
    """The systems' names, sorted so that the draws do not depend on the order in which they were given."""
    return sorted(systems, key=lambda name: systems[name].rows.tobytes())


def serial_p_values(systems: Systems, pairs: Pairs, bootstrap: Bootstrap) -> list[float]:
    """For each pair, a t-test for blocks that follow one another in a recording.

    Neighbouring blocks are correlated, so the test runs over the number that count as independent. sclite's
    matched-pairs test (Gillick and Cox, 1989) takes them all to be independent.
    """
    values = {name: own.value for name, own in systems.items()}
    left_out = {name: own.left_out() for name, own in systems.items()}
    p_values = []
    for a, b in pairs:
        gap = values[a] - values[b]
        blocks = len(left_out[a])
        # How far each block's own gap lies from the others', as the jackknife tells it for any rate.
        deviations = (blocks - 1) * (left_out[b] - left_out[a])
        deviations -= deviations.mean()
        independent = _independent_blocks(deviations)
        error = float(deviations.std()) / math.sqrt(independent - 1)
        p_value = student_tails(gap / max(error, _TOLERANCE), independent - 1) if abs(gap) > _TOLERANCE else 1.0
        p_values.append(max(p_value, _smallest_p_value(blocks, bootstrap)))
    return p_values


def _independent_blocks(deviations: Floats) -> float:
    """The effective size of a series in which each value carries over into the next."""
    blocks, spread = len(deviations), float(deviations @ deviations)
    correlation = float(deviations[1:] @ deviations[:-1]) / spread if spread else 0.0
    correlation = max(correlation + _CORRELATION_MARGIN / math.sqrt(blocks), 0.0)
    return max(blocks * (1 - correlation) / (1 + correlation), _FEWEST_INDEPENDENT)


def can_tell_apart(blocks: int, pairs: int, bootstrap: Bootstrap) -> bool:
    """Whether any outcome at all would pass the test, once corrected for so many pairs. With five blocks, none does."""
    return pairs * _smallest_p_value(blocks, bootstrap) < 1 - bootstrap.level


def _smallest_p_value(blocks: int, bootstrap: Bootstrap) -> float:
    return max(2.0 ** (1 - blocks), 1 / (bootstrap.resamples + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for their number (Holm, 1979), so that the level holds for all the verdicts at once."""
    corrected, floor = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[place] = min(max(floor, (len(p_values) - rank) * p_values[place]), 1.0)
    return corrected


def mean_counts(sets: Sequence[RateCounts]) -> RateCounts:
    """The mean over test sets as one rate, for a paired test. The sets weigh the same whatever their size.

    Each set has columns of its own, which are 0 in the rows of the other sets.

    >>> mean_counts([RateCounts("wer", np.array([[1, 2]])), RateCounts("wer", np.array([[0, 98]]))]).value
    0.25
    """
    terms = sets[0].rows.shape[1]
    width = terms * len(sets)
    rows = [np.pad(each.rows, ((0, 0), (n * terms, width - (n + 1) * terms))) for n, each in enumerate(sets)]

    def formula(*sums: Any) -> Any:
        return sum(each.formula(*sums[n * terms : (n + 1) * terms]) for n, each in enumerate(sets)) / len(sets)

    return RateCounts(sets[0].name, np.vstack(rows), formula, sets[0].higher_is_better, unit=sets[0].unit)
