"""Who was speaking, and when, at a place in a transcript's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from asrscore.metrics.transcripts.transcript import Segment, Segments, TimedWord


class Moment(NamedTuple):
    speaker: str | None = None
    segment_start: float | None = None
    word_start: float | None = None

    @property
    def start(self) -> float | None:
        return self.segment_start if self.word_start is None else self.word_start


class Timeline:
    """
    >>> timeline = Timeline("Hello. Hi.", (Segment("Hello.", "ann", 0, 1), Segment("Hi.", "bob", 2, 3)))
    >>> timeline.at(7)
    Moment(speaker='bob', segment_start=2, word_start=None)
    """

    def __init__(self, text: str, segments: Segments) -> None:
        self._offsets = [0]
        self._moments = [Moment()]
        for start, segment in zip(offsets_of(text, segments), segments, strict=True):
            self._add(start, Moment(segment.speaker, segment.start))
            for offset, word in placed_words(segment):
                self._add(start + offset, Moment(segment.speaker, segment.start, word.start))

    def at(self, offset: int) -> Moment:
        return self._moments[bisect_right(self._offsets, offset) - 1]

    def _add(self, offset: int, moment: Moment) -> None:
        self._offsets.append(offset)
        self._moments.append(moment)


def offsets_of(text: str, segments: Segments) -> Iterator[int]:
    """Where each segment starts in the text."""
    end = 0
    for segment in segments:
        start = text.index(segment.text, end)
        end = start + len(segment.text)
        yield start


def cut_segments(text: str, segments: Segments, cuts: Sequence[int]) -> list[Segments]:
    """The segments of each piece of the text. A part of a segment keeps the times of the whole.

    >>> [[segment.text for segment in piece] for piece in cut_segments("a b c", (Segment("a b"), Segment("c")), [2])]
    [['a'], ['b', 'c']]
    """
    pieces: list[list[Segment]] = [[] for _ in range(len(cuts) + 1)]
    for start, segment in zip(offsets_of(text, segments), segments, strict=True):
        first, last = bisect_right(cuts, start), bisect_left(cuts, start + len(segment.text))
        inner = [cut - start for cut in cuts[first:last]]
        words: list[list[TimedWord]] = [[] for _ in range(len(inner) + 1)]
        for offset, word in placed_words(segment):
            words[bisect_right(inner, offset)].append(word)
        for n, (left, right) in enumerate(pairwise([0, *inner, len(segment.text)])):
            if part := segment.text[left:right].strip():
                offset = segment.text.index(part, left)
                tags = segment.tags and segment.tags.within(offset, offset + len(part))
                pieces[first + n].append(replace(segment, text=part, words=tuple(words[n]), tags=tags))
    return list(map(tuple, pieces))


def placed_words(segment: Segment) -> Iterator[tuple[int, TimedWord]]:
    searched = 0
    for word in segment.words:
        # A service may time "twenty" and "one", and write "21".
        if (offset := segment.text.find(word.text, searched)) >= 0:
            yield offset, word
            searched = offset + len(word.text)
