"""Puts the segments of an STM file together by recording, for a side that is cut in other places or not at all."""

from collections import defaultdict
from dataclasses import replace

from asrscore.metrics.transcripts.joining import match_ids
from asrscore.metrics.transcripts.seglst import in_time_order
from asrscore.metrics.transcripts.transcript import Row, Segment, Transcript
from asrscore.scripts.readers import nist
from asrscore.scripts.readers.contents import Contents

# In seconds.
Stretch = tuple[float, float]

_BY_WORD = "Predicted words in the stretches that the references ignore were left out."
_BY_SEGMENT = (
    "The references ignore some stretches, but the predictions lack word times. "
    "Only segments centred there were left out, and other words there count as insertions."
)


def is_cut_otherwise(segmented: Contents, other: Contents) -> bool:
    """Whether `segmented` is an STM whose segments are not the other side's rows."""
    if not (segmented.is_in("stm") and other.rows):
        return False
    if other.rows[0].is_whole_file or other.rows[0].is_recording:
        return True
    if not other.has_ids:
        return len(segmented.rows) != len(other.rows)
    match = match_ids(segmented.ids, other.ids)
    if other.is_in("stm"):  # One may only lack some of the other's segments.
        return None in match.partners and bool(match.strays)
    return len(match.strays) == len(other.rows)


def by_recording(side: Contents) -> Contents:
    """A row for each recording. Its channels and speakers are merged in order of time."""
    segments = defaultdict[str, list[Segment]](list)
    for row in side.rows:
        segments[row.metadata["recording"]] += row.transcript(side.side).segments
    rows = [
        replace(Row.of_side(side.side, Transcript.of(in_time_order(own)), recording), is_recording=True)
        for recording, own in segments.items()
    ]
    return replace(side, rows=rows)


def without_ignored_speech(rows: list[Row], references: Contents) -> tuple[list[Row], list[str]]:
    """Predictions lose what they have in the stretches that the STM marks as not to be scored. With notes."""
    ignored = defaultdict[str, list[Stretch]](list)
    for source, _ in references.files:
        for recording, stretch in nist.ignored_stretches(source.text, source.name):
            ignored[recording].append(stretch)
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
    """As in sclite, a word goes by its middle. Another channel may have scored speech at the same time."""

    def is_ignored(start: float, end: float) -> bool:
        middle = (start + end) / 2
        return any(a <= middle < b for a, b in ignored) and not any(a <= middle < b for a, b in scored)

    if not segment.words:
        if segment.start is None or segment.end is None or not is_ignored(segment.start, segment.end):
            return segment
        return replace(segment, text="")
    text, words, done = "", [], 0
    for word in segment.words:
        if (start := segment.text.find(word.text, done)) < 0:
            continue
        end = start + len(word.text)
        if is_ignored(word.start, word.end):
            text += segment.text[done:start]
        else:
            text += segment.text[done:end]
            words.append(word)
        done = end
    return replace(segment, text=text + segment.text[done:], words=tuple(words))
