"""Tells a table's totals from its utterances, by its ids, its figures and its formulas. "Total" may be speech."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from asrscore.metrics.corpus.seconds import seconds_in

Verdict = Literal["no utterance", "unclear"]

# How many rows show what an utterance is like, and how many at the foot may each be a total.
_SAMPLE = 1000
_FOOT = 3
_RATE_COLUMN = re.compile(r"(?<![a-z])[wc]er(?![a-z])", re.IGNORECASE)
"""
>>> [bool(_RATE_COLUMN.search(name)) for name in ('WER (%)', 'norm_cer', 'power')]
[True, True, False]
"""
_STATED_RATE = re.compile(r"(?<![A-Za-z])[WC]ER\W{1,9}\d[\d\W]{0,99}$")
"""
>>> [bool(_STATED_RATE.search(text)) for text in ('Mean WER: 4.5%', 'the WER was 5', 'Wer 5')]
[True, False, False]
"""


@dataclass(frozen=True)
class ColumnTotal:
    """A workbook's cell whose formula sums up the column above it."""

    shown: str

    def __str__(self) -> str:
        return self.shown


@dataclass
class _Tally:
    """A column's figures so far."""

    total: float = 0
    since_subtotal: float = 0
    count: int = 0
    largest: float = 0

    def add(self, cell: Any) -> None:
        if math.isfinite(figure := _figure(cell)):
            self.total += figure
            self.since_subtotal += figure
            self.count += 1
            self.largest = max(self.largest, figure)

    def has_sum(self, cell: Any) -> bool:
        return not _shows(cell, self.largest) and (_shows(cell, self.total) or _shows(cell, self.since_subtotal))

    def has_mean(self, cell: Any) -> bool:
        return not _shows(cell, self.largest) and self.count > 1 and _shows(cell, self.total / self.count)


class Totals:
    """Finds the rows that hold no utterance. Where chance could be why a row with words adds up, it is unclear."""

    def __init__(self, names: list[str], rows: list[Sequence[Any]], transcripts: set[int], ids: int | None) -> None:
        self._names, self._rows, self._transcripts = names, rows, transcripts
        self._foot = max(1, len(rows) - _FOOT)
        whole = [row for row in rows[: min(_SAMPLE, self._foot)] if not self._has_gap(row)] or rows[:1]
        self._usual_cells = {cell for row in whole for cell in row}
        whole += [row for row in rows[self._foot :] if _text(row, ids) and _labels(self._spoken(row))]
        self._id_shapes = {_shape(_text(row, ids)) for row in whole}
        self._ids = ids if frozenset() not in self._id_shapes else None

    def __iter__(self) -> Iterator[tuple[int, Verdict]]:
        """The position of each row that is not plainly an utterance."""
        doubted = {at for at in range(1, len(self._rows)) if self._is_like_a_total(at)}
        tallies = {column: _Tally() for at in doubted for column in self._figures(self._rows[at])}
        for at, row in enumerate(self._rows[: max(doubted, default=0) + 1]):
            verdict = self._verdict(at, tallies) if at in doubted else None
            if verdict:
                yield at, verdict
            for column, tally in tallies.items():
                if verdict:
                    tally.since_subtotal = 0
                elif column < len(row):
                    tally.add(row[column])

    def _is_like_a_total(self, at: int) -> bool:
        """Whether the row has no id like the others', and no more words than a label of its own."""
        row = self._rows[at]
        has_formula = ColumnTotal in map(type, row)
        if not (has_formula or at >= self._foot or self._has_gap(row)):
            return False
        if self._ids is not None and _shape(_text(row, self._ids)) in self._id_shapes:
            return has_formula and not self._spoken(row)
        labels = _labels(row)
        return not self._usual_cells.intersection(labels) and (len(labels) <= 1 or not self._spoken(row))

    def _verdict(self, at: int, tallies: dict[int, _Tally]) -> Verdict | None:
        row = self._rows[at]
        spoken, figures, identifier = self._spoken(row), self._figures(row), _text(row, self._ids)
        lacks_id = self._ids is not None and (not identifier or (" " in identifier and not figures))
        sums = [column for column in figures if tallies[column].has_sum(row[column])]
        fits = [column for column in figures if column in sums or tallies[column].has_mean(row[column])]
        # A round sum such as 1 + 2 often comes about by chance, and a mean more often.
        has_exact_sum = any(_significant_digits(row[column]) > 1 for column in sums)
        if ColumnTotal in map(type, row) or (lacks_id and (has_exact_sum or not spoken)):
            return "no utterance"
        all_fit = bool(figures) and fits == figures
        if self._has_gap(row):
            is_under_all = at >= self._foot and all(map(self._has_gap, self._rows[at:]))
            adds_up = has_exact_sum or self._has_rate_of_others(row) or (is_under_all and all_fit)
        else:
            is_exact = at == len(self._rows) - 1 and any(_significant_digits(row[column]) > 2 for column in fits)
            adds_up = all_fit and (has_exact_sum or is_exact)
        if not spoken:
            return "no utterance" if adds_up and _labels(row) else None
        is_odd = (lacks_id and self._has_gap(row)) or (bool(identifier) and not _labels(spoken))
        states_rate = _STATED_RATE.search(" ".join(map(str, row)))
        return "unclear" if adds_up or (at >= self._foot and (is_odd or states_rate)) else None

    def _has_rate_of_others(self, row: Sequence[Any]) -> bool:
        """With one side empty, a row's own error rate is 0, 100% or a count of insertions."""
        rates = [_figure(row[column]) for column in self._figures(row) if _RATE_COLUMN.search(self._names[column])]
        return any(rate % 1 or len("".join(self._spoken(row))) + 1 < rate < 100 for rate in rates)

    def _has_gap(self, row: Sequence[Any]) -> bool:
        return not all(_text(row, column) for column in self._transcripts)

    def _spoken(self, row: Sequence[Any]) -> list[str]:
        return [text for column in self._transcripts if (text := _text(row, column))]

    def _figures(self, row: Sequence[Any]) -> list[int]:
        others = (column for column in range(min(len(row), len(self._names))) if column not in self._transcripts)
        return [column for column in others if math.isfinite(_figure(row[column]))]


def _text(row: Sequence[Any], column: int | None) -> str:
    return str(row[column]).strip() if column is not None and column < len(row) else ""


def _labels(cells: Sequence[Any]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str) and "L" in _shape(cell) and math.isnan(_figure(cell))]


def _shape(text: str) -> frozenset[str]:
    """Which of letters, numbers, punctuation and so on the text has."""
    return frozenset(unicodedata.category(character)[0] for character in set(text))


def _figure(cell: Any) -> float:
    return seconds_in(str(cell).strip().removesuffix("%"))


def _significant_digits(cell: Any) -> int:
    return len(re.sub(r"\D", "", str(cell)).strip("0"))


def _shows(cell: Any, value: float) -> bool:
    """Whether the cell has this value, as far as its decimals go. The figures above it may be rounded too.

    >>> _shows("0,33", 1 / 3), _shows("0.34", 1 / 3), _shows("0", 1 / 3)
    (True, False, False)
    """
    decimals = re.search(r"[.,](\d+)", str(cell))
    return math.isclose(_figure(cell), value, rel_tol=1e-4, abs_tol=0.51 * 0.1 ** len(decimals[1]) if decimals else 0)
