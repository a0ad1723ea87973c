"""Intervals for rows that pass by in batches. Memory grows with the blocks or the distinct counts, not the rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asrscore.metrics.statistics.blocks import group_sums, rows_by_block
from asrscore.metrics.statistics.intervals import Bootstrap, Interval, interval_of
from asrscore.metrics.statistics.rates import Integers, Rate
from asrscore.normalizers.errors import InputError, renumbering, warn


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
