"""Text with no header: an utterance a line, an id and an utterance a line, or one document."""

import os
from collections.abc import Iterable
from dataclasses import replace

from asrscore.metrics.transcripts.file_names import is_librispeech, recording_name
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_rows import names_ids, names_transcripts


def read_text(source: Source) -> list[Row]:
    return [Row.of_side(source.side, Transcript(line)) for line in source.lines]


def read_document(source: Source) -> list[Row]:
    return [document(source, lines_joined(source.lines))]


def lines_joined(lines: Iterable[str]) -> Transcript:
    return Transcript(" ".join(filter(None, map(str.strip, lines))))


def document(source: Source, transcript: Transcript, duration: float | None = None) -> Row:
    """The transcript of a whole recording, which is named after its file."""
    metadata = {} if duration is None else {"duration": duration}
    return replace(Row.of_side(source.side, transcript, recording_name(source.path), metadata), is_whole_file=True)


def read_kaldi(source: Source) -> list[Row]:
    """An id alone is an empty transcript."""
    entries = [(*line.split(maxsplit=1), "")[:2] for line in source.lines if line.strip()]
    if entries and names_ids(entries[0][0]) and names_transcripts(source, entries[0][1]):
        del entries[0]  # A header.
    folder = os.path.dirname(os.path.abspath(source.path)) if is_librispeech(source.path) else None
    return [
        Row.of_side(source.side, Transcript(text), name, _librispeech_metadata(name, folder) if folder else None)
        for name, text in entries
    ]


def _librispeech_metadata(name: str, folder: str) -> dict[str, str]:
    return {"speaker": name.split("-")[0], "audio": os.path.join(folder, f"{name}.flac")}
