"""What shows one system to be worse than another: a paired test, or a gap so large that it needs none.

The verdicts of `compare`, its gate and the marks of `table` all rest on this.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from asrscore.metrics.analysis.blocks import AUTO, count_of, in_blocks, with_block
from asrscore.metrics.analysis.systems.matching import system_with_blocks
from asrscore.metrics.analysis.systems.stretches import in_stretches, joined, room
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import FEW_BLOCKS, Bootstrap
from asrscore.metrics.statistics.means import mean_counts
from asrscore.metrics.statistics.paired import Pairs, Systems, can_tell_apart, permutation_p_values, serial_p_values
from asrscore.metrics.statistics.rates import Floats

STRETCHES = "stretches"

# The limits of a plain gap. Equal systems seldom reach them: docs/statistics.md has the figures.
_LEAST_GAP = 0.01
_FEWEST_ERRORS = 3
_WIDE_GAP = 0.35
_ERRORS_FOR_A_DOUBLING = 20
_BREAK = 0.75
_BROKEN_ROWS = 5
_COST_OF_BREAKS = 0.15


@dataclass(frozen=True)
class MatchedSet:
    """Several systems on one test set, with their rows in one order and their counts for one rate."""

    systems: Mapping[str, ScoredRows]
    by_row: Systems
    # As the user gave it.
    asked: Bootstrap

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return with_block(self.asked, *(scored.metadata for scored in self.systems.values()))

    @cached_property
    def holder(self) -> ScoredRows:
        """The system whose metadata have the blocks."""
        return system_with_blocks(self.systems, self.bootstrap.block)

    @cached_property
    def by_block(self) -> Systems:
        counts = in_blocks(list(self.by_row.values()), self.holder.metadata, self.bootstrap.block)
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def by_stretch(self) -> Systems:
        counts = in_stretches(list(self.systems.values()), list(self.by_row.values()))
        return dict(zip(self.by_row, counts, strict=True))

    @cached_property
    def recordings(self) -> int:
        """Rows are recordings, unless a column says of which one they are part."""
        return max(count_of(scored.metadata, "recording") for scored in self.systems.values()) or len(self.holder)

    @property
    def metric(self) -> str:
        return next(iter(self.by_row.values())).name

    @property
    def has_few_long_recordings(self) -> bool:
        return self.recordings < FEW_BLOCKS and self.recordings <= room(self.holder, self.metric)

    @property
    def has_turns_of_long_recordings(self) -> bool:
        """Such rows are not independent, since a system that is poor for one turn is often poor for the next."""
        return self.recordings < len(self.holder) and self.has_few_long_recordings


@dataclass(frozen=True)
class PairedTest:
    """Each system's counts on the units that the test runs over."""

    counts: Systems
    # Such as "utterances".
    units: str
    this_audio_only: bool

    def __len__(self) -> int:
        return len(next(iter(self.counts.values())).rows)

    def p_values(self, pairs: Pairs, bootstrap: Bootstrap) -> list[float]:
        """Not corrected for the number of pairs."""
        test = serial_p_values if self.units == STRETCHES else permutation_p_values
        return test(self.counts, pairs, bootstrap)


def choose_test(sets: Sequence[MatchedSet], pairs: int) -> PairedTest:
    """Of the mean over the sets. It runs over blocks, utterances or stretches: the first that let a gap pass."""
    first = sets[0]

    def test(counts: Callable[[MatchedSet], Systems], units: str, this_audio_only: bool) -> PairedTest:
        of_sets = list(map(counts, sets))
        means = {name: mean_counts([own[name] for own in of_sets]) for name in first.systems}
        return PairedTest(means, units, this_audio_only)

    def is_enough(candidate: PairedTest) -> bool:
        return can_tell_apart(len(candidate), pairs, first.asked)

    is_unasked = first.asked.block == AUTO
    with_turns = [own for own in sets if is_unasked and own.has_turns_of_long_recordings]
    by_block = test(lambda own: own.by_block, first.bootstrap.drawn, any(own.bootstrap.only_for for own in sets))
    if is_enough(by_block) and all(own.bootstrap.block for own in with_turns):
        return by_block
    if is_unasked and not with_turns and is_enough(by_row := test(lambda own: own.by_row, "utterances", True)):
        return by_row
    by_stretch = test(_joined_stretches, STRETCHES, True)
    return by_stretch if is_enough(by_stretch) else by_block


def is_plainly_worse(sets: Sequence[MatchedSet], worse: str, better: str) -> bool:
    """Whether the gap in the mean over the sets is too large to pass over, though too few blocks differ for a test."""
    of_worse, of_better = ([own.by_row[name].error_share for own in sets] for name in (worse, better))
    gap = (sum(of_worse) - sum(of_better)) / len(sets)
    sizes = [int(own.by_row[worse].sizes.sum()) for own in sets]
    more_errors = round(sum((w - b) * size for w, b, size in zip(of_worse, of_better, sizes, strict=True)))
    if gap < _LEAST_GAP or more_errors < _FEWEST_ERRORS:
        return False
    # On a few recordings, one hard passage can double the errors.
    has_passages = any(own.has_few_long_recordings for own in sets)
    has_doubled = sum(of_worse) >= 2 * sum(of_better) and more_errors >= _ERRORS_FOR_A_DOUBLING
    if gap >= _WIDE_GAP or (has_doubled and not has_passages):
        return True
    broken = np.concatenate([_costs_of_breaks(own, better, worse) for own in sets])
    mended = np.concatenate([_costs_of_breaks(own, worse, better) for own in sets])
    cost = float(broken.sum() - mended.sum()) / len(sets)
    return len(broken) >= _BROKEN_ROWS * (len(mended) + 1) or cost >= _COST_OF_BREAKS


def _joined_stretches(matched: MatchedSet) -> Systems:
    return {name: joined(counts, matched.holder) for name, counts in matched.by_stretch.items()}


def _costs_of_breaks(matched: MatchedSet, before: str, after: str) -> Floats:
    """What each row or stretch that goes from nearly right to nearly all wrong adds to the set's rate."""
    old, new = matched.by_stretch[before], matched.by_stretch[after]
    sign = -1 if old.higher_is_better else 1
    broken = sign * (new.of(new.rows) - old.of(old.rows)) >= _BREAK
    return sign * (old.of(old.rows.sum(axis=0) - old.rows[broken] + new.rows[broken]) - old.value)
