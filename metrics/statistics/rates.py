"""The four counts of an alignment, and the formula of every rate.

Each formula works on numbers and on arrays alike, so that a score and its resamples share it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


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
        return WER.of(**vars(self))

    @property
    def match_error_rate(self) -> float:
        """MER: the share of the edits that are errors."""
        return MER.of(**vars(self))

    @property
    def information_preserved(self) -> float:
        """WIP (Morris, Maier and Green, 2004). Two empty sides lose nothing."""
        return WIP.of(**vars(self))

    @property
    def information_lost(self) -> float:
        """WIL, which is 1 - WIP."""
        return WIL.of(**vars(self))

    def to_dict(self) -> dict[str, int]:
        return dict(vars(self))


def ratio(numerator: Any, denominator: Any, unit: int = 1) -> Any:
    """The quotient. A denominator of 0 counts as one unit, as it does for an empty reference in jiwer 4."""
    return numerator / (denominator + unit * (denominator == 0))


@dataclass(frozen=True)
class Rate:
    """A rate that derives from hits, substitutions, deletions and insertions."""

    name: str
    # "words" or "characters".
    level: str
    # Turns the four counts into the formula's arguments. Fewer terms make more rows equal, which speeds resampling.
    terms: Callable[[Any, Any, Any, Any], tuple[Any, ...]]
    formula: Callable[..., Any] = ratio
    higher_is_better: bool = False

    def of(self, hits: int, substitutions: int, deletions: int, insertions: int) -> float:
        """
        >>> WER.of(hits=3, substitutions=1, deletions=0, insertions=1)
        0.5
        """
        return float(self.formula(*self.terms(hits, substitutions, deletions, insertions)))

    def counts(self, tallies: Integers) -> RateCounts:
        """The rate's terms for each row. `tallies` has a line of four counts for each row."""
        return RateCounts(self.name, np.column_stack(self.terms(*tallies.T)), self.formula, self.higher_is_better)


@dataclass(frozen=True)
class Scale:
    """How a figure is written.

    >>> SHARE.text(0.125), SHARE.gap(0.125), SECONDS.span(0.25, 1.5), NUMBER.text(None)
    ('12.50%', '+12.50', '0.250 s to 1.500 s', '-')
    """

    factor: int
    decimals: int
    symbol: str
    # What a difference of two such figures is counted in.
    steps: str

    def digits(self, value: float) -> str:
        return f"{self.factor * value:.{self.decimals}f}"

    def text(self, value: float | None) -> str:
        return "-" if value is None else self.digits(value) + self.symbol

    def span(self, low: float, high: float) -> str:
        return f"{self.text(low)} to {self.text(high)}"

    def gap(self, difference: float) -> str:
        return f"{self.factor * difference:+.{self.decimals}f}"


SHARE = Scale(100, 2, "%", "points")
SECONDS = Scale(1, 3, " s", "seconds")
NUMBER = Scale(1, 3, "", "units")


@dataclass(frozen=True, eq=False)
class RateCounts:
    """What an interval or a test needs of a rate: a line of counts for each row or block, and a formula."""

    name: str
    rows: Integers
    # The formula takes one argument for each column of `rows`.
    formula: Callable[..., Any] = ratio
    higher_is_better: bool = False
    # The same counts for stretches of all the references, where a measure can give them.
    by_stretch: Integers | None = None
    # How many counts make one word or item.
    unit: int = 1

    @property
    def value(self) -> float:
        return float(self.of(self.rows.sum(axis=0)))

    @property
    def known_value(self) -> float | None:
        """The value, or None where there is nothing to count, as for a keyword that nobody spoke."""
        return self.value if self.rows.any() else None

    @property
    def error_share(self) -> float:
        """The value as a rate of errors, which is lower for a better system whatever the rate."""
        return 1 - self.value if self.higher_is_better else self.value

    @property
    def sizes(self) -> Floats:
        """How many words or items each line has. Every rate keeps that in its second column."""
        return self.rows[:, 1] / self.unit

    def select(self, rows: Sequence[int]) -> RateCounts:
        return replace(self, rows=self.rows[list(rows)], by_stretch=None)

    def left_out(self) -> Floats:
        """The rate without each line in turn."""
        return self.of(self.rows.sum(axis=0) - self.rows)

    def known_rates(self, groups: Sequence[Sequence[int]]) -> list[float | None]:
        """The rate of each group of lines, or None for a group with nothing to count."""
        sums = group_sums(self.rows, groups)
        rates = zip(self.of(sums).tolist(), np.count_nonzero(sums, axis=1).tolist(), strict=True)
        return [rate if has_counts else None for rate, has_counts in rates]

    def of(self, sums: NDArray[Any]) -> Floats:
        """The rate of each line of sums."""
        return np.asarray(self.formula(*sums.astype(np.float64).T))


def group_sums(rows: Integers, groups: Sequence[Sequence[int]]) -> Integers:
    """A line of summed counts for each group."""
    order = [row for members in groups for row in members]
    starts = np.cumsum([0, *map(len, groups)])[:-1]
    return np.add.reduceat(rows[order], starts)


def _errors_and_reference_length(hits: Any, substitutions: Any, deletions: Any, insertions: Any) -> tuple[Any, Any]:
    return substitutions + deletions + insertions, hits + substitutions + deletions


def _errors_and_edits(hits: Any, substitutions: Any, deletions: Any, insertions: Any) -> tuple[Any, Any]:
    errors = substitutions + deletions + insertions
    return errors, hits + errors


def _hits_and_lengths(hits: Any, substitutions: Any, deletions: Any, insertions: Any) -> tuple[Any, Any, Any]:
    return hits, hits + substitutions + deletions, hits + substitutions + insertions


def _wrong_rows_and_rows(hits: Any, substitutions: Any, deletions: Any, insertions: Any) -> tuple[Any, Any]:
    return substitutions + deletions + insertions > 0, np.ones_like(hits)


def _preserved(hits: Any, reference_length: Any, prediction_length: Any) -> Any:
    """Morris, Maier and Green (2004). Two empty sides preserve everything."""
    both_empty = reference_length + prediction_length == 0
    return ratio(hits**2, reference_length * prediction_length) + both_empty


def _lost(hits: Any, reference_length: Any, prediction_length: Any) -> Any:
    return 1 - _preserved(hits, reference_length, prediction_length)


WER = Rate("wer", "words", _errors_and_reference_length)
CER = Rate("cer", "characters", _errors_and_reference_length)
MER = Rate("mer", "words", _errors_and_edits)
WIL = Rate("wil", "words", _hits_and_lengths, _lost)
WIP = Rate("wip", "words", _hits_and_lengths, _preserved, higher_is_better=True)
SER = Rate("ser", "words", _wrong_rows_and_rows)

# The rates that the summed counts give.
POOLED_RATES = {rate.name: rate for rate in (WER, CER, MER, WIL, WIP)}
# SER needs each row's own counts.
RATES = {**POOLED_RATES, "ser": SER}
# These rates do not depend on how the errors divide into substitutions, deletions and insertions.
NEED_ONLY_ERRORS = ("wer", "cer")


def level_of(metric: str) -> str:
    """Whether a metric counts "words" or "characters". All the further measures count words."""
    return RATES[metric].level if metric in RATES else "words"
