"""Rows that share a value, such as a speaker, form a group. Groups that are resampled whole are blocks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asrscore.errors import InputError, renumbering, warn
from asrscore.metrics.corpus.columns import find_column, named_column
from asrscore.metrics.corpus.corpus import group_value
from asrscore.metrics.statistics.intervals import FEWEST_BLOCKS, Bootstrap, Interval, interval_of
from asrscore.metrics.statistics.rates import Integers, Rate, RateCounts

# --- from metrics.statistics.blocks: Rows that share a value, such as a speaker, form a group. Groups that are resampled whole are blocks.


def rows_by_value(column: Sequence[Any], name: str) -> dict[Any, list[int]]:
    """Each value's rows, in order of first appearance. Values are those of `group_value`."""
    groups: dict[Any, list[int]] = {}
    for row, value in enumerate(column):
        try:
            groups.setdefault(group_value(value), []).append(row)
        except TypeError:
            raise InputError(f"cannot group by {type(value).__name__} {value!r:.40}.", row=row, column=name) from None
    return groups


def rows_by_block(column: Sequence[Any], name: str) -> dict[Any, list[int]]:
    groups = rows_by_value(column, name)
    if None in groups:
        raise InputError("the value is missing, and every row needs a block.", row=groups[None][0], column=name)
    return groups


def group_sums(rows: Integers, groups: Mapping[Any, list[int]]) -> Integers:
    """A line of summed counts for each group."""
    order = [row for members in groups.values() for row in members]
    starts = np.cumsum([0, *map(len, groups.values())])[:-1]
    return np.add.reduceat(rows[order], starts)


# --- from metrics.analysis.blocks: Which rows are resampled together. Every interval and test takes its blocks from here, so that all agree.

Columns = Mapping[str, Sequence[Any]]

# In place of a column's name: leave the choice to `with_block`, or make no blocks even where speakers are known.
AUTO = "auto"
UTTERANCE = "utterance"
_USUAL_BLOCKS = ("speaker", "recording")


def with_block(bootstrap: Bootstrap, *systems: Columns) -> Bootstrap:
    """With the block as the rows' metadata spell it. Unasked, that is the speaker or recording, if there are enough."""
    if bootstrap.block in (None, UTTERANCE):
        return replace(bootstrap, block=None)
    columns = {name: values for own in reversed(systems) for name, values in own.items()}
    if bootstrap.block != AUTO:
        return replace(bootstrap, block=named_column(columns, bootstrap.block, "metadata column"))
    only_for = None
    for name in _USUAL_BLOCKS:
        count = max(distinct_count(own, name) for own in systems)
        if count >= FEWEST_BLOCKS:
            return replace(bootstrap, block=find_column(columns, name), only_for=only_for)
        if count and not only_for and count < len(next(iter(columns.values()))):
            only_for = f"these {count} {name}s" if count > 1 else f"this one {name}"
    return replace(bootstrap, block=None, only_for=only_for)


def distinct_count(columns: Columns, name: str) -> int:
    """How many speakers or recordings there are. It is 0 unless every row names one."""
    values = columns.get(find_column(columns, name) or name, ())
    if not all(isinstance(value, str | int | float) for value in values):
        return 0
    distinct = set(map(group_value, set(values)))
    return len(distinct) if distinct.isdisjoint(("", None)) else 0


def in_blocks(metrics: Sequence[RateCounts], columns: Columns, block: str | None) -> list[RateCounts]:
    """The metrics with a line of counts for each block."""
    if block is None:
        return list(metrics)
    rows = rows_by_block(columns[block], block)
    return [replace(metric, rows=group_sums(metric.rows, rows)) for metric in metrics]


def intervals_of(metrics: Sequence[RateCounts], columns: Columns, asked: Bootstrap) -> list[Interval]:
    """`metrics` have a line for each row, and `columns` are the rows' metadata."""
    bootstrap = with_block(asked, columns)
    return [interval_of(metric, bootstrap) for metric in in_blocks(metrics, columns, bootstrap.block)]


def block_columns(asked: Bootstrap, columns: Columns, rows: Sequence[int]) -> Columns:
    """Those from which the block may be taken, for some of the rows."""
    names = _USUAL_BLOCKS if asked.block == AUTO else [asked.block]
    spelled = (find_column(columns, name) for name in names if name)
    return {name: [columns[name][row] for row in rows] for name in spelled if name}


# --- from metrics.statistics.running: Intervals for rows that pass by in batches. Memory grows with the blocks or the distinct counts, not the rows.


@dataclass
class RunningCounts:
    """The counts of one level, words or characters."""

    _rows: int = 0
    _utterances: Counter[tuple[int, ...]] = field(default_factory=Counter)
    _blocks: dict[Any, Integers] = field(default_factory=dict)

    def add(self, tallies: Integers, blocks: Sequence[Any] | None) -> None:
        if blocks is None:
            self._utterances.update(map(tuple, tallies.tolist()))
        else:
            with renumbering(self._rows.__add__):
                groups = rows_by_block(blocks, "blocks")
            for block, sums in zip(groups, group_sums(tallies, groups), strict=True):
                self._blocks[block] = self._blocks.get(block, 0) + sums
        if self._utterances and self._blocks:
            raise InputError("give blocks with every batch or with none.", row=self._rows, column="blocks")
        self._rows += len(tallies)

    def interval(self, rate: Rate, bootstrap: Bootstrap) -> Interval:
        lines = self._utterances or Counter(tuple(sums.tolist()) for sums in self._blocks.values())
        named = replace(bootstrap, block="blocks" if self._blocks else None)
        interval = interval_of(rate.counts(np.array(list(lines))), named, np.array(list(lines.values())))
        if interval.caveat:
            warn(interval.caveat)
        return interval
