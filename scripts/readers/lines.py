"""Text with no header: an utterance a line, an id and an utterance a line, or one document."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace

from asrscore.metrics.transcripts.file_names import is_librispeech, recording_name
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.scripts.readers.id_prefixes import split_at_ids, split_at_known_ids
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_rows import names_ids, names_transcripts
from asrscore.scripts.readers.turns import parsed_lines, turns_of_lines


def read_text(source: Source) -> list[Row]:
    return [Row.of_side(source.side, transcript) for transcript in turns_of_lines(source)]


def read_document(source: Source) -> list[Row]:
    turns = turns_of_lines(source)
    if any(turn.segments for turn in turns):
        return [document(source, Transcript.of(segment for turn in turns for segment in turn.segments))]
    return [document(source, lines_joined(turn.text for turn in turns))]


def lines_joined(lines: Iterable[str]) -> Transcript:
    return Transcript(" ".join(filter(None, map(str.strip, lines))))


def document(source: Source, transcript: Transcript, duration: float | None = None) -> Row:
    """The transcript of a whole recording, which is named after its file."""
    metadata = {} if duration is None else {"duration": duration}
    return replace(Row.of_side(source.side, transcript, recording_name(source.path), metadata), is_whole_file=True)


def read_kaldi(source: Source) -> list[Row]:
    """An id alone is an empty transcript."""
    entries = split_at_ids([line for line in source.lines if line.strip()])
    if entries and names_ids(entries[0][0]) and names_transcripts(source, entries[0][1]):
        del entries[0]  # A header.
    if any(" " in name for name, _ in entries):
        source.note("Its ids hold spaces: each was read up to its tab, colon or audio ending.")
    if entries and all(line and line[0].is_marked for line in parsed_lines([text for _, text in entries[:20]])):
        source.note("Its texts seem to begin with speaker labels or times. After an id, they are scored as speech.")
    folder = os.path.dirname(os.path.abspath(source.path)) if is_librispeech(source.path) else None
    return [
        Row.of_side(source.side, Transcript(text), name, _librispeech_metadata(name, folder) if folder else None)
        for name, text in entries
    ]


def read_by_known_ids(source: Source, ids: Collection[str]) -> list[Row] | None:
    """The rows, if every line that is not empty begins with a different one of `ids`."""
    entries = split_at_known_ids(list(filter(None, map(str.strip, source.lines))), ids)
    return [Row.of_side(source.side, Transcript(text), name) for name, text in entries] if entries else None


def _librispeech_metadata(name: str, folder: str) -> dict[str, str]:
    return {"speaker": name.split("-")[0], "audio": os.path.join(folder, f"{name}.flac")}
