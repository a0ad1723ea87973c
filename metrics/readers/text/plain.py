"""Plain text without ids: an utterance on each line, or the whole file as one document."""

from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.dialogue import turns_of_lines


def read_text(source: Source) -> list[Row]:
    return [Row.of_side(source.side, transcript) for transcript in _lines(source)]


def read_document(source: Source) -> list[Row]:
    turns = _lines(source)
    if segments := [segment for turn in turns for segment in turn.segments]:
        return [whole_file_row(source, Transcript.of(segments))]
    lines = (turn.text.strip() for turn in turns)
    return [whole_file_row(source, Transcript(" ".join(filter(None, lines))))]


def _lines(source: Source) -> list[Transcript]:
    turns = turns_of_lines(source)
    if source.format != "text":
        source.plain_lines[source.name] = [turn.text for turn in turns]
    return turns
