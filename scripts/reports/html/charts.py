"""A chart of dots between two axes. panels.html draws it above a table, which has the same figures as text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from asrscore.metrics.statistics.rates import Scale

# An axis has about so many steps between its ticks.
_STEPS = 5

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    title: str
    # Each tick's value and text, from the lowest.
    ticks: Sequence[tuple[float, str]]

    def place(self, value: float) -> float:
        """Where a value lies, from 0 to 1."""
        low, high = self.ticks[0][0], self.ticks[-1][0]
        return (value - low) / (high - low)


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    label: str = ""
    # Its intervals, which are drawn as whiskers.
    across: Bounds | None = None
    upward: Bounds | None = None
    is_filled: bool = True


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    # A line joins those that are filled, in this order.
    dots: Sequence[Dot]
    has_diagonal: bool = False


def axis_over(title: str, values: Sequence[float], scale: Scale) -> Axis:
    """An axis with round ticks, which holds 0 and all the values.

    >>> from asrscore.metrics.statistics.rates import SECONDS
    >>> [text for _, text in axis_over("latency", [-0.1, 1.7], SECONDS).ticks]
    ['-0.5 s', '0 s', '0.5 s', '1 s', '1.5 s', '2 s']
    """
    low, high = min(0, *values), max(0, *values)
    high = high if high > low else 1 / scale.factor
    least = (high - low) / _STEPS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least)
    ticks = (number * step for number in range(math.floor(low / step), math.ceil(high / step) + 1))
    return Axis(title, [(tick, f"{tick * scale.factor:g}{scale.symbol}") for tick in ticks])
