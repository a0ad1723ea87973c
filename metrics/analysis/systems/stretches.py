"""Long recordings cut into stretches of the reference, as a test over a few whole ones can find nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import POOLED_RATES, Integers, RateCounts, level_of

# About forty seconds of speech.
_STRETCH = {"words": 100, "characters": 500}
# With more and shorter ones, the correlation of neighbours would not show trouble that lasts for minutes.
_MOST_STRETCHES = 40


def in_stretches(systems: Sequence[ScoredRows], metrics: Sequence[RateCounts]) -> list[RateCounts]:
    """Matched systems' counts, with their long rows cut at the same places. Rows that cannot be cut stay whole."""
    stretches = [metric.by_stretch for metric in metrics if metric.by_stretch is not None]
    if len(stretches) == len(metrics):
        return [replace(metric, rows=own) for metric, own in zip(metrics, stretches, strict=True)]
    rate = POOLED_RATES.get(metrics[0].name)
    if not rate or not all(scored.kept_texts for scored in systems):
        return list(metrics)
    parts = np.maximum(systems[0].reference_lengths(rate.level) // _STRETCH[rate.level], 1)
    return [rate.counts(_tallies(scored, rate.level, parts)) for scored in systems]


def joined(stretches: RateCounts, scored: ScoredRows) -> RateCounts:
    """Neighbours joined, where they are too many or too short to test over. `scored` has the references."""
    lines = len(stretches.rows)
    count = min(max(room(scored, stretches.name), 1), _MOST_STRETCHES, lines)
    return replace(stretches, rows=np.add.reduceat(stretches.rows, np.arange(count) * lines // count))


def room(scored: ScoredRows, metric: str) -> int:
    """How many stretches the references would fill."""
    level = level_of(metric)
    return scored.total(level).reference_length // _STRETCH[level]


def _tallies(scored: ScoredRows, level: str, parts: Integers) -> Integers:
    """In the order of the rows."""
    tallies, ends = np.repeat(scored.row_counts(level), parts, axis=0), np.cumsum(parts)
    for row in np.flatnonzero(parts > 1).tolist():
        tallies[ends[row] - parts[row] : ends[row]] = _cut(scored.edits(row, level), int(parts[row]))
    return tallies


def _cut(edits: list[Edit], parts: int) -> list[Tally]:
    """By share of the reference, whose length may differ between systems if it has alternatives."""
    length = sum(edit.kind != "insertion" for edit in edits)
    stretches: list[list[Edit]] = [[] for _ in range(parts)]
    position = 0
    for edit in edits:
        stretches[min(position * parts // max(length, 1), parts - 1)].append(edit)
        position += edit.kind != "insertion"
    return list(map(tally_of, stretches))
