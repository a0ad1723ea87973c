"""Ranks systems whose rows are matched, and tests each pair of them."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from asrscore.metrics.analysis.systems.evidence import MatchedSet, PairedTest, is_plainly_worse
from asrscore.metrics.analysis.systems.verdicts import Outcome, verdict_of
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.intervals import interval_of
from asrscore.metrics.statistics.paired import can_tell_apart, difference_bounds, holm
from asrscore.metrics.statistics.rates import RATES, Integers, RateCounts, level_of
from asrscore.normalizers.errors import warn

# How many of the rows that improved and worsened most a pair lists.
CHANGES = 10


@dataclass(frozen=True)
class Standing:
    """A system's place in the ranking. Equal values share a rank. With a single block, both bounds are the value."""

    rank: int
    name: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A row on which two systems differ: each one's errors, or for a further measure what its rate counts."""

    row: int
    id: str
    a: int
    b: int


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


def rank(matched: MatchedSet) -> tuple[Standing, ...]:
    shares = {name: counts.error_share for name, counts in matched.by_block.items()}
    standings = []
    for name in sorted(shares, key=shares.__getitem__):
        place = 1 + sum(other < shares[name] for other in shares.values())
        interval = interval_of(matched.by_block[name], matched.bootstrap)
        standings.append(Standing(place, name, interval.value, interval.low, interval.high))
    return tuple(standings)


def judge_pairs(matched: MatchedSet, test: PairedTest) -> tuple[Pair, ...]:
    bootstrap = matched.bootstrap
    names = list(combinations(matched.systems, 2))
    testable = can_tell_apart(len(test), len(names), bootstrap)
    if not testable:
        warn("With so few blocks or resamples for the number of systems, no difference can pass the test.")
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
        has_interval = len(matched.by_block[a].rows) > 1
        outcome = Outcome(bounds if has_interval else None, passes, raw_p_value, is_plain, len(names))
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
            verdict=verdict_of((a, b), leader, outcome, test, bootstrap),
            improved=improved,
            worsened=worsened,
            this_audio_only=test.this_audio_only,
            plainly_worse=other if is_plain else None,
        )
        pairs.append(pair)
    return tuple(pairs)


def _changes(of_a: Integers, of_b: Integers, matched: MatchedSet) -> list[tuple[Change, ...]]:
    """The rows that improved most from a to b, and those that worsened most."""
    rate = next(iter(matched.by_row.values()))
    counts_successes = rate.higher_is_better and rate.name not in RATES
    gain = of_b - of_a if counts_successes else of_a - of_b
    listed = []
    for change in (gain, -gain):
        changed = np.flatnonzero(change > 0)
        rows = changed[np.argsort(-change[changed], kind="stable")[:CHANGES]].tolist()
        listed.append(tuple(Change(row, row_name(matched.holder, row), int(of_a[row]), int(of_b[row])) for row in rows))
    return listed


def _row_figures(scored: ScoredRows, by_row: RateCounts) -> Integers:
    return scored.row_errors(level_of(by_row.name)) if by_row.name in RATES else by_row.rows[:, 0]
