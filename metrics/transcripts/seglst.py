"""Segments with the keys of SegLST, the format of meeteval and the CHiME challenges."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from asrscore.metrics.transcripts.transcript import Segment, Transcript
from asrscore.normalizers.errors import InputError


def from_seglst(entries: Iterable[Any]) -> Transcript:
    """One recording's segments, in order of time if all have one. Only "words" is required.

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


def to_seglst(segments: Iterable[Segment]) -> list[dict[str, Any]]:
    return [
        {"words": segment.text, "speaker": segment.speaker, "start_time": segment.start, "end_time": segment.end}
        for segment in segments
    ]


def segment_of(entry: Any) -> Segment:
    if not isinstance(entry, Mapping) or not isinstance(entry.get("words"), str):
        raise InputError(f'expected its text under "words", got {entry!r:.80}.')
    start, end = _seconds(entry, "start_time"), _seconds(entry, "end_time")
    if start is not None and end is not None and end < start:
        raise InputError(f"it ends at {end:.10g}, before its start at {start:.10g}.")
    speaker = entry.get("speaker")
    is_unknown = speaker is None or speaker != speaker  # pandas has NaN for it.
    return Segment(entry["words"], None if is_unknown else str(speaker), start, end)


def in_time_order(segments: list[Segment]) -> list[Segment]:
    """As they are, if any has no start."""
    if any(segment.start is None for segment in segments):
        return segments
    return sorted(segments, key=lambda segment: segment.start or 0)


def _seconds(entry: Mapping[str, Any], key: str) -> float | None:
    """SegLST files often hold times as text, to keep their digits. Whisper's names for them have no "_time"."""
    if key not in entry:
        key = key.removesuffix("_time")
    if entry.get(key) is None:
        return None
    try:
        seconds = float(entry[key])
    except (TypeError, ValueError, OverflowError):
        seconds = math.nan
    if not math.isfinite(seconds):
        raise InputError(f"{key} must be a number of seconds, not {entry[key]!r:.40}.")
    return seconds
