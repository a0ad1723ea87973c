"""Long recordings cut into stretches of about an utterance, as a test over a few whole ones can find nothing."""

import numpy as np

from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import Integers, Rate, RateCounts

# About ten seconds of speech.
_STRETCH = {"words": 25, "characters": 125}
# A row shorter than this many stretches is an utterance, and stays whole.
_FEWEST_STRETCHES = 4


def in_stretches(a: ScoredRows, b: ScoredRows, rate: Rate) -> tuple[RateCounts, RateCounts]:
    """Two matched systems' counts, with their long rows cut at the same places of the reference."""
    parts = a.reference_lengths(rate.level) // _STRETCH[rate.level]
    return rate.counts(_tallies(a, rate.level, parts)), rate.counts(_tallies(b, rate.level, parts))


def _tallies(scored: ScoredRows, level: str, parts: Integers) -> Integers:
    is_long = parts >= _FEWEST_STRETCHES
    cut = (_cut(scored.edits(row, level), int(parts[row])) for row in np.flatnonzero(is_long).tolist())
    return np.vstack([scored.row_counts(level)[~is_long], *cut])


def _cut(edits: list[Edit], parts: int) -> list[Tally]:
    """By share of the reference, whose length may differ between systems if it has alternatives."""
    length = sum(edit.kind != "insertion" for edit in edits)
    stretches: list[list[Edit]] = [[] for _ in range(parts)]
    position = 0
    for edit in edits:
        stretches[min(position * parts // max(length, 1), parts - 1)].append(edit)
        position += edit.kind != "insertion"
    return list(map(tally_of, stretches))
