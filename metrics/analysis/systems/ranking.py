"""Ranks systems whose rows are matched, and tests each pair of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from asrscore.metrics.analysis.systems.stretches import in_long_stretches
from asrscore.metrics.analysis.systems.verdicts import Evidence, verdict_of
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.metrics.statistics.intervals import Bootstrap, interval_of
from asrscore.metrics.statistics.paired import can_tell_apart, difference_bounds, holm, permutation_p_value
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
        interval = interval_of(system.by_block, bootstrap, quiet=True)
        standings.append(Standing(place, name, interval.value, interval.low, interval.high))
    return tuple(standings)


def stretches_to_test(systems: Mapping[str, System], bootstrap: Bootstrap) -> dict[str, RateCounts]:
    """Empty unless no gap could pass the test over blocks, and one could over stretches."""
    each = list(systems.values())
    if can_tell_apart(len(each[0].by_block.rows), len(systems), bootstrap):
        return {}
    stretches = in_long_stretches([system.scored for system in each], [system.by_row for system in each])
    enough = can_tell_apart(len(stretches[0].rows), len(systems), bootstrap)
    return dict(zip(systems, stretches, strict=True)) if enough else {}


def judge_pairs(
    systems: Mapping[str, System], stretches: Mapping[str, RateCounts], bootstrap: Bootstrap, named_by: ScoredRows
) -> tuple[Pair, ...]:
    """The test is over `stretches`, if there are any. The rows that changed most go by their ids in `named_by`."""
    tested = stretches or {name: system.by_block for name, system in systems.items()}
    count = len(next(iter(tested.values())).rows)
    testable = can_tell_apart(count, len(systems), bootstrap)
    if not testable:
        warn("With so few blocks or resamples for the number of systems, no difference can pass the test.")
    names = list(combinations(systems, 2))
    uncorrected = [permutation_p_value(tested[a], tested[b], bootstrap) for a, b in names]
    pairs = []
    for (a, b), raw_p_value, p_value in zip(names, uncorrected, holm(uncorrected), strict=True):
        leader = a if systems[a].badness < systems[b].badness else b
        passes = testable and p_value < 1 - bootstrap.level
        of_a, of_b = systems[a].by_block, systems[b].by_block
        low, high = difference_bounds(of_a, of_b, bootstrap)
        bounds = (low, high) if len(of_a.rows) > 1 else None
        differing = int((tested[a].rows != tested[b].rows).any(axis=1).sum())
        evidence = Evidence(bounds, passes, raw_p_value, count, differing, len(systems), bool(stretches))
        improved, worsened = _changes(systems[a], systems[b], named_by)
        pair = Pair(
            a,
            b,
            difference=of_a.value - of_b.value,
            low=low,
            high=high,
            p_value=p_value,
            uncorrected_p_value=raw_p_value,
            better=leader if passes else None,
            verdict=verdict_of((a, b), leader, evidence, bootstrap),
            improved=improved,
            worsened=worsened,
            this_audio_only=bool(stretches),
        )
        pairs.append(pair)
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
