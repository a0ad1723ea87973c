"""A transcript with its speakers and times, and a row that pairs a reference with a prediction.

Times are in seconds. Users give and get segments with the keys of SegLST, the format of meeteval and the CHiME
challenges, and the functions at the end convert them.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from asrscore.errors import InputError
from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.normalizers.entities.detection import Entity

Side = Literal["reference", "prediction"]
# A row has one reference, or several of which the best counts.
Reference = str | tuple[str, ...]
# A start and an end, in seconds.
Stretch = tuple[float, float]
# No audio lasts thirty years, so a larger time counts from 1970.
FIRST_CLOCK_TIME = 1e9
# A segment that has no other keys says who spoke when, and not what was said.
_KEYS_WITHOUT_WORDS = {"speaker", "start_time", "end_time", "start", "end", "session_id", "channel"}


@dataclass(frozen=True, slots=True)
class TimedWord:
    """A word as it stands in its segment's text."""

    text: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Confidence:
    """How sure the recognizer is of the word at `text[start:end]` in its segment. The value is not checked yet."""

    start: int
    end: int
    value: float


@dataclass(frozen=True, slots=True)
class Update:
    """A result of a live recognizer. Its user sees the final results so far, and then the latest partial one."""

    text: str
    is_final: bool
    # When it arrived: in seconds from the start of the audio, or since 1970 if the log does not say when that was.
    time: float | None = None
    # When its speech began and ended, if the recognizer says so. These too may be clock times.
    start: float | None = None
    end: float | None = None
    # Whether a final result settles only the start of the partial one, whose rest stays in sight.
    leaves_rest: bool = False


@dataclass(frozen=True, slots=True)
class Tags:
    """The entities that a transcript's publisher marked in a text."""

    entities: tuple[Entity, ...]
    # Whether names were marked too, and not only numbers.
    cover_names: bool

    def within(self, start: int, end: int) -> "Tags":
        """The tags that overlap `text[start:end]`, with their positions counted from `start`."""
        inside = (tag for tag in self.entities if tag.start < end and start < tag.end)
        moved = (Entity(max(tag.start, start) - start, min(tag.end, end) - start, tag.kind) for tag in inside)
        return Tags(tuple(moved), self.cover_names)


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of one speaker's speech. What its source does not say is None."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    words: tuple[TimedWord, ...] = ()
    tags: Tags | None = None
    # In the order of the text, which they point into.
    confidences: tuple[Confidence, ...] = ()
    # False where its source says who spoke when but not what, as RTTM does.
    is_transcribed: bool = True

    def confidences_within(self, start: int, end: int, moved_to: int = 0) -> tuple[Confidence, ...]:
        """The confidences of `text[start:end]`, for a new text in which that stretch starts at `moved_to`."""
        first = bisect_right(self.confidences, start, key=lambda own: own.end)
        last = bisect_left(self.confidences, end, key=lambda own: own.start)
        shift = moved_to - start
        return tuple(
            Confidence(max(own.start, start) + shift, min(own.end, end) + shift, own.value)
            for own in self.confidences[first:last]
        )


Segments = tuple[Segment, ...]


@dataclass(frozen=True, slots=True)
class Transcript:
    """The reference or the prediction of an utterance or of a whole recording."""

    text: str = ""
    # Empty unless speakers or times are known. The segments' texts stand in `text`, in this order.
    segments: Segments = ()
    # All the texts, if there are several references or an N-best list. `text` is the first.
    alternatives: tuple[str, ...] = ()
    # A stream's results in order of arrival. Apart from spaces, the final ones make up `text`.
    updates: tuple[Update, ...] = ()

    @classmethod
    def of(cls, segments: Iterable[Segment]) -> "Transcript":
        """
        >>> Transcript.of([Segment("Hello.", "ann"), Segment("Hi.", "bob")]).text
        'Hello. Hi.'
        """
        kept = tuple(segments)
        return cls(" ".join(segment.text for segment in kept if segment.text), kept)

    @classmethod
    def joined(cls, parts: Sequence["Transcript"]) -> "Transcript":
        """The parts one after another, each keeping its speakers and times. Streams on one clock go by arrival."""
        if any(part.alternatives for part in parts):
            if len(parts) == 1:
                return parts[0]
            raise InputError("Rows with several references, or with N-best lists, cannot be joined into one document.")
        updates: tuple[Update, ...] = ()
        if _share_a_clock(parts):
            parts = sorted(parts, key=lambda part: part.updates[0].time or 0 if part.updates else 0)
            updates = tuple(update for part in parts for update in part.updates)
        if not any(part.segments for part in parts):
            return cls(" ".join(part.text for part in parts if part.text), updates=updates)
        whole = cls.of(segment for part in parts for segment in part.segments or [Segment(part.text)])
        return replace(whole, updates=updates)

    @classmethod
    def from_reference(cls, reference: Reference, segments: Segments = ()) -> "Transcript":
        if isinstance(reference, str):
            return cls(reference, segments)
        return cls(reference[0], alternatives=reference)

    def as_reference(self) -> Reference:
        return self.alternatives or self.text


