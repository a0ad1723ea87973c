"""Ranks systems whose rows are matched, and judges each pair of them.

One system is shown to be worse than another by a paired test, or by a gap so large that it needs none. The verdicts of
`compare`, its gate and the marks of `table` all rest on these two.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrscore.errors import warn
from asrscore.metrics.alignment.units import metric_label
from asrscore.metrics.analysis.matched_systems import MatchedSet, join_stretches
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.blocks import AUTO, rows_by_value
from asrscore.metrics.statistics.estimators import StatisticCounts
from asrscore.metrics.statistics.intervals import Bootstrap, interval_of
from asrscore.metrics.statistics.paired import (
    Pairs,
    Systems,
    can_tell_apart,
    difference_bounds,
    holm,
    mean_counts,
    permutation_p_values,
    serial_p_values,
)
from asrscore.metrics.statistics.rates import RATES, Floats, RateCounts, level_of

STRETCHES = "stretches"

# How many of the rows that improved and worsened most a pair lists.
_LISTED_CHANGES = 10


@dataclass(frozen=True)
class Standing:
    """A system's place in the ranking. Equal values share a rank."""

    rank: int
    name: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A row on which two systems differ, with each one's errors. For a further measure, those are what it counts."""

    row: int
    id: str
    a: float
    b: float


@dataclass(frozen=True)
class Pair:
    """Two systems in the order given. `difference` is a's value minus b's, and `low` and `high` bound it."""

    a: str
    b: str
    difference: float
    low: float
    high: float
    # Corrected for the number of pairs.
    p_value: float
    uncorrected_p_value: float
    # The better system's name, or None if the difference could be chance.
    better: str | None
    verdict: str
    # Going from a to b, the largest changes first.
    improved: tuple[Change, ...] = field(repr=False)
    worsened: tuple[Change, ...] = field(repr=False)
    # With too few recordings or speakers to test over, the verdict says nothing of new speakers.
    this_audio_only: bool = False
    # Where the test does not pass, the system that is far worse on this audio all the same.
    plainly_worse: str | None = None


@dataclass(frozen=True)
class RecordingRates:
    """Each system's rate on one recording or block. `winner` is None if the best systems tie."""

    id: str
    # None where a measure has nothing to count.
    values: dict[str, float | None]
    winner: str | None


@dataclass(frozen=True)
class PairedTest:
    """Each system's counts on the units that the test runs over."""

    counts: Systems
    # What the test runs over, such as "utterances".
    units: str
    this_audio_only: bool

    def __len__(self) -> int:
        return len(next(iter(self.counts.values())).rows)

    def p_values(self, pairs: Pairs, bootstrap: Bootstrap) -> list[float]:
        """A p-value for each pair, not yet corrected for the number of pairs."""
        test = serial_p_values if self.units == STRETCHES else permutation_p_values
        return test(self.counts, pairs, bootstrap)


def rank(matched: MatchedSet) -> tuple[Standing, ...]:
    """The systems from best to worst, each with its interval."""
    shares = {name: counts.error_share for name, counts in matched.by_block.items()}
    standings = []
    for name in sorted(shares, key=shares.__getitem__):
        place = 1 + sum(other < shares[name] for other in shares.values())
        interval = interval_of(matched.by_block[name], matched.bootstrap)
        standings.append(Standing(place, name, interval.value, interval.low, interval.high))
    return tuple(standings)


def rates_by_recording(matched: MatchedSet) -> tuple[RecordingRates, ...]:
    """Each system's rate on each block, or on each row if there are no blocks."""
    scored, block = matched.block_source, matched.bootstrap.block
    if block:
        blocks = rows_by_value(scored.column(block), block)
        ids, members = list(map(str, blocks)), list(blocks.values())
    else:
        ids, members = [row_name(scored, row) for row in range(len(scored))], [[row] for row in range(len(scored))]
    choose = max if next(iter(matched.by_block.values())).higher_is_better else min
    if matched.metric in RATES:
        rates = {name: counts.of(counts.rows).tolist() for name, counts in matched.by_block.items()}
    else:
        rates = {name: counts.known_rates(members) for name, counts in matched.by_row.items()}
    recordings = []
    for line, id_ in enumerate(ids):
        values = {name: own[line] for name, own in rates.items()}
        known = {name: value for name, value in values.items() if value is not None}
        best = [name for name, value in known.items() if value == choose(known.values())]
        recordings.append(RecordingRates(id_, values, best[0] if len(best) == 1 else None))
    return tuple(recordings)


