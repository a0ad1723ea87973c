"""Text with no header: an utterance a line, an id and an utterance a line, or one document."""

from collections.abc import Iterable

from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.dialogue import turns_of_lines


def read_text(source: Source) -> list[Row]:
    return [Row.of_side(source.side, transcript) for transcript in turns_of_lines(source)]


def read_document(source: Source) -> list[Row]:
    turns = turns_of_lines(source)
    if any(turn.segments for turn in turns):
        return [whole_file_row(source, Transcript.of(segment for turn in turns for segment in turn.segments))]
    return [whole_file_row(source, lines_joined(turn.text for turn in turns))]


def lines_joined(lines: Iterable[str]) -> Transcript:
    return Transcript(" ".join(filter(None, map(str.strip, lines))))
