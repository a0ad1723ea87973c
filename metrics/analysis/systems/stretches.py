"""Long recordings cut into stretches of the reference, as a test over a few whole ones can find nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asrscore.metrics.alignment.edits import Edit, Tally, tally_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import POOLED_RATES, Integers, RateCounts, level_of

# About ten seconds of speech.
_SHORT_STRETCH = {"words": 25, "characters": 125}
# In short stretches. A row shorter than this is an utterance, and stays whole.
_LONG_STRETCH = 4
# Errors come in runs, and only stretches longer than the runs are independent: docs/statistics.md has the figures.
_MOST_LONG_STRETCHES = 16


def in_short_stretches(systems: Sequence[ScoredRows], metrics: Sequence[RateCounts]) -> list[RateCounts]:
    """Matched systems' counts, with their long rows cut at the same places. Rows that cannot be cut stay whole."""
    stretches = [metric.by_stretch for metric in metrics if metric.by_stretch is not None]
    if len(stretches) == len(metrics):
        return [replace(metric, rows=own) for metric, own in zip(metrics, stretches, strict=True)]
    rate = POOLED_RATES.get(metrics[0].name)
    if not rate or not all(scored.kept_texts for scored in systems):
        return list(metrics)
    parts = systems[0].reference_lengths(rate.level) // _SHORT_STRETCH[rate.level]
    return [rate.counts(_tallies(scored, rate.level, parts)) for scored in systems]


def in_long_stretches(systems: Sequence[ScoredRows], metrics: Sequence[RateCounts]) -> list[RateCounts]:
    """The short stretches, joined with their neighbours into a few that can be taken as independent."""
    short = in_short_stretches(systems, metrics)
    lines = len(short[0].rows)
    count = min(max(_room(systems[0], metrics[0].name), 1), _MOST_LONG_STRETCHES, lines)
    starts = np.arange(count) * lines // count
    return [replace(metric, rows=np.add.reduceat(metric.rows, starts)) for metric in short]


def has_long_rows(scored: ScoredRows, metric: str) -> bool:
    """Whether the rows are recordings on the whole, and not utterances."""
    return _room(scored, metric) >= len(scored)


def _room(scored: ScoredRows, metric: str) -> int:
    """How many long stretches the references would fill."""
    level = level_of(metric)
    return scored.total(level).reference_length // (_LONG_STRETCH * _SHORT_STRETCH[level])


def _tallies(scored: ScoredRows, level: str, parts: Integers) -> Integers:
    """In the order of the rows."""
    is_long = parts >= _LONG_STRETCH
    lines = np.where(is_long, parts, 1)
    tallies, ends = np.repeat(scored.row_counts(level), lines, axis=0), np.cumsum(lines)
    for row in np.flatnonzero(is_long).tolist():
        tallies[ends[row] - lines[row] : ends[row]] = _cut(scored.edits(row, level), int(parts[row]))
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
