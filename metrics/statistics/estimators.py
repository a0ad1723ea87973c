"""Figures that are no ratio of counts, such as a percentile, in the form that intervals and tests take.

Each observation stands in by the figure plus its influence on it (Hampel, 1974; Firpo, Fortin and Lemieux, 2009).
The mean of those terms is the figure and varies as the figure does, so they are resampled like the counts of a ratio.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from asrscore.metrics.statistics.rates import Floats, RateCounts, ratio

# The terms are counted in whole billionths.
_UNIT = 10**9
# A percentile's slope is taken over so many standard errors of its rank, on each side.
_REACH = 2
# With fewer values than this above a percentile, as for a p95 of under 60, they say too little of how it varies.
_FEWEST_ABOVE = 3


class Linearized(NamedTuple):
    """A figure, and how it depends on its observations."""

    value: float
    # For each observation, how far it moves the figure, times their number. The mean is 0.
    influences: Floats
    # Turns a bound on the mean of the terms into a bound on the figure.
    bound: Callable[[float], float]


# Takes one or more observations, a line for each. It gives None if they do not define its figure.
Estimator = Callable[[Floats], Linearized | None]


@dataclass(frozen=True, eq=False)
class Statistic:
    """A figure of all the observations together. Unlike a ratio, it is worked out anew for any choice of rows."""

    # The observations of each row.
    observations: Sequence[Floats]
    estimator: Estimator
    higher_is_better: bool = False

    @cached_property
    def linearized(self) -> Linearized | None:
        given = [own for own in self.observations if len(own)]
        return self.estimator(np.concatenate(given)) if given else None

    @property
    def value(self) -> float | None:
        return self.linearized.value if self.linearized else None

    def counts(self, name: str) -> StatisticCounts:
        rows = np.zeros((len(self.observations), 2), np.int64)
        if self.linearized:
            sizes = np.array(list(map(len, self.observations)))
            terms = self.linearized.value + self.linearized.influences
            sums = np.bincount(np.repeat(np.arange(len(sizes)), sizes), terms, len(sizes))
            rows = np.rint(np.column_stack([sums, sizes]) * _UNIT).astype(np.int64)
        formula = partial(ratio, unit=_UNIT)
        return StatisticCounts(name, rows, formula, self.higher_is_better, unit=_UNIT, statistic=self)


@dataclass(frozen=True, eq=False)
class StatisticCounts(RateCounts):
    statistic: Statistic = field(kw_only=True)

    @property
    def value(self) -> float:
        return self.statistic.value or 0.0

    def select(self, rows: Sequence[int]) -> RateCounts:
        own = [self.statistic.observations[row] for row in rows]
        return Statistic(own, self.statistic.estimator, self.higher_is_better).counts(self.name)

    def known_rates(self, groups: Sequence[Sequence[int]]) -> list[float | None]:
        return [self.select(rows).known_value for rows in groups]


def percentile(share: float, values: Floats) -> Linearized:
    """The value below which this share lies, interpolated as NumPy does.

    Its bounds are those of the share, read off the sorted values (Woodruff, 1952), so they follow their skew.

    >>> percentile(0.5, np.array([0.25, 0.5, 1.0, 4.0])).value
    0.75
    """

    def at(own_share: float) -> float:
        return float(np.quantile(values, min(max(own_share, 0), 1)))

    value = at(share)
    if (1 - share) * len(values) < _FEWEST_ABOVE:
        # If delays have an exponential tail, the percentile varies so many times as much as their mean.
        influences = math.sqrt(share / (1 - share)) * (values - values.mean())
        return Linearized(value, influences, lambda bound: max(bound, at(0)))
    reach = _REACH * math.sqrt(share * (1 - share) / len(values))
    slope = max(value - at(share - reach), at(share + reach) - value) / reach
    # How much of each value lies above the share. Equal values divide that evenly.
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    above = np.clip((np.cumsum(sizes) - share * len(values)) / sizes, 0, 1)[groups]
    influences = slope * (above - (1 - share))
    return Linearized(value, influences, lambda bound: at(share + (bound - value) / slope) if slope else value)
