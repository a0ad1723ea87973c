"""The time of any span of a transcript's text."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.transcripts.timeline import offsets_of, placed_words
from asrscore.metrics.transcripts.transcript import Segment, Segments

Offsets = NDArray[np.int64]
Times = NDArray[np.float64]


def are_spaces(text: str) -> NDArray[np.bool_]:
    """For each character, as `str.isspace` says."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return np.isin(codes, [ord(character) for character in set(text) if character.isspace()])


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
    yield offset, segment.start
    for start, word in placed_words(segment):
        yield offset + start, word.start
        yield offset + start + len(word.text), word.end
    yield offset + len(segment.text), segment.end


def _interpolated(places: Offsets, known: Offsets, times: Times, side: Literal["left", "right"]) -> Times:
    """One place has two times where a word ends and the next begins, which `np.interp` cannot tell apart."""
    after = np.searchsorted(known, places, side).clip(1, len(known) - 1)
    before = after - 1
    pace = (times[after] - times[before]) / np.maximum(known[after] - known[before], 1)
    return np.asarray(times[before] + pace * (places - known[before]))
