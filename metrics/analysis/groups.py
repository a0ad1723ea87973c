"""A result broken down by a column, or summed in blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from asrscore.metrics.analysis import bands
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import LEVELS
from asrscore.metrics.statistics.blocks import group_sums, rows_by_block, rows_by_value
from asrscore.metrics.statistics.counts import Counts
from asrscore.metrics.statistics.rates import RATES, RateCounts


@dataclass(frozen=True)
class Group:
    label: str
    rows: list[int]
    words: Counts
    characters: Counts
    # Pooled within the group.
    rates: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        counts = {"words": self.words.to_dict(), "characters": self.characters.to_dict()}
        return {**self.rates, "utterances": len(self.rows), **counts}


@dataclass(frozen=True)
class Breakdown:
    column: str
    groups: tuple[Group, ...]
    # Every group weighs the same here, however small. It is not the score.
    mean_over_groups: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        groups = {group.label: group.to_dict() for group in self.groups}
        return {"groups": groups, "mean_over_groups": self.mean_over_groups}


def breakdown(scored: ScoredRows, column: str, further: Sequence[RateCounts] = ()) -> Breakdown:
    """The basic rates and any further ones, for each value of a column or each band of length or duration."""
    rows = rows_by_group(scored, column)
    metrics = [*(scored.rate_counts(name) for name in RATES), *further]
    rates = {metric.name: metric.of(group_sums(metric.rows, rows)).tolist() for metric in metrics}
    words, characters = (group_sums(scored.row_counts(level), rows).tolist() for level in LEVELS)
    groups = (
        Group(label, members, Counts(*words[n]), Counts(*characters[n]), {name: rates[name][n] for name in rates})
        for n, (label, members) in enumerate(zip(_labels(list(rows)), rows.values(), strict=True))
    )
    return Breakdown(column, tuple(groups), {name: float(np.mean(values)) for name, values in rates.items()})


def rows_by_group(scored: ScoredRows, column: str) -> dict[Any, list[int]]:
    """The rows of each group: values in order of first appearance, bands from short to long."""
    if column == "length" and column not in scored.metadata:
        unspaced = all(scorer.normalizer.unspaced and scorer.units == "words" for scorer in scored.scorers.values())
        level = "characters" if unspaced else "words"
        return bands.by_length(scored.reference_lengths(level), level)
    values = scored.column(column)
    if column == "duration" and (by_duration := bands.by_duration(values)):
        return by_duration
    return rows_by_value(values, column)


def in_blocks(scored: ScoredRows, metric: RateCounts, block: str | None) -> RateCounts:
    """The metric with a line of counts for each block."""
    if block is None:
        return metric
    return replace(metric, rows=group_sums(metric.rows, rows_by_block(scored.column(block), block)))


def _labels(values: list[Any]) -> list[str]:
    labels = ["(missing)" if value is None else str(value) for value in values]
    # The number 1 and the text "1" are two groups, and need two labels.
    return labels if len(set(labels)) == len(labels) else list(map(repr, values))