def _share_a_clock(parts: Sequence[Transcript]) -> bool:
    """Whether all are streams, with clock times or with none. The seconds of separate clips have different zeros."""
    if any(part.text and not part.updates for part in parts):
        return False
    times = [update.time for part in parts for update in part.updates]
    return all(time is None for time in times) or all((time or 0) >= FIRST_CLOCK_TIME for time in times)


@dataclass(frozen=True, slots=True)
class Row:
    """An utterance or a recording. A file of one side leaves the other side empty, until the two are joined."""

    id: str | None = None
    reference: Transcript = Transcript()
    prediction: Transcript = Transcript()
    # "speaker", "duration" (seconds) and "audio" (a local path) mean the same whatever the source.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    # Whether the row is all of a file, such as subtitles. Its id is then only the file's name.
    is_whole_file: bool = False
    # Whether the row is a whole recording whose id is written in its file, as SegLST's sessions are.
    is_recording: bool = False
    # The stretches that the references leave untranscribed. The first row of a recording has them all.
    ignored: tuple[Stretch, ...] = ()

    @classmethod
    def of_side(
        cls, side: Side, transcript: Transcript, id: str | None = None, metadata: Mapping[str, Any] | None = None
    ) -> "Row":
        if side == "reference":
            return cls(id, reference=transcript, metadata=metadata or {})
        return cls(id, prediction=transcript, metadata=metadata or {})

    def transcript(self, side: Side) -> Transcript:
        return self.reference if side == "reference" else self.prediction

    def with_transcript(self, side: Side, transcript: Transcript) -> "Row":
        return replace(self, reference=transcript) if side == "reference" else replace(self, prediction=transcript)


def from_seglst(entries: Iterable[Any]) -> Transcript:
    """One recording's segments, in order of time if all have one.

    >>> late, early = {"words": "hi", "start_time": 2}, {"words": "hello", "start_time": "0.5", "speaker": "ann"}
    >>> from_seglst([late, early]).text
    'hello hi'
    """
    segments = []
    for number, entry in enumerate(entries):
        try:
            segments.append(segment_of(entry))
        except InputError as error:
            raise InputError(f"segment {number}: {error}") from None
    return Transcript.of(in_time_order(segments))


def segment_of(entry: Any) -> Segment:
    if not isinstance(entry, Mapping) or not (isinstance(entry.get("words"), str) or _is_diarization(entry)):
        raise InputError(f'expected its text under "words", got {entry!r:.80}.')
    start, end = _seconds(entry, "start_time"), _seconds(entry, "end_time")
    if start is not None and end is not None and end < start:
        raise InputError(f"it ends at {end:.10g}, before its start at {start:.10g}.")
    speaker = entry.get("speaker")
    is_unknown = speaker is None or speaker != speaker  # pandas has NaN for it.
    segment = Segment(entry.get("words", ""), None if is_unknown else str(speaker), start, end)
    confidences = _confidences(segment.text, entry.get("confidence"))
    return replace(segment, confidences=confidences, is_transcribed="words" in entry)


def _is_diarization(entry: Mapping[str, Any]) -> bool:
    return "speaker" in entry and entry.keys() <= _KEYS_WITHOUT_WORDS


def _confidences(text: str, given: Any) -> tuple[Confidence, ...]:
    """`given` has a number for each word. One number for several words says nothing of any of them.

    A list of another length becomes NaN, which only the measure refuses: the words can be scored without it.
    """
    if given is None:
        return ()
    spans = [word.span() for word in re.finditer(r"\S+", text)]
    is_list = isinstance(given, list | tuple) or getattr(given, "ndim", None) == 1
    values = list(given) if is_list else [given]
    if len(values) != len(spans):
        return (Confidence(spans[0][0], spans[-1][1], math.nan),) if is_list and values and spans else ()
    known = ((span, value) for span, value in zip(spans, values, strict=True) if value is not None)
    return tuple(Confidence(*span, plain_seconds(value)) for span, value in known)


def _seconds(entry: Mapping[str, Any], key: str) -> float | None:
    """SegLST files often hold times as text, to keep their digits. Whisper's names for them have no "_time"."""
    if key not in entry:
        key = key.removesuffix("_time")
    if entry.get(key) is None:
        return None
    seconds = plain_seconds(entry[key])
    if not math.isfinite(seconds):
        raise InputError(f"{key} must be a number of seconds, not {entry[key]!r:.40}.")
    return seconds


def in_time_order(segments: list[Segment]) -> list[Segment]:
    """The segments sorted by their starts, or in their given order if any has no start."""
    if any(segment.start is None for segment in segments):
        return segments
    return sorted(segments, key=lambda segment: segment.start or 0)


def to_seglst(segments: Iterable[Segment]) -> list[dict[str, Any]]:
    return list(map(_entry_of, segments))


def _entry_of(segment: Segment) -> dict[str, Any]:
    entry: dict[str, Any] = {"words": segment.text} if segment.is_transcribed else {}
    entry |= {"speaker": segment.speaker, "start_time": segment.start, "end_time": segment.end}
    if segment.confidences:
        values = {own.start: own.value for own in segment.confidences}
        entry["confidence"] = [values.get(word.start()) for word in re.finditer(r"\S+", segment.text)]
    return entry
