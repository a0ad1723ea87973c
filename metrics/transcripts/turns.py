"""A transcript's segments, which may be single words or subtitle cues, gathered into turns."""

import re
from dataclasses import dataclass

from asrscore.metrics.transcripts.timeline import offsets_of
from asrscore.metrics.transcripts.transcript import Segment, Segments, Transcript

# In seconds.
_PAUSE = 2
# In characters. A monologue is cut at the next segment that follows a sentence, or else at any.
_USUAL_LENGTH = 300
_GREATEST_LENGTH = 600
_SENTENCE_END = re.compile(r"[.?!…。？！؟।]\W*$")


@dataclass(frozen=True, slots=True)
class Turn:
    # Where it starts in the transcript's text.
    offset: int
    segments: Segments
    speaker: str | None
    start: float | None
    end: float | None

    def distance(self, time: float) -> float | None:
        """In seconds. None if the turn has no time."""
        if self.start is None:
            return None
        return max(self.start - time, time - (self.start if self.end is None else self.end), 0)


def turns_of(transcript: Transcript) -> list[Turn]:
    """At least one, even of a text that has no segments.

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
