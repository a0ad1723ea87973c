"""Ranks systems whose rows are matched, and tests each pair of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from asrscore.metrics.analysis.rows import row_name
from asrscore.metrics.analysis.verdicts import Evidence, verdict_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import Bootstrap, interval_of
from asrscore.metrics.statistics.paired import can_tell_apart, difference_bounds, holm, permutation_p_value
from asrscore.metrics.statistics.rates import RATES, Integers, RateCounts, level_of
from asrscore.normalizers.errors import warn

# How many of the rows that improved and worsened most a pair lists.
CHANGES = 10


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


@dataclass(frozen=True)
class System:
    """A system's rows, with its metric's counts for each row and for each block."""

    scored: ScoredRows
    by_row: RateCounts
    by_block: RateCounts

    @property
    def badness(self) -> float:
        """Lower for a better system."""
        return -self.by_block.value if self.by_block.higher_is_better else self.by_block.value


def rank(systems: Mapping[str, System], bootstrap: Bootstrap) -> tuple[Standing, ...]:
    standings = []
    for name, system in sorted(systems.items(), key=lambda item: item[1].badness):
        place = 1 + sum(other.badness < system.badness for other in systems.values())
        interval = interval_of(system.by_block, bootstrap)
        standings.append(Standing(place, name, interval.value, interval.low, interval.high))
    return tuple(standings)


def judge_pairs(systems: Mapping[str, System], bootstrap: Bootstrap, named_by: ScoredRows) -> tuple[Pair, ...]:
    """The rows that changed most go by their ids in `named_by`."""
    blocks = {name: system.by_block for name, system in systems.items()}
    count = len(next(iter(blocks.values())).rows)
    testable = can_tell_apart(count, len(systems), bootstrap)
    if not testable:
        warn("With so few blocks or resamples for the number of systems, no difference can pass the test.")
    names = list(combinations(systems, 2))
    uncorrected = [permutation_p_value(blocks[a], blocks[b], bootstrap) for a, b in names]
    pairs = []
    for (a, b), raw_p_value, p_value in zip(names, uncorrected, holm(uncorrected), strict=True):
        leader = a if systems[a].badness < systems[b].badness else b
        passes = testable and p_value < 1 - bootstrap.level
        better = leader if passes else None
        difference = blocks[a].value - blocks[b].value
        bounds = difference_bounds(blocks[a], blocks[b], bootstrap)
        differing = int((blocks[a].rows != blocks[b].rows).any(axis=1).sum())
        evidence = Evidence(bounds, passes, raw_p_value, count, differing, len(systems))
        verdict = verdict_of((a, b), leader, evidence, bootstrap)
        changes = _changes(systems[a], systems[b], named_by)
        pairs.append(Pair(a, b, difference, *bounds, p_value, raw_p_value, better, verdict, *changes))
    return tuple(pairs)


def _changes(a: System, b: System, named_by: ScoredRows) -> list[tuple[Change, ...]]:
    """The rows that improved most from a to b, and those that worsened most."""
    of_a, of_b = _row_figures(a), _row_figures(b)
    counts_successes = a.by_row.higher_is_better and a.by_row.name not in RATES
    gain = of_b - of_a if counts_successes else of_a - of_b
    listed = []
    for change in (gain, -gain):
        rows = [row for row in np.argsort(-change, kind="stable")[:CHANGES].tolist() if change[row] > 0]
        listed.append(tuple(Change(row, row_name(named_by, row), int(of_a[row]), int(of_b[row])) for row in rows))
    return listed


def _row_figures(system: System) -> Integers:
    if system.by_row.name in RATES:
        return system.scored.row_errors(level_of(system.by_row.name))
    return system.by_row.rows[:, 0]
