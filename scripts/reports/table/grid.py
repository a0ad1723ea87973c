"""Turns the table's figures into texts, with their marks and the letters of their notes, for output.py to typeset."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, product
from string import ascii_lowercase
from typing import Literal, NamedTuple

from asrscore.metrics.measures.catalog import scale_of
from asrscore.metrics.statistics.rates import Scale
from asrscore.scripts.reports.layout import MISSING, interval_heading
from asrscore.scripts.reports.table.figures import Marks, Matrix, Note

_LEADERBOARD_REPOSITORY = re.compile(r"^hf-audio-[^_]+_(?=.)")
"""
>>> _LEADERBOARD_REPOSITORY.sub("", "hf-audio-open-asr-leaderboard_ami_test")
'ami_test'
"""

_INTERVAL = "the mean's likely range on more speech of these kinds, judged by how each set's speakers or rows vary"

# "close" is for a system that is not clearly worse than the best.
Mark = Literal["best", "close", ""]


class Entry(NamedTuple):
    text: str
    mark: Mark = ""
    # The letters of the notes on this figure, as in "a,c".
    letters: str = ""


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    # Each system's name, and its figures.
    lines: dict[str, list[Entry]]
    # If there are several signatures, each starts with the sets that have it.
    signatures: list[str]
    file_notes: list[str]
    # Each note's letter and text. A note that is about no entry has an empty letter.
    notes: list[tuple[str, str]]
    has_intervals: bool

    def marks(self, best: str, close: str) -> str:
        """Explains the marks that are in use. `best` and `close` say how this form shows them, as in "Bold:"."""
        used = {entry.mark for line in self.lines.values() for entry in line}
        meanings = {
            "best": f"{best} best in its column",
            "close": f"{close} not clearly worse than the best",
        }
        return "; ".join(text for mark, text in meanings.items() if mark in used)

    def key(self, best: str, close: str) -> list[tuple[str, str]]:
        """All that goes below the table, as a label and a statement each."""
        marks = self.marks(best, close)
        return [
            *([("marks", marks)] if marks else []),
            *([("interval", _INTERVAL)] if self.has_intervals else []),
            *(("signature", text) for text in self.signatures),
            *((f"note ({letter})" if letter else "note", text) for letter, text in self.notes),
            *(("note", text) for text in self.file_notes),
        ]


def grid_of(matrix: Matrix) -> Grid:
    lettered = dict(zip(_letters(), (note for note in matrix.notes if note.places), strict=False))
    columns = [_rates(matrix, name, column.rates, column.marks, lettered) for name, column in matrix.sets.items()]
    means = {system: row.mean for system, row in matrix.systems.items() if row.mean is not None}
    columns += [_rates(matrix, None, means, matrix.mean, lettered), _intervals(matrix)]
    header = ["system", *_headings(matrix), "mean", interval_heading(matrix.level)]
    if any(row.rtfx is not None for row in matrix.systems.values()):
        columns.append(_speeds(matrix))
        header.append("RTFx")
    several = len(matrix.signatures) > 1
    symbol = _scale(matrix).symbol.strip()
    return Grid(
        (matrix.label or "Error rate") + (f" ({symbol})" if symbol else ""),
        header,
        {system: line for system, *line in zip(matrix.systems, *columns, strict=True)},
        [f"{where}: {signature}" if several else signature for signature, where in matrix.signatures.items()],
        list(matrix.file_notes),
        [
            *((letter, note.text) for letter, note in lettered.items()),
            *(("", note.text) for note in matrix.notes if not note.places),
        ],
        any(row.bounds for row in matrix.systems.values()),
    )


def _scale(matrix: Matrix) -> Scale:
    """Sets can differ in their metrics only among the rates of errors."""
    return scale_of(matrix.metric or "wer")


def _letters() -> Iterator[str]:
    """From a to z, then aa, ab and so on."""
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


def _rates(
    matrix: Matrix, test_set: str | None, rates: Mapping[str, float], marks: Marks, notes: Mapping[str, Note]
) -> list[Entry]:
    entries = []
    for system in matrix.systems:
        mark: Mark = "best" if system in marks.best else "close" if system in marks.not_clearly_worse else ""
        letters = ",".join(letter for letter, note in notes.items() if (system, test_set) in note.places)
        entries.append(Entry(_scale(matrix).digits(rates[system]) if system in rates else MISSING, mark, letters))
    return entries


def _intervals(matrix: Matrix) -> list[Entry]:
    bounds = (row.bounds for row in matrix.systems.values())
    return [Entry(" to ".join(map(_scale(matrix).digits, own)) if own else MISSING) for own in bounds]


def _speeds(matrix: Matrix) -> list[Entry]:
    """The column of RTFx. A system that is unranked on any set cannot be marked as the fastest."""
    unranked = {system for column in matrix.sets.values() for system in column.unranked}
    ranked = {s: row.rtfx for s, row in matrix.systems.items() if row.rtfx is not None and s not in unranked}
    fastest = [system for system, rtfx in ranked.items() if len(ranked) > 1 and rtfx == max(ranked.values())]
    return [
        Entry(MISSING if row.rtfx is None else f"{row.rtfx:.2f}", "best" if system in fastest else "")
        for system, row in matrix.systems.items()
    ]


def _headings(matrix: Matrix) -> list[str]:
    """The sets' names, without the repository that the Open ASR Leaderboard puts in front if they stay distinct."""
    short = [_LEADERBOARD_REPOSITORY.sub("", name) for name in matrix.sets]
    names = short if len(set(short)) == len(short) else list(matrix.sets)
    if matrix.label:  # The title names it.
        return names
    return [f"{name} ({column.label})" for name, column in zip(names, matrix.sets.values(), strict=True)]
