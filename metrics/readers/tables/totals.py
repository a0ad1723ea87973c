"""Tells a table's totals from its utterances, by its ids, its figures and its formulas. "Total" may be speech."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.corpus.seconds import seconds_in

Verdict = Literal["no utterance", "unclear"]

# How many rows show what an id is like, how many at the foot may be totals, and how many words a label may have.
_SAMPLE = 1000
_FOOT = 3
_LONGEST_LABEL = 4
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


class Totals:
    """Finds the rows that hold no utterance. Only a formula can show that of a row with words: others are unclear."""

    def __init__(self, names: list[str], rows: list[Sequence[Any]], transcripts: set[int], ids: int | None) -> None:
        self._names, self._rows, self._transcripts = names, rows, transcripts
        self._foot = max(1, len(rows) - _FOOT)
        sample = rows[: min(_SAMPLE, self._foot)] + [row for row in rows[self._foot :] if not self._is_brief(row)]
        self._shapes = {_shape(_text(row, ids)) for row in sample if self._spoken(row)} or {frozenset()}
        self._ids = None if frozenset() in self._shapes else ids

    def __iter__(self) -> Iterator[tuple[int, Verdict]]:
        """The position of each row that is not plainly an utterance."""
        for at, row in enumerate(self._rows[1:], 1):
            spoken = self._spoken(row)
            if ColumnTotal in map(type, row) and (not spoken or self._has_only_label(row)):
                yield at, "no utterance"
            elif at >= self._foot and self._is_brief(row) and self._is_like_a_total(at):
                yield at, "unclear" if spoken else "no utterance"
            elif not spoken and self._ids is not None and self._is_heading(row):
                yield at, "no utterance"

    def _is_like_a_total(self, at: int) -> bool:
        row = self._rows[at]
        if self._ids is not None:
            return all(map(self._has_odd_id, self._rows[at:]))
        if _STATED_RATE.search(" ".join(map(str, row))):
            return True
        has_label = any("L" in _shape(str(cell)) for cell in row)
        return has_label and len(self._spoken(row)) < 2 and (self._has_sum(at) or self._has_rate_of_others(row))

    def _has_only_label(self, row: Sequence[Any]) -> bool:
        return len(self._spoken(row)) < 2 if self._ids is None else self._has_odd_id(row)

    def _is_heading(self, row: Sequence[Any]) -> bool:
        """Among the utterances, a silent clip may have an unusual id. But it has no spaces, and its other cells."""
        others = (_text(row, at) for at, name in enumerate(self._names) if name and at not in self._transcripts)
        return self._has_odd_id(row) and (" " in _text(row, self._ids) or not all(others))

    def _has_odd_id(self, row: Sequence[Any]) -> bool:
        """Whether it alone has spaces, or has no digit and lacks a kind of character that all other ids have."""
        shape = _shape(_text(row, self._ids))
        if "Z" in shape and not any("Z" in usual for usual in self._shapes):
            return True
        return "N" not in shape and not shape >= frozenset.intersection(*self._shapes)

    def _has_sum(self, at: int) -> bool:
        """A small whole number is often a sum by chance, as 3 is after 1 and 2. So is a time that rises evenly."""
        for column, name in enumerate(self._names):
            if column in self._transcripts or pick_column([name], "start") or pick_column([name], "end"):
                continue
            figure = _figure(self._rows[at], column)
            if figure > 10 or figure % 1 > 0:
                above = [one for row in self._rows[:at] if (one := _figure(row, column)) > 0]
                if len(above) > 1 and math.isclose(figure, sum(above), rel_tol=1e-3):
                    return True
        return False

    def _has_rate_of_others(self, row: Sequence[Any]) -> bool:
        """With one side empty, a row's own error rate is 0, 100% or a count of insertions."""
        spoken = self._spoken(row)
        rates = [_figure(row, column) for column, name in enumerate(self._names) if _RATE_COLUMN.search(name)]
        has_gap = len(spoken) < len(self._transcripts)
        return has_gap and any(rate % 1 > 0 or len("".join(spoken)) + 1 < rate < 100 for rate in rates)

    def _is_brief(self, row: Sequence[Any]) -> bool:
        return all(len(text.split()) <= _LONGEST_LABEL for text in self._spoken(row))

    def _spoken(self, row: Sequence[Any]) -> list[str]:
        return [text for column in self._transcripts if (text := _text(row, column))]


def _text(row: Sequence[Any], column: int | None) -> str:
    return str(row[column]).strip() if column is not None and column < len(row) else ""


def _figure(row: Sequence[Any], column: int) -> float:
    return seconds_in(_text(row, column).removesuffix("%"))


def _shape(text: str) -> frozenset[str]:
    """Which of letters (L), numbers (N), spaces (Z), punctuation and so on the text has."""
    return frozenset(unicodedata.category(character)[0] for character in set(text))
