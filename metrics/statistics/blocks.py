"""Groups of rows that share a value, such as a speaker. Groups that are resampled whole are called blocks.

Every interval and test takes its blocks from here, so that they all agree.
"""

from array import array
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

Columns = Mapping[str, Sequence[Any]]

# In place of a column's name: leave the choice to `with_block`, or make no blocks even where speakers are known.
AUTO = "auto"
UTTERANCE = "utterance"
_USUAL_BLOCKS = ("speaker", "recording")


def intervals_of(metrics: Sequence[RateCounts], columns: Columns, asked: Bootstrap) -> list[Interval]:
    """An interval for each metric. The metrics have a line for each row, and `columns` are the rows' metadata."""
    bootstrap = with_block(asked, columns)
    return [interval_of(metric, bootstrap) for metric in in_blocks(metrics, columns, bootstrap.block)]


def with_block(bootstrap: Bootstrap, *systems: Columns) -> Bootstrap:
    """The bootstrap with its block settled, and spelled as the systems' metadata spell it.

    For AUTO, the block is the speaker or else the recording, if there are enough of them.
    """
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
    """How many speakers or recordings the column names. It is 0 unless every row names one."""
    values = columns.get(find_column(columns, name) or name, ())
    if not all(isinstance(value, str | int | float) for value in values):
        return 0
    distinct = set(map(group_value, set(values)))
    return len(distinct) if distinct.isdisjoint(("", None)) else 0


def block_columns(asked: Bootstrap, columns: Columns, rows: Sequence[int]) -> Columns:
    """The columns from which the block may be taken, cut down to some of the rows."""
    names = _USUAL_BLOCKS if asked.block == AUTO else [asked.block]
    spelled = (find_column(columns, name) for name in names if name)
    return {name: [columns[name][row] for row in rows] for name in spelled if name}


def in_blocks(metrics: Sequence[RateCounts], columns: Columns, block: str | None) -> list[RateCounts]:
    """The metrics with a line of counts for each block."""
    if block is None:
        return list(metrics)
    _, sums = _block_sums([metric.rows for metric in metrics], columns[block], block)
    return [replace(metric, rows=rows) for metric, rows in zip(metrics, sums, strict=True)]


@dataclass
class RunningCounts:
    """Gathers the word or character counts of rows that arrive in batches, for an interval at the end.

    Its memory grows with the number of blocks or of distinct counts, and not with the number of rows.
    """

    _rows: int = 0
    _utterances: Counter[tuple[int, ...]] = field(default_factory=Counter)
    _blocks: dict[Any, Integers] = field(default_factory=dict)

    def add(self, tallies: Integers, blocks: Sequence[Any] | None) -> None:
        if blocks is None:
            self._utterances.update(map(tuple, tallies.tolist()))
        else:
            with renumbering(self._rows.__add__):
                names, (table,) = _block_sums([tallies], blocks, "blocks")
            for block, sums in zip(names, table, strict=True):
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


def rows_by_value(column: Sequence[Any], name: str) -> dict[Any, list[int]]:
    """The rows of each value of a column, in order of first appearance. `name` is the column's, for error messages."""
    values, numbers = _numbered(column, name)
    members: list[list[int]] = [[] for _ in values]
    for row, number in enumerate(numbers):
        members[number].append(row)
    return dict(zip(values, members, strict=True))


def _block_sums(tables: Sequence[Integers], column: Sequence[Any], name: str) -> tuple[list[Any], list[Integers]]:
    """The column's blocks, and each table with a line of sums for each block. It makes no Python object for a row."""
    blocks, numbers = _numbered(column, name)
    if None in blocks:
        row = numbers.index(blocks.index(None))
        raise InputError("the value is missing, and every row needs a block.", row=row, column=name)
    order = np.argsort(numbers)
    sizes = np.bincount(numbers)
    starts = np.cumsum(sizes) - sizes
    return blocks, [np.add.reduceat(table[order], starts) for table in tables]


def _numbered(column: Sequence[Any], name: str) -> tuple[list[Any], "array[int]"]:
    """The column's distinct values as `group_value` gives them, and for each row the position of its value."""
    places: dict[Any, int] = {}
    numbers = array("q")
    for row, value in enumerate(column):
        try:
            numbers.append(places.setdefault(group_value(value), len(places)))
        except TypeError:
            raise InputError(f"cannot group by {type(value).__name__} {value!r:.40}.", row=row, column=name) from None
    return list(places), numbers
