"""NIST sclite's stm format: a timed segment on each line. Some segments only mark a stretch that is not scored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.segments import with_channels_by_recording
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import nist_lines, without_tags

# NIST's own files have it with underscores and without.
_IGNORED = "IGNORETIMESEGMENTINSCORING"

# A start and an end, in seconds.
_Stretch = tuple[float, float]

_BY_WORD = "Predicted words in the stretches that the references ignore were left out."
_BY_SEGMENT = (
    "The references ignore some stretches, but the predictions lack word times. "
    "Only segments centred there were left out, and other words there count as insertions."
)


def read_stm(source: Source) -> list[Row]:
    """Gives a row for each segment that is scored."""
    rows = [row for row in stm_rows(source) if not is_ignored(row.transcript(source.side))]
    segments = with_channels_by_recording(
        [row.transcript(source.side).segments[0] for row in rows],
        [row.metadata["channel"] for row in rows],
        [row.metadata["recording"] for row in rows],
    )
    return [
        Row.of_side(source.side, Transcript.of([segment]), row.id, row.metadata)
        for row, segment in zip(rows, segments, strict=True)
    ]


def stm_rows(source: Source) -> Iterator[Row]:
    """Reads lines of `recording channel speaker start end [<labels>] words`, the ignored ones too."""
    for line in nist_lines(source):
        fields = line.text.split()
        if len(fields) < 5:
            raise line.error("an stm line needs a recording, a channel, a speaker, a start and an end")
        recording, channel, speaker = fields[:3]
        start, end = line.seconds(fields[3]), line.seconds(fields[4])
        if end < start:
            raise line.error("the segment ends before it starts")
        metadata = {"speaker": speaker, "recording": recording, "channel": channel, "start": start, "end": end}
        words = fields[5:]
        if words and words[0].startswith("<") and words[0].endswith(">"):
            metadata["labels"] = words.pop(0)[1:-1]
        metadata["duration"] = round(end - start, 6)
        transcript = Transcript.of([Segment(without_tags(" ".join(words)), speaker, start, end)])
        yield Row.of_side(source.side, transcript, f"{recording}_{channel}_{speaker}_{start}_{end}", metadata)


def is_ignored(segment: Transcript) -> bool:
    return _IGNORED in segment.text.upper().replace("_", "")


def without_ignored_speech(rows: list[Row], references: Iterable[Source]) -> tuple[list[Row], list[str]]:
    """Removes from the predictions of whole recordings what falls in the stretches that the stm files ignore.

    Gives the rows, and notes that say what was done.
    """
    ignored = defaultdict[str, list[_Stretch]](list)
    for source in references:
        for row in stm_rows(source):
            if is_ignored(row.reference):
                ignored[row.metadata["recording"]].append((row.metadata["start"], row.metadata["end"]))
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


def _outside(segment: Segment, ignored: list[_Stretch], scored: list[_Stretch]) -> Segment:
    """Keeps what a segment has outside the ignored stretches. As in sclite, a word is placed by its middle."""

    def is_left_out(start: float, end: float) -> bool:
        middle = (start + end) / 2
        # Another channel may have scored speech at the same time.
        return any(a <= middle < b for a, b in ignored) and not any(a <= middle < b for a, b in scored)

    if not segment.words:
        if segment.start is None or segment.end is None or not is_left_out(segment.start, segment.end):
            return segment
        return replace(segment, text="")
    text, words, done = "", [], 0
    for offset, word in placed_words(segment):
        text += segment.text[done:offset]
        if not is_left_out(word.start, word.end):
            text += word.text
            words.append(word)
        done = offset + len(word.text)
    return replace(segment, text=text + segment.text[done:], words=tuple(words))
