"""Ties a transcript's text to its segments: who speaks at each place in the text, when, and in which turn."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.corpus.transcript import Segment, Segments, TimedWord, Transcript

Offsets = NDArray[np.int64]
Times = NDArray[np.float64]

# Seconds of silence that end a turn.
_PAUSE = 2
# In characters. A turn of the usual length ends with its sentence, and one of the greatest length with its segment.
_USUAL_LENGTH = 300
_GREATEST_LENGTH = 600
_SENTENCE_END = re.compile(r"[.?!…。？！؟।]\W*$")


def offsets_of(text: str, segments: Segments) -> Iterator[int]:
    """Where each segment starts in the text."""
    end = 0
    for segment in segments:
        start = text.index(segment.text, end)
        end = start + len(segment.text)
        yield start


def placed_words(segment: Segment) -> Iterator[tuple[int, TimedWord]]:
    """Each timed word with its offset in the segment's text. A word that is not in the text is left out.

    >>> words = TimedWord("gate", 0, 1), TimedWord("twenty", 1, 2), TimedWord("now", 2, 3)
    >>> [(offset, word.text) for offset, word in placed_words(Segment("gate 20 now", words=words))]
    [(0, 'gate'), (8, 'now')]
    """
    searched = 0
    for word in segment.words:
        if (offset := segment.text.find(word.text, searched)) >= 0:
            yield offset, word
            searched = offset + len(word.text)


def cut_segments(text: str, segments: Segments, cuts: Sequence[int]) -> list[Segments]:
    """The segments of each piece of the text between these cuts. A part of a segment keeps the times of the whole.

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
                confidences = segment.confidences_within(offset, offset + len(part))
                piece = replace(segment, text=part, words=tuple(words[n]), tags=tags, confidences=confidences)
                pieces[first + n].append(piece)
    return list(map(tuple, pieces))


class Moment(NamedTuple):
    """The speaker at a place in the text, and when the segment and the last timed word there began."""

    speaker: str | None = None
    segment_start: float | None = None
    word_start: float | None = None

    @property
    def start(self) -> float | None:
        return self.segment_start if self.word_start is None else self.word_start


class Timeline:
    """Gives the `Moment` at any offset in a text, even where only some segments have times.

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


def times_of(text: str, segments: Segments, spans: Offsets) -> tuple[Times, Times]:
    """The starts and the ends of these spans. Every segment with text must have both times.

    Between two known times, each character but a space takes an equal share, as in meeteval.

    >>> times_of("oh really", (Segment("oh really", "ann", 0, 4),), np.array([[0, 2], [3, 9]]))
    (array([0., 1.]), array([1., 4.]))
    """
    if not len(spans):
        return np.empty(0), np.empty(0)
    anchors = [
        anchor
        for segment, offset in zip(segments, offsets_of(text, segments), strict=True)
        if segment.text
        for anchor in _anchors(segment, offset)
    ]
    offsets, times = np.array(anchors).T
    letters_before = np.concatenate([[0], np.cumsum(~are_spaces(text))])
    known = letters_before[offsets.astype(np.int64)]
    starts = _interpolated(letters_before[spans[:, 0]], known, times, "right")
    return starts, _interpolated(letters_before[spans[:, 1]], known, times, "left")


def _anchors(segment: Segment, offset: int) -> Iterator[tuple[int, float | None]]:
    """The offsets whose times are known: both ends of the segment and of each timed word."""
    yield offset, segment.start
    for start, word in placed_words(segment):
        yield offset + start, word.start
        yield offset + start + len(word.text), word.end
    yield offset + len(segment.text), segment.end


def are_spaces(text: str) -> NDArray[np.bool_]:
    """Whether each character is a space, as `str.isspace` says."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return np.isin(codes, [ord(character) for character in set(text) if character.isspace()])


def _interpolated(places: Offsets, known: Offsets, times: Times, side: Literal["left", "right"]) -> Times:
    """Like `np.interp`, but `side` chooses between the two times of a place where one word ends and another begins."""
    after = np.searchsorted(known, places, side).clip(1, len(known) - 1)
    before = after - 1
    pace = (times[after] - times[before]) / np.maximum(known[after] - known[before], 1)
    return np.asarray(times[before] + pace * (places - known[before]))


@dataclass(frozen=True, slots=True)
class Turn:
    """A run of one speaker's segments, which may be single words or subtitle cues."""

    # Where it starts in the transcript's text.
    offset: int
    segments: Segments
    speaker: str | None
    start: float | None
    end: float | None

    def distance(self, time: float) -> float | None:
        """The seconds between a time and this turn. None if the turn has no time."""
        if self.start is None:
            return None
        return max(self.start - time, time - (self.start if self.end is None else self.end), 0)


def turns_of(transcript: Transcript) -> list[Turn]:
    """Gathers the segments into turns. There is at least one, even in a text that has no segments.

    >>> segments = [Segment("Good", "ann", 0, 1), Segment("day.", "ann", 1, 2), Segment("Hi.", "bob", 2, 3)]
    >>> [(turn.offset, turn.speaker, turn.start, turn.end) for turn in turns_of(Transcript.of(segments))]
    [(0, 'ann', 0, 2), (10, 'bob', 2, 3)]
    """
    runs: list[tuple[int, list[Segment]]] = []
    for offset, segment in zip(offsets_of(transcript.text, transcript.segments), transcript.segments, strict=True):
        if not segment.text.strip():
            continue
        if not runs or _starts_turn(segment, runs[-1][1][-1], offset - runs[-1][0]):
            runs.append((offset, []))
        runs[-1][1].append(segment)
    if not runs:
        return [_turn(0, transcript.segments)]
    return [_turn(offset, tuple(segments)) for offset, segments in runs]


def _starts_turn(segment: Segment, previous: Segment, length: int) -> bool:
    if segment.speaker != previous.speaker:
        return True
    if segment.start is not None and previous.end is not None and segment.start - previous.end >= _PAUSE:
        return True
    return length >= _GREATEST_LENGTH or (length >= _USUAL_LENGTH and bool(_SENTENCE_END.search(previous.text)))


def _turn(offset: int, segments: Segments) -> Turn:
    start = min((segment.start for segment in segments if segment.start is not None), default=None)
    end = max((segment.end for segment in segments if segment.end is not None), default=None)
    return Turn(offset, segments, segments[0].speaker if segments else None, start, end)
