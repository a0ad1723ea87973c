"""Bootstrap intervals over utterances or whole blocks (Liu and Peng, 2019), widened for their number."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from asrscore.metrics.statistics.rates import Floats, Integers, RateCounts
from asrscore.metrics.statistics.resampling import bootstrap_sums, distinct_rows
from asrscore.metrics.statistics.widening import jackknife_margin, widened
from asrscore.normalizers.errors import InputError, warn

LEVEL = 0.95
RESAMPLES = 10_000
MAX_RESAMPLES = 10_000_000
# With fewer blocks than this, an interval is rough and a test is weak: docs/statistics.md has the figures.
FEW_BLOCKS = 20


@dataclass(frozen=True)
class Bootstrap:
    """How to resample. `block` names a column; None resamples utterances."""

    block: str | None = None
    level: float = LEVEL
    resamples: int = RESAMPLES
    seed: int = 0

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
        return f"blocks of {self.block}" if self.block else "utterances"

    def bounds(self, resampled: Floats) -> tuple[float, float]:
        """The plain percentiles, which are too close together with few blocks."""
        # np.quantile would do, but takes longer to import than a small file takes to score.
        ranks = np.array([1 - self.level, 1 + self.level]) / 2 * (len(resampled) - 1)
        low, high = np.interp(ranks, np.arange(len(resampled)), np.sort(resampled)).tolist()
        return low, high

    def widened_bounds(
        self, statistic: Callable[[Any], Floats], kinds: Integers, occurrences: Integers
    ) -> tuple[float, float]:
        """The interval of a rate, or of a difference of rates. `statistic` gives it for each line of sums."""
        resampled = statistic(bootstrap_sums(kinds, occurrences, self.resamples, self.seed))
        margin = jackknife_margin(statistic, kinds, occurrences, self.level)
        low, high = widened(float(statistic(occurrences @ kinds)), self.bounds(resampled), margin)
        # Most rates end at 100%, so only the resamples can show that this one goes further.
        limit = max(float(np.abs(resampled).max()), 1.0)
        return max(low, -limit), min(high, limit)

    def method(self, blocks: int) -> str:
        return (
            f"percentile bootstrap with jackknife-t widening over {blocks:,} {self.drawn}, "
            f"{self.resamples:,} resamples, seed {self.seed}"
        )

    def caveat(self, blocks: int) -> str | None:
        """What a reader must know of an interval or a test over so many blocks, if anything."""
        if blocks >= FEW_BLOCKS:
            return None
        drawn = f"blocks of {self.block!r}" if self.block else "utterances"
        return f"Too few {drawn} to trust an interval or a test: {blocks}, where {FEW_BLOCKS} or more are needed."


@dataclass(frozen=True)
class Interval:
    """A metric's value, the range in which more speech of the same kind would put it, and how that was found."""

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

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def interval_of(
    blocks: RateCounts, bootstrap: Bootstrap, occurrences: Integers | None = None, *, quiet: bool = False
) -> Interval:
    """`blocks` has a line for each block. With `occurrences`, a line stands for that many equal blocks.

    A `quiet` caller shows the bootstrap's caveat itself.
    """
    kinds, occurrences = distinct_rows(blocks.rows, occurrences)
    count = int(occurrences.sum())
    if not quiet and (caveat := bootstrap.caveat(count)):
        warn(caveat)
    low, high = bootstrap.widened_bounds(blocks.of, kinds, occurrences)
    value = float(blocks.of(occurrences @ kinds))
    return Interval(
        blocks.name, value, max(low, 0.0), high, blocks=count, method=bootstrap.method(count), **asdict(bootstrap)
    )