def judge_pairs(matched: MatchedSet, test: PairedTest) -> tuple[Pair, ...]:
    """The difference, test and verdict of each pair of systems."""
    bootstrap = matched.bootstrap
    names = list(combinations(matched.systems, 2))
    testable = can_tell_apart(len(test), len(names), bootstrap)
    if not testable:
        warn("With so little data, or so few resamples, no difference between these systems can be proven.")
    uncorrected = test.p_values(names, bootstrap)
    all_bounds = difference_bounds(matched.by_block, names, bootstrap)
    values = {name: counts.value for name, counts in matched.by_block.items()}
    shares = {name: counts.error_share for name, counts in matched.by_block.items()}
    figures = {name: _row_figures(matched.systems[name], counts) for name, counts in matched.by_row.items()}
    pairs = []
    for (a, b), raw_p_value, p_value, bounds in zip(names, uncorrected, holm(uncorrected), all_bounds, strict=True):
        leader, other = (a, b) if shares[a] < shares[b] else (b, a)
        passes = testable and p_value < 1 - bootstrap.level
        is_plain = not passes and is_plainly_worse([matched], other, leader)
        improved, worsened = _changes(figures[a], figures[b], matched)
        pair = Pair(
            a,
            b,
            difference=values[a] - values[b],
            low=bounds[0],
            high=bounds[1],
            p_value=p_value,
            uncorrected_p_value=raw_p_value,
            better=leader if passes else None,
            verdict="",
            improved=improved,
            worsened=worsened,
            this_audio_only=test.this_audio_only,
            plainly_worse=other if is_plain else None,
        )
        pairs.append(replace(pair, verdict=_verdict(pair, leader, matched, test)))
    return tuple(pairs)


def _row_figures(scored: ScoredRows, by_row: RateCounts) -> NDArray[Any]:
    """Each row's errors, or what else the rate counts. For a statistic it is the row's own value, or NaN."""
    if by_row.name in RATES:
        return scored.row_errors(level_of(by_row.name))
    if isinstance(by_row, StatisticCounts):
        return np.array(by_row.known_rates([[row] for row in range(len(scored))]), np.float64)
    return by_row.rows[:, 0] / by_row.unit if by_row.unit > 1 else by_row.rows[:, 0]


def _changes(of_a: NDArray[Any], of_b: NDArray[Any], matched: MatchedSet) -> list[tuple[Change, ...]]:
    """The rows that improved most from a to b, and those that worsened most."""
    rate = next(iter(matched.by_row.values()))
    counts_successes = rate.higher_is_better and rate.name not in RATES
    gain = of_b - of_a if counts_successes else of_a - of_b
    listed = []
    for change in (gain, -gain):
        changed = np.flatnonzero(change > 0)
        rows = changed[np.argsort(-change[changed], kind="stable")[:_LISTED_CHANGES]].tolist()
        listed.append(
            tuple(Change(row, row_name(matched.block_source, row), of_a[row].item(), of_b[row].item()) for row in rows)
        )
    return listed


def _verdict(pair: Pair, leader: str, matched: MatchedSet, test: PairedTest) -> str:
    """A pair's result in words. Where the test, the interval and the size of the gap disagree, it says what each shows.

    `leader` is the system with the better value.
    """
    other = pair.b if leader == pair.a else pair.a
    metric = metric_label(matched.metric, matched.block_source.units)
    excludes_zero = pair.low > 0 or pair.high < 0
    if pair.better is not None and test.this_audio_only:
        return f"{leader} is better than {other} in {metric} on this audio, which says nothing of new speakers"
    if pair.better is not None:
        doubt = "" if excludes_zero else ", though the interval reaches 0"
        return f"{leader} is better than {other} in {metric}{doubt}"
    shortage = _shortage(pair, matched, test)
    cause = f": {shortage}" if shortage else ""
    if pair.plainly_worse is not None:
        return (
            f"{other} is plainly worse than {leader} in {metric} on this audio, though the test cannot prove it{cause}"
        )
    scope = f" in {metric} on this audio" if test.units == STRETCHES else f" in {metric}"
    if not excludes_zero:
        return f"No clear difference between {pair.a} and {pair.b}{scope}{cause}"
    if shortage:
        reason = shortage
    elif pair.uncorrected_p_value < 1 - matched.bootstrap.level:
        reason = "only the test is corrected for the number of pairs"
    else:
        reason = f"the gap varies too much among the {test.units}"
    return f"{leader} looks better than {other}{scope}, but it is not proven: the interval excludes 0, yet {reason}"


