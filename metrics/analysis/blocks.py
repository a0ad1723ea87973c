"""Which rows are resampled together. Every interval and test takes its blocks from here, so that all agree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.statistics.blocks import group_sums, group_value, rows_by_block
from asrscore.metrics.statistics.intervals import FEWEST_BLOCKS, Bootstrap, Interval, interval_of
from asrscore.metrics.statistics.rates import RateCounts
from asrscore.metrics.transcripts.column_names import find_column, named_column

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
        count = max(count_of(own, name) for own in systems)
        if count >= FEWEST_BLOCKS:
            return replace(bootstrap, block=find_column(columns, name), only_for=only_for)
        if count and not only_for and count < len(next(iter(columns.values()))):
            only_for = f"these {count} {name}s" if count > 1 else f"this one {name}"
    return replace(bootstrap, block=None, only_for=only_for)


def count_of(columns: Columns, name: str) -> int:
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
