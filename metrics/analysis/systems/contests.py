"""Each system's rate on each of a few recordings, and who won it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from asrscore.metrics.statistics.rates import RateCounts


@dataclass(frozen=True)
class Contest:
    """One recording or block. `winner` is None if the best systems tie."""

    id: str
    values: dict[str, float]
    winner: str | None


def contests(ids: Sequence[str], systems: Mapping[str, RateCounts]) -> tuple[Contest, ...]:
    """Each system's counts have a line for each id."""
    choose = max if next(iter(systems.values())).higher_is_better else min
    rates = {name: counts.of(counts.rows).tolist() for name, counts in systems.items()}
    found = []
    for line, id_ in enumerate(ids):
        values = {name: own[line] for name, own in rates.items()}
        best = [name for name, value in values.items() if value == choose(values.values())]
        found.append(Contest(id_, values, best[0] if len(best) == 1 else None))
    return tuple(found)
