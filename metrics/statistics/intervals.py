"""Bootstrap intervals over utterances or whole blocks (Liu and Peng, 2019), widened for their number."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Integral, Real
from statistics import NormalDist
from typing import Any

import numpy as np

from asrscore.errors import InputError
from asrscore.metrics.statistics.estimators import StatisticCounts
from asrscore.metrics.statistics.rates import Floats, Integers, RateCounts
from asrscore.metrics.statistics.resampling import bootstrap_sums, distinct_rows
from asrscore.metrics.statistics.student import student_quantile

LEVEL = 0.95
RESAMPLES = 10_000
MAX_RESAMPLES = 10_000_000
# With fewer blocks than this, an interval is rough and a test is weak: docs/statistics.md has the figures.
FEW_BLOCKS = 20
# With fewer than this, no gap can pass a test at the usual level, and an interval is too wide to be of use.
FEWEST_BLOCKS = 6
# Resamples hold only the errors that the sample has. With fewer errors or hits than this, their interval is far too
# narrow, and Wilson's is used as well.
_FEW_EVENTS = 10
_PLURALS = {"speaker": "speakers", "recording": "recordings", "blocks": "blocks"}


@dataclass(frozen=True)
class Bootstrap:
    """How to resample. `block` names a column; None resamples utterances."""

    block: str | None = None
    level: float = LEVEL
    resamples: int = RESAMPLES
    seed: int = 0
    # The speakers or recordings that the intervals are limited to, if too few to resample: "these 3 speakers".
    only_for: str | None = None
    # What to call a row in messages.
    row_noun: str = "utterance"

    def __post_init__(self) -> None:
        if not isinstance(self.level, Real) or not 0 < self.level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.95, not {self.level!r}.")
        if not isinstance(self.resamples, Integral) or not 100 <= self.resamples <= MAX_RESAMPLES:
            raise InputError(f"resamples must be a whole number from 100 to {MAX_RESAMPLES:,}, not {self.resamples!r}.")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"seed must be a whole number, 0 or more, not {self.seed!r}.")
        for name, plain in (("level", float), ("resamples", int), ("seed", int)):  # JSON refuses NumPy's numbers.
            object.__setattr__(self, name, plain(getattr(self, name)))

    @property
    def drawn(self) -> str:
        """What is resampled, in words."""
        if not self.block:
            return f"{self.row_noun}s"
        return _PLURALS.get(self.block.lower(), f"groups by {self.block}")

    def method(self, blocks: int) -> str:
        return (
            f"percentile bootstrap with jackknife-t widening over {blocks:,} {self.drawn}, "
            f"{self.resamples:,} resamples, seed {self.seed}"
        )

    def caveat(self, blocks: int) -> str | None:
        """What a reader must know of an interval or a test over so many blocks, if anything."""
        caveats = []
        if self.only_for:
            caveats.append(
                f"The intervals hold for {self.only_for} only. Others may score far better or worse, "
                f"and it takes at least {FEWEST_BLOCKS} to tell by how much."
            )
        if blocks < FEW_BLOCKS:
            caveats.append(
                f"Too few {self.drawn} ({blocks}) for reliable intervals or comparisons. Use {FEW_BLOCKS} or more."
            )
        return " ".join(caveats) or None


@dataclass(frozen=True)
class Interval:
    """A metric's value, the range in which more speech of the same kind would put it, and how that was found.

    From a single block, `low` and `high` are those of `widest_bounds`.
    """

    metric: str
    value: float
    low: float
    high: float
    level: float
    block: str | None
    blocks: int
    resamples: int
    seed: int
    method: str
    # What limits its meaning, in plain words.
    caveat: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return with_known_bounds(asdict(self))


def widest_bounds(block: RateCounts) -> tuple[float, float]:
    """The bounds from a single block, which cannot show how a figure varies. Its resamples would look like certainty.

    A rate may then be anything up to 100%. A statistic such as a latency has no such range, so its bounds are NaN.
    """
    return (math.nan, math.nan) if isinstance(block, StatisticCounts) else (0.0, max(block.value, 1.0))


def with_known_bounds(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields with None for a `low` and a `high` that are NaN, which JSON cannot hold."""
    return fields | {"low": None, "high": None} if math.isnan(fields["low"]) else fields


def interval_of(blocks: RateCounts, bootstrap: Bootstrap, occurrences: Integers | None = None) -> Interval:
    """The interval of a rate that has a line of counts for each block.

    With `occurrences`, each line stands for that many equal blocks.
    """
    if occurrences is None:
        occurrences = np.ones(len(blocks.rows), np.int64)
    count = int(occurrences.sum())
    (estimate,) = estimates([blocks], bootstrap, occurrences)
    value, (low, high) = estimate.value, estimate.bounds()
    if count == 1:
        value, (low, high) = blocks.value, widest_bounds(blocks)
    elif isinstance(blocks, StatisticCounts) and (linearized := blocks.statistic.linearized):
        value = linearized.value
        low, high = min(linearized.bound(low), value), max(linearized.bound(high), value)
    else:
        low, high = _bounds_of_share(value, low, high, float(occurrences @ blocks.sizes), bootstrap.level)
    return Interval(
        metric=blocks.name,
        value=value,
        low=low,
        high=high,
        level=bootstrap.level,
        block=bootstrap.block,
        blocks=count,
        resamples=bootstrap.resamples,
        seed=bootstrap.seed,
        method=bootstrap.method(count),
        caveat=bootstrap.caveat(count),
    )


