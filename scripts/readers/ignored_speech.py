"""Takes out of whole recordings' predictions what an STM marks as not to be scored."""

from collections import defaultdict
from dataclasses import replace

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
