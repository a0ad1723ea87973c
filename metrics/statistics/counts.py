"""The four counts of an alignment."""

from __future__ import annotations

from dataclasses import dataclass

from asrscore.metrics.statistics.rates import MER, WER, WIL, WIP, Rate


@dataclass(frozen=True)
class Counts:
    """Hits, substitutions, deletions and insertions. Counts add, so batches merge exactly.

    >>> counts = Counts(hits=2, substitutions=1) + Counts(deletions=1)
    >>> counts.errors, counts.reference_length, counts.error_rate
    (2, 4, 0.5)
    """

    hits: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.hits + other.hits,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
        )

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def reference_length(self) -> int:
        return self.hits + self.substitutions + self.deletions

    @property
    def prediction_length(self) -> int:
        return self.hits + self.substitutions + self.insertions

    @property
    def error_rate(self) -> float:
        """WER or CER. With an empty reference it divides by 1, as jiwer 4 does."""
        return rate_of(self, WER)

    @property
    def match_error_rate(self) -> float:
        """MER: the share of the edits that are errors."""
        return rate_of(self, MER)

    @property
    def information_preserved(self) -> float:
        """WIP (Morris, Maier and Green, 2004). Two empty sides lose nothing."""
        return rate_of(self, WIP)

    @property
    def information_lost(self) -> float:
        """WIL, which is 1 - WIP."""
        return rate_of(self, WIL)

    def to_dict(self) -> dict[str, int]:
        return dict(vars(self))


def rate_of(counts: Counts, rate: Rate) -> float:
    return rate.of(counts.hits, counts.substitutions, counts.deletions, counts.insertions)