def _shortage(pair: Pair, matched: MatchedSet, test: PairedTest) -> str | None:
    """Why no gap, however wide, could have passed the test. None if one could have."""
    bootstrap = matched.bootstrap
    pairs = math.comb(len(matched.systems), 2)
    blocks = f"{len(test):,} {test.units}"
    if len(test) == 1:
        return f"one {test.units.removesuffix('s')} is too little data for any gap to pass the test"
    if not can_tell_apart(len(test), pairs, bootstrap):
        # As many blocks as resamples never limit the p-value, so then only the resamples can.
        enough_resamples = can_tell_apart(bootstrap.resamples, pairs, bootstrap)
        scarce = blocks if enough_resamples else f"{bootstrap.resamples:,} resamples"
        return f"{scarce} are too little data for any gap to pass the test"
    differing = int((test.counts[pair.a].rows != test.counts[pair.b].rows).any(axis=1).sum())
    if differing and not can_tell_apart(differing, 1, bootstrap):
        return f"they differ in only {differing:,} of {blocks}, too few for any gap to pass the test"
    return None


# ---- The evidence: a paired test, or a gap that needs none ----

# The thresholds of `is_plainly_worse`. Equal systems seldom reach them: docs/statistics.md has the figures.
_LEAST_GAP = 0.01
_FEWEST_ERRORS = 3
_WIDE_GAP = 0.35
_ERRORS_FOR_A_DOUBLING = 20
_BREAK = 0.75
_BROKEN_ROWS = 5
_COST_OF_BREAKS = 0.15


def choose_test(sets: Sequence[MatchedSet], pairs: int) -> PairedTest:
    """The test of the mean over the sets.

    It runs over blocks, utterances or stretches: the first of these that are numerous enough for a gap to pass.
    """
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
    rows = f"{first.bootstrap.row_noun}s"
    if is_unasked and not with_turns and is_enough(by_row := test(lambda own: own.by_row, rows, True)):
        return by_row
    by_stretch = test(_joined_stretches, STRETCHES, True)
    return by_stretch if is_enough(by_stretch) else by_block


def _joined_stretches(matched: MatchedSet) -> Systems:
    return {name: join_stretches(counts, matched.stretches) for name, counts in matched.by_stretch.items()}


def is_plainly_worse(sets: Sequence[MatchedSet], worse: str, better: str) -> bool:
    """Whether the gap in the mean over the sets is too large to pass over, though too few blocks differ for a test."""
    if isinstance(sets[0].by_row[worse], StatisticCounts):  # The thresholds are for rates of errors.
        return False
    of_worse, of_better = ([own.by_row[name].error_share for own in sets] for name in (worse, better))
    gap = (sum(of_worse) - sum(of_better)) / len(sets)
    sizes = [float(own.by_row[worse].sizes.sum()) for own in sets]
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


def _costs_of_breaks(matched: MatchedSet, before: str, after: str) -> Floats:
    """How much each break adds to the set's rate.

    A break is a row or stretch that goes from nearly right in the system `before` to nearly all wrong in `after`.
    """
    old, new = matched.by_stretch[before], matched.by_stretch[after]
    sign = -1 if old.higher_is_better else 1
    broken = sign * (new.of(new.rows) - old.of(old.rows)) >= _BREAK
    return sign * (old.of(old.rows.sum(axis=0) - old.rows[broken] + new.rows[broken]) - old.value)
