"""How sure a breakdown is: each group's interval, and the gap between the worst group and the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asrscore.metrics.analysis.blocks import Columns, block_columns, in_blocks, intervals_of, with_block
from asrscore.metrics.analysis.groups import Breakdown, Gap, Group
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import Bootstrap, Interval
from asrscore.metrics.statistics.means import gap_bounds
from asrscore.metrics.statistics.rates import RateCounts


def with_intervals(part: Breakdown, scored: ScoredRows, metric: RateCounts, asked: Bootstrap) -> Breakdown:
    """Each group gets the interval that its rows would have on their own."""
    if part.turns:
        scored, metric = part.turns, part.turns.rate_counts(part.lead(metric.name))
    columns = scored.metadata
    groups = (replace(group, interval=_interval(group.members, metric, columns, asked)) for group in part.groups)
    return replace(part, groups=tuple(groups), gap=_gap(part.groups, metric, columns, asked))


def _interval(rows: Sequence[int], metric: RateCounts, columns: Columns, asked: Bootstrap) -> Interval | None:
    """The rows of a single block are resampled one by one. A single row gets no interval."""
    own = replace(metric, rows=metric.rows[rows])
    if len(rows) < 2 or own.known_value is None:
        return None
    (interval,) = intervals_of([own], block_columns(asked, columns, rows), asked)
    return interval if interval.blocks > 1 else intervals_of([own], {}, replace(asked, block=None))[0]


def _gap(groups: Sequence[Group], metric: RateCounts, columns: Columns, asked: Bootstrap) -> Gap | None:
    """Groups with no value in the column, or with no reference to be measured against, are on neither side."""
    known = [group for group in groups if not group.is_missing and metric.sizes[group.members].any()]
    if len(known) < 2:
        return None
    choose = min if metric.higher_is_better else max
    worst = choose(known, key=lambda group: group.rates[metric.name] or 0.0)
    rest = [row for group in known if group is not worst for row in group.members]
    of_worst, of_rest = (replace(metric, rows=metric.rows[rows]).value for rows in (worst.members, rest))
    gap = Gap(worst.label, metric.name, of_worst - of_rest, None, None, asked.level)

    # Any group may come last by chance, so the groups share the risk of a false gap, which lies in one tail.
    level = 1 - 2 * (1 - asked.level) / len(known)
    # A gap is a claim about a group's speakers, so it takes the blocks of the whole even where a side has only two.
    bootstrap = replace(with_block(asked, columns), level=level)
    sides = worst.members, rest
    one, other = (_interval(rows, metric, columns, bootstrap) for rows in sides)
    if one and other and one.block != other.block:  # One side is a single speaker, so both go by rows.
        one, other = (_interval(rows, metric, columns, replace(bootstrap, block=None)) for rows in sides)
    if not (one and other):
        return gap
    low, high = gap_bounds(one, other, _correlation(sides, metric, columns, one.block))
    this_audio_only = one.block is None and bool(bootstrap.block or bootstrap.only_for)
    return replace(gap, low=low, high=high, block=one.block, this_audio_only=this_audio_only)


def _correlation(sides: Sequence[Sequence[int]], metric: RateCounts, columns: Columns, block: str | None) -> float:
    """Of the two sides' rates, by the jackknife. It is 0 unless they share speakers, as clean and noisy audio do."""
    if block is None:
        return 0.0
    alone = [replace(metric, rows=metric.rows * np.isin(range(len(metric.rows)), rows)[:, None]) for rows in sides]
    one, other = (side.left_out() - side.value for side in in_blocks(alone, columns, block))
    spread = float(np.linalg.norm(one) * np.linalg.norm(other))
    return float(one @ other) / spread if spread else 0.0
