"""Tells by the pace of the speech whether times that name no unit can be seconds."""

import math
from collections.abc import Iterable
from statistics import median

# No word takes so many seconds, and few take fewer milliseconds.
SLOWEST_WORD = 60
# A greater count for a word is of samples or ticks.
_MOST_MILLISECONDS = 3000


def pace(parts: Iterable[tuple[str, float | None, float | None]]) -> float:
    """The usual time of a word in these texts with their starts and ends, or 0 if none is timed.

    A word has about five characters, in scripts without spaces too.
    """
    timed = [(text, end - start) for text, start, end in parts if text and start is not None and end is not None]
    return median([length / math.ceil(len(text) / 5) for text, length in timed] or [0])


def are_milliseconds(word_time: float) -> bool:
    return SLOWEST_WORD < word_time < _MOST_MILLISECONDS
