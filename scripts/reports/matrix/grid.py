"""The table's entries as plain text with their marks, which each form then sets in its own way."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from asrscore.scripts.reports.layout import interval_heading, metric_label
from asrscore.scripts.reports.matrix.figures import Matrix
from asrscore.scripts.reports.matrix.marks import Marks

MISSING = "-"
_LEADERBOARD_REPOSITORY = re.compile(r"^hf-audio-[^_]+_(?=.)")
"""
>>> _LEADERBOARD_REPOSITORY.sub("", "hf-audio-open-asr-leaderboard_ami_test")
'ami_test'
"""

Mark = Literal["best", "close", ""]


class Entry(NamedTuple):
    text: str
    mark: Mark = ""


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    # Each system's name, and its figures.
    lines: dict[str, list[Entry]]
    # A label and a statement each.
    facts: list[tuple[str, str]]

    def key(self, best: str, close: str) -> list[tuple[str, str]]:
        """The facts, after the meaning of the marks that are in use."""
        used = {entry.mark for line in self.lines.values() for entry in line}
        meanings = {"best": f"{best} best in its column", "close": f"{close} not clearly worse, by a paired test"}
        shown = "; ".join(text for mark, text in meanings.items() if mark in used)
        return [("marks", shown), *self.facts] if shown else self.facts


def grid_of(matrix: Matrix) -> Grid:
    speeds = [row.rtfx for row in matrix.systems.values() if row.rtfx is not None]
    lines = {}
    for system, row in matrix.systems.items():
        line = [
            _rate(row.sets[name].rates[matrix.metric] if name in row.sets else None, system, marks)
            for name, marks in matrix.sets.items()
        ]
        line.append(_rate(row.mean, system, matrix.mean))
        line.append(Entry(" to ".join(f"{100 * bound:.2f}" for bound in row.bounds) if row.bounds else MISSING))
        if speeds:
            fastest = len(speeds) > 1 and row.rtfx == max(speeds)
            line.append(Entry(MISSING if row.rtfx is None else f"{row.rtfx:.2f}", "best" if fastest else ""))
        lines[system] = line
    header = ["system", *_headings(list(matrix.sets)), "mean", interval_heading(matrix.level)]
    facts = [*(("signature", text) for text in matrix.signatures), *(("note", text) for text in matrix.notes)]
    return Grid(f"{metric_label(matrix.metric)} (%)", [*header, "RTFx"] if speeds else header, lines, facts)


def _rate(value: float | None, system: str, marks: Marks) -> Entry:
    if value is None:
        return Entry(MISSING)
    close: Mark = "close" if system in marks.not_clearly_worse else ""
    return Entry(f"{100 * value:.2f}", "best" if system in marks.best else close)


def _headings(sets: list[str]) -> list[str]:
    """The leaderboard begins each set's name with its repository, which would fill the page."""
    short = [_LEADERBOARD_REPOSITORY.sub("", name) for name in sets]
    return short if len(set(short)) == len(short) else sets
