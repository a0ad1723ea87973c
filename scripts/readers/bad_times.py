"""Mends times that cannot be right and warns of them, since the words are worth scoring all the same."""

import math

from asrscore.scripts.readers.source import Note, Source

Times = tuple[float | None, float | None]

_SHOWN = 5


def known(time: float | None) -> float | None:
    return time if time is not None and math.isfinite(time) else None


def mended_times(source: Source, start: float | None, end: float | None, place: str) -> Times:
    """What is no number becomes unknown, and a reversed pair keeps its start and loses its length."""
    first, last = known(start), known(end)
    if first is not None and last is not None:
        last = max(first, last)
    if (first, last) != (start, end):
        source.bad_times.append(Note(source.name, place))
    return first, last


def warn_of_bad_times(source: Source) -> None:
    """Once for a file or a folder, when all of it is read."""
    found = list(dict.fromkeys(source.bad_times))
    if places := [place if file == source.name else f"{file}, {place}" for file, place in found]:
        source.warn(
            f"some times end before they start or are no numbers, in {len(places):,} of its parts: {_first(places)}. "
            "Their words are scored. A reversed pair keeps only its start, and what is no number is unknown."
        )


def _first(places: list[str]) -> str:
    return "; ".join(places[:_SHOWN]) + ("; ..." if places[_SHOWN:] else "")
