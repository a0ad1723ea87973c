"""Repetition loops: a phrase that a prediction says again and again, and the reference does not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

MIN_COPIES = 3
# Fewer invented words than this are more often a stutter that the reference left out.
MIN_INVENTED = 4
# Longer than the sentences that decoders get stuck on.
MAX_PHRASE_WORDS = 100


class Loop(NamedTuple):
    phrase: Sequence[str]
    copies: int


def find_loops(words: Sequence[str], invented: Sequence[bool]) -> Iterator[Loop]:
    """Phrases with MIN_COPIES or more in a row, of which two copies' worth and MIN_INVENTED words are invented."""
    frequencies = Counter(words)
    longest = min(MAX_PHRASE_WORDS, sum(n // MIN_COPIES for n in frequencies.values()), sum(invented) // 2)
    if not longest:
        return
    number = {word: at for at, word in enumerate(frequencies)}
    symbols = np.array([number[word] for word in words])
    unexplained = np.array(invented)
    for period in range(1, longest + 1):
        repeats = np.concatenate([[False], symbols[period:] == symbols[:-period], [False]])
        starts, ends = np.flatnonzero(np.diff(repeats)).reshape(-1, 2).T
        long_enough = ends - starts >= (MIN_COPIES - 1) * period
        for start, end in zip(starts[long_enough].tolist(), (ends[long_enough] + period).tolist(), strict=True):
            if unexplained[start:end].sum() >= max(2 * period, MIN_INVENTED):
                # Else the same loop would be found again, as one of twice the period.
                unexplained[start:end] = False
                yield Loop(words[start : start + period], (end - start) // period)
