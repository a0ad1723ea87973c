"""A percentile interval is too narrow with few blocks. The jackknife and Student's t say how wide it should be."""

import math
from collections.abc import Callable

import numpy as np

from asrscore.metrics.statistics.rates import Floats, Integers


def jackknife_margin(
    statistic: Callable[[Integers], Floats], kinds: Integers, occurrences: Integers, level: float
) -> float:
    """Half the width of a t interval, from how far the statistic of the sums moves as each block is left out."""
    blocks, sizes = int(occurrences.sum()), kinds.sum(axis=1).astype(np.float64)
    if blocks < 2 or not sizes.any():
        return 0.0
    without = statistic(occurrences @ kinds - kinds)
    variance = (blocks - 1) * np.average((without - np.average(without, weights=occurrences)) ** 2, weights=occurrences)
    # Blocks of unequal size tell as much as fewer equal ones (Kish, 1965).
    effective = float((occurrences @ sizes) ** 2 / (occurrences @ sizes**2))
    return student_quantile(level, max(effective - 1, 1)) * math.sqrt(variance)


def widened(value: float, bounds: tuple[float, float], margin: float) -> tuple[float, float]:
    """Stretched about the value to a width of two margins, so that the bootstrap's skew stays. Never narrowed.

    >>> widened(10, (9, 13), margin=4)
    (8.0, 16.0)
    """
    low, high = bounds
    if not 0 < high - low < 2 * margin or math.isclose(low, high):
        return bounds
    stretch = 2 * margin / (high - low) - 1
    return low - stretch * max(value - low, 0), high + stretch * max(high - value, 0)


def student_quantile(level: float, freedom: float) -> float:
    """The t within which, on either side of 0, so much of Student's distribution lies.

    >>> [round(student_quantile(0.95, freedom), 3) for freedom in (1, 4, 19, 1000)]
    [12.706, 2.776, 2.093, 1.962]
    """
    # With t = sqrt(freedom) * tan(angle), the density is a power of the angle's cosine, on a finite range.
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 10_000)
    density = np.cos(angles) ** (freedom - 1)
    areas = np.r_[0, np.cumsum(density[1:] + density[:-1])]
    return math.sqrt(freedom) * math.tan(np.interp(level * areas[-1], areas, angles))
