"""Student's t distribution, for any number of degrees of freedom from 1 on.

Every interval needs it, and `scipy.special` takes longer to import than a small file takes to score.
"""

import math

import numpy as np

from asrscore.metrics.statistics.rates import Floats


def student_quantile(level: float, freedom: float) -> float:
    """The t within which, on either side of 0, so much of the distribution lies.

    >>> [round(student_quantile(0.95, freedom), 3) for freedom in (1, 4, 19, 1000)]
    [12.706, 2.776, 2.093, 1.962]
    """
    angles, shares = _shares_within(freedom)
    return math.sqrt(freedom) * math.tan(np.interp(level, shares, angles))


def student_tails(t: float, freedom: float) -> float:
    """How much of the distribution lies further from 0 than t.

    >>> [round(student_tails(t, freedom), 3) for t, freedom in ((12.706, 1), (-2.776, 4), (2.861, 19))]
    [0.05, 0.05, 0.01]
    """
    angles, shares = _shares_within(freedom)
    return 1 - float(np.interp(math.atan(abs(t) / math.sqrt(freedom)), angles, shares))


def _shares_within(freedom: float) -> tuple[Floats, Floats]:
    """With t = sqrt(freedom) * tan(angle), the density is a power of the angle's cosine, on a finite range."""
    angles = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 10_000)
    density = np.cos(angles) ** (freedom - 1)
    areas = np.r_[0, np.cumsum(density[1:] + density[:-1])]
    return angles, areas / areas[-1]
