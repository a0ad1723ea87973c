"""Praat's TextGrid, in its long and its short text form. Each tier of speech is a speaker."""

import re
from collections.abc import Iterator

from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.tiers import Interval, Tier, row_of_tiers

_VALUE = re.compile(r'"(?P<text>[^"]*(?:""[^"]*)*)"|\[[^\]\n]*\]|!.*|(?P<number>-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)')
'''Praat reads only the strings and the numbers. Labels, indices in brackets and comments are for people.

>>> [match[0] for match in _VALUE.finditer('item [1]: xmin = 0.5 text = "a ""b""" ! 7') if match.lastgroup]
['0.5', '"a ""b"""']
'''


def is_textgrid(source: Source) -> bool:
    return source.text.lstrip().startswith('File type = "ooText')


def read_textgrid(source: Source) -> list[Row]:
    try:
        tiers = list(_tiers(source))
    except (ValueError, OverflowError):
        raise source.error(
            "it is not a whole TextGrid in text form. Save it again from Praat as a text file."
        ) from None
    if not tiers:
        raise source.error("it has no tier of intervals, and only those can hold speech.")
    return [row_of_tiers(source, tiers)]


def _tiers(source: Source) -> Iterator[Tier]:
    """Parses the file. Raises ValueError where a value is not of the kind that the format has in that place."""
    values = (match for match in _VALUE.finditer(source.text) if match.lastgroup)

    def take(kind: str) -> str:
        match = next(values, None)
        if match is None or match.lastgroup != kind:
            raise ValueError(kind)
        return match[kind].replace('""', '"')

    def skip_times() -> None:
        take("number")
        take("number")

    if not take("text").startswith("ooText") or take("text") != "TextGrid":
        raise ValueError("header")
    skip_times()
    names = {""}
    for number in range(1, int(take("number")) + 1):
        has_intervals, name = take("text") == "IntervalTier", take("text").strip()
        if name in names:  # Praat allows this, but the user must be able to name each tier.
            name = f"{name} {number}".strip()
        names.add(name)
        skip_times()
        intervals = []
        for _ in range(int(take("number"))):
            start = plain_seconds(take("number"))
            end = plain_seconds(take("number")) if has_intervals else start
            if text := " ".join(take("text").split()):
                intervals.append(Interval(text, start, end))
        if has_intervals:
            yield Tier(name, intervals)
        elif intervals:
            source.note(f"The tier of points {name!r:.80} was left out.")
    if next(values, None):
        raise ValueError("more than its sizes say")
