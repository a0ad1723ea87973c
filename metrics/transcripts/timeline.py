"""Who was speaking, and when, at a place in a transcript's text."""

from bisect import bisect_right
from typing import NamedTuple

from asrscore.metrics.transcripts.transcript import Segments


class Moment(NamedTuple):
    speaker: str | None = None
    segment_start: float | None = None
    word_start: float | None = None


class Timeline:
    """
    >>> from asrscore.metrics.transcripts.transcript import Segment
    >>> timeline = Timeline("Hello. Hi.", (Segment("Hello.", "ann", 0, 1), Segment("Hi.", "bob", 2, 3)))
    >>> timeline.at(7)
    Moment(speaker='bob', segment_start=2, word_start=None)
    """

    def __init__(self, text: str, segments: Segments) -> None:
        self._offsets = [0]
        self._moments = [Moment()]
        end = 0
        for segment in segments:
            start = text.index(segment.text, end)
            end = start + len(segment.text)
            self._add(start, Moment(segment.speaker, segment.start))
            searched = start
            for word in segment.words:
                # A service may time "twenty" and "one", and write "21".
                if (offset := text.find(word.text, searched, end)) >= 0:
                    self._add(offset, Moment(segment.speaker, segment.start, word.start))
                    searched = offset + len(word.text)

    def at(self, offset: int) -> Moment:
        return self._moments[bisect_right(self._offsets, offset) - 1]

    def _add(self, offset: int, moment: Moment) -> None:
        self._offsets.append(offset)
        self._moments.append(moment)
