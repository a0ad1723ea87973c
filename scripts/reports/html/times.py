"""When each unit of an alignment is spoken."""

import math
from collections.abc import Sequence

import numpy as np

from asrscore.metrics.scoring.positions import PlacedEdit
from asrscore.metrics.transcripts.timeline import Timeline
from asrscore.metrics.transcripts.transcript import Transcript
from asrscore.metrics.transcripts.word_times import times_of
from asrscore.normalizers.tracing import Span


def unit_times(placed: Sequence[PlacedEdit], reference: Transcript, prediction: Transcript) -> list[float]:
    """In seconds, by the side that is timed more finely. A unit that it lacks takes the time before. Empty if none."""
    if _fineness(reference) >= _fineness(prediction):
        starts = _starts(reference, [unit.reference_span for unit in placed])
    else:
        starts = _starts(prediction, [unit.prediction_span for unit in placed])
    if not starts:
        return []
    latest = next(iter(starts.values()))
    return [latest := starts.get(position, latest) for position in range(len(placed))]


def _fineness(transcript: Transcript) -> tuple[bool, bool]:
    segments = transcript.segments
    return any(segment.words for segment in segments), any(segment.start is not None for segment in segments)


def _starts(transcript: Transcript, spans: Sequence[Span | None]) -> dict[int, float]:
    text, segments = transcript.text, transcript.segments
    if not any(_fineness(transcript)):
        return {}
    known = {position: span for position, span in enumerate(spans) if span}
    if all(segment.start is not None and segment.end is not None for segment in segments if segment.text):
        starts = times_of(text, segments, np.array(list(known.values()), np.int64))[0].tolist()
    else:
        timeline = Timeline(text, segments)
        starts = [timeline.at(start).start for start, _ in known.values()]
    timed = zip(known, starts, strict=True)
    return {position: start for position, start in timed if start is not None and math.isfinite(start)}
