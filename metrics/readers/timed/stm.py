"""NIST sclite's stm format: a timed segment on each line. Some segments only mark a stretch that is not scored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from asrscore.metrics.corpus.transcript import Row, Segment, Stretch, Transcript
from asrscore.metrics.readers.segments import with_channels_by_recording
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import nist_lines, without_tags

# NIST's own files have it with underscores and without.
_IGNORED = "IGNORETIMESEGMENTINSCORING"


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


def ignored_stretches(references: Iterable[Source]) -> dict[str, list[Stretch]]:
    """The stretches that stm files ignore, by recording."""
    ignored = defaultdict[str, list[Stretch]](list)
    for source in references:
        for row in stm_rows(source):
            if is_ignored(row.reference):
                ignored[row.metadata["recording"]].append((row.metadata["start"], row.metadata["end"]))
    return ignored
