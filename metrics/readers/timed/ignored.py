"""Takes out of the predictions what falls in the stretches that the references leave untranscribed."""

from collections.abc import Mapping
from dataclasses import replace

from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Confidence, Row, Segment, Stretch, Transcript

_BY_WORD = "Predicted words in the stretches that the references ignore were left out."
_BY_SEGMENT = (
    "The references ignore some stretches, but the predictions lack word times. "
    "Only segments centred there were left out, and other words there count as insertions."
)


def with_ignored_stretches(rows: list[Row], ignored: Mapping[str, list[Stretch]]) -> list[Row]:
    """Keeps the stretches for measures of time. `ignored` has them by the names of their recordings."""
    if not ignored:
        return rows
    left = dict(ignored)
    found = (left.pop(str(row.id), None) or left.pop(str(row.metadata.get("recording")), None) for row in rows)
    return [
        replace(row, ignored=tuple(stretches)) if stretches else row for row, stretches in zip(rows, found, strict=True)
    ]


def without_ignored_speech(rows: list[Row], ignored: Mapping[str, list[Stretch]]) -> tuple[list[Row], list[str]]:
    """The rows are whole recordings, and `ignored` has the stretches by their ids. Notes say what was done."""
    if not ignored:
        return rows, []
    kept, notes = [], []
    for row in rows:
        if stretches := ignored.get(str(row.id)):
            segments = row.prediction.segments
            if row.prediction.text:
                is_timed = bool(segments) and all(segment.words for segment in segments if segment.text)
                notes.append(_BY_WORD if is_timed else _BY_SEGMENT)
            if segments:
                scored = [(segment.start or 0, segment.end or 0) for segment in row.reference.segments]
                row = replace(row, prediction=Transcript.of(_outside(own, stretches, scored) for own in segments))
        kept.append(row)
    return kept, list(dict.fromkeys(notes))


def _outside(segment: Segment, ignored: list[Stretch], scored: list[Stretch]) -> Segment:
    """Keeps what a segment has outside the ignored stretches. As in sclite, a word is placed by its middle."""

    def is_left_out(start: float, end: float) -> bool:
        middle = (start + end) / 2
        # Another channel may have scored speech at the same time.
        return any(a <= middle < b for a, b in ignored) and not any(a <= middle < b for a, b in scored)

    if not segment.words:
        if segment.start is None or segment.end is None or not is_left_out(segment.start, segment.end):
            return segment
        return replace(segment, text="", confidences=())
    kept, words, done = [], [], 0
    for offset, word in placed_words(segment):
        if is_left_out(word.start, word.end):
            kept.append((done, offset))
            done = offset + len(word.text)
        else:
            words.append(word)
    text = ""
    confidences: list[Confidence] = []
    for start, end in [*kept, (done, len(segment.text))]:
        if start < end:
            confidences += segment.confidences_within(start, end, moved_to=len(text))
            text += segment.text[start:end]
    return replace(segment, text=text, words=tuple(words), confidences=tuple(confidences))