def _bounds_of_share(share: float, low: float, high: float, trials: float, level: float) -> tuple[float, float]:
    """The resamples' bounds, widened to Wilson's where errors or hits are few."""
    rarer = min(share, 1 - share) * trials
    if share <= 1 and (rarer < _FEW_EVENTS or math.isclose(low, high)):
        least_low, least_high = _wilson_bounds(share, trials, level)
        low, high = min(low, least_low), max(high, least_high)
    return max(low, 0.0), high


def _wilson_bounds(share: float, trials: float, level: float) -> tuple[float, float]:
    """The interval that a share would have if every word or item were right or wrong on its own (Wilson, 1927).

    >>> [round(bound, 3) for bound in _wilson_bounds(0, 3, 0.95) + _wilson_bounds(0.5, 100, 0.95)]
    [0.0, 0.561, 0.404, 0.596]
    """
    z = NormalDist().inv_cdf((1 + level) / 2)
    middle = share * trials + z**2 / 2
    margin = z * math.sqrt(share * (1 - share) * trials + z**2 / 4)
    return max((middle - margin) / (trials + z**2), 0.0), min((middle + margin) / (trials + z**2), 1.0)


@dataclass(frozen=True)
class Estimate:
    """A rate, and how it varies with the blocks. Subtracting two from the same draws gives their difference."""

    value: float
    resampled: Floats
    # For each distinct line of counts: the value without one such block, and how many such blocks there are.
    left_out: Floats
    occurrences: Integers
    level: float
    # Half the interval's least width, in standard errors.
    t: float

    def __sub__(self, other: "Estimate") -> "Estimate":
        return replace(
            self,
            value=self.value - other.value,
            resampled=self.resampled - other.resampled,
            left_out=self.left_out - other.left_out,
        )

    def bounds(self) -> tuple[float, float]:
        """The bootstrap's percentiles, widened by the jackknife and Student's t, which few blocks call for."""
        ordered = np.sort(self.resampled)
        # np.quantile would do, but takes longer to import than a small file takes to score.
        ranks = np.array([1 - self.level, 1 + self.level]) / 2 * (len(ordered) - 1)
        low, high = np.interp(ranks, np.arange(len(ordered)), ordered).tolist()
        low, high = _widened(self.value, low, high, self.t * self._jackknife_error())
        # Most rates end at 100%, so only the resamples can show that this one goes further.
        limit = max(-float(ordered[0]), float(ordered[-1]), 1.0)
        return max(low, -limit), min(high, limit)

    def _jackknife_error(self) -> float:
        blocks = int(self.occurrences.sum())
        deviations = self.left_out - self.occurrences @ self.left_out / blocks
        return math.sqrt((blocks - 1) / blocks * float(self.occurrences @ deviations**2))


def estimates(
    systems: Sequence[RateCounts], bootstrap: Bootstrap, occurrences: Integers | None = None
) -> list[Estimate]:
    """An estimate for each system. Each resample draws the same blocks for all (Bisani and Ney, 2004)."""
    distinct, occurrences = distinct_rows(np.hstack([own.rows for own in systems]), occurrences)
    if len(distinct) > 1:
        # A resample of only blocks with nothing to count would have no rate.
        has_counts = distinct.any(axis=1)
        distinct, occurrences = distinct[has_counts], occurrences[has_counts]
    sizes = np.maximum(np.abs(distinct).sum(axis=1), 1).astype(np.float64)
    # Blocks of unequal size tell as much as fewer equal ones (Kish, 1965).
    effective_blocks = float((occurrences @ sizes) ** 2 / (occurrences @ sizes**2))
    t = student_quantile(bootstrap.level, max(effective_blocks - 1, 1))
    resampled = np.hsplit(bootstrap_sums(distinct, occurrences, bootstrap.resamples, bootstrap.seed), len(systems))
    found = []
    for rate, own_distinct, own_resampled in zip(systems, np.hsplit(distinct, len(systems)), resampled, strict=True):
        total = occurrences @ own_distinct
        left_out = rate.of(total - own_distinct)
        found.append(Estimate(float(rate.of(total)), rate.of(own_resampled), left_out, occurrences, bootstrap.level, t))
    return found


def _widened(value: float, low: float, high: float, margin: float) -> tuple[float, float]:
    """The bounds stretched about the value to a width of two margins, keeping their skew. They never narrow.

    >>> _widened(10, 9, 13, margin=4)
    (8.0, 16.0)
    """
    if not 0 < high - low < 2 * margin or math.isclose(low, high):
        return low, high
    stretch = 2 * margin / (high - low) - 1
    return low - stretch * max(value - low, 0), high + stretch * max(high - value, 0)


def mean_bounds(intervals: Sequence[Interval]) -> tuple[float, float]:
    """The interval of the mean over independent test sets, which weigh the same whatever their size.

    The sets' margins add in squares, on each side separately (the MOVER method), so one set keeps its own interval.
    """
    total = sum(each.value for each in intervals)
    below = math.hypot(*(each.value - each.low for each in intervals))
    above = math.hypot(*(each.high - each.value for each in intervals))
    return (total - below) / len(intervals), (total + above) / len(intervals)


def gap_bounds(a: Interval, b: Interval, correlation: float) -> tuple[float, float]:
    """The interval of a's value minus b's, by the same method. Their correlation narrows it."""

    def margin(of_a: float, of_b: float) -> float:
        return math.sqrt(max(of_a**2 + of_b**2 - 2 * correlation * of_a * of_b, 0.0))

    gap = a.value - b.value
    return gap - margin(a.value - a.low, b.high - b.value), gap + margin(a.high - a.value, b.value - b.low)
