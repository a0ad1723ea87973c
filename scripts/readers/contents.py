"""Reads all that a file or a folder holds."""

import os
from dataclasses import dataclass, replace

from asrscore.metrics.transcripts.joining import duplicates
from asrscore.metrics.transcripts.transcript import Row, Side, Transcript
from asrscore.scripts.readers import folders
from asrscore.scripts.readers.bad_times import warn_of_bad_times
from asrscore.scripts.readers.formats import FORMATS, format_of
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.source import Note, Source


@dataclass(frozen=True)
class Contents:
    """What one file or folder holds."""

    name: str
    side: Side
    rows: list[Row]
    # Each file with its format. Rows that a command made itself have none.
    files: tuple[tuple[Source, str], ...] = ()
    notes: tuple[str, ...] = ()
    # Of a folder whose files are each one row, named after the file.
    has_row_per_file: bool = False

    @property
    def has_ids(self) -> bool:
        return bool(self.rows) and self.rows[0].id is not None

    @property
    def ids(self) -> list[str | None]:
        return [row.id for row in self.rows]

    @property
    def texts(self) -> list[str]:
        return [row.transcript(self.side).text for row in self.rows]

    def is_in(self, format_name: str) -> bool:
        return {name for _, name in self.files} == {format_name}


def read(source: Source) -> Contents:
    if source.is_folder:
        contents = _read_folder(source)
    else:
        name = format_of(source)
        contents = Contents(source.name, source.side, FORMATS[name].read(source), ((source, name),))
    warn_of_bad_times(source)
    return replace(_checked(contents, source), notes=_grouped(source.notes))


def _grouped(notes: list[Note]) -> tuple[str, ...]:
    files: dict[str, list[str]] = {}
    for file, text in dict.fromkeys(notes):
        files.setdefault(text, []).append(file)
    return tuple(
        f"{first} and {len(others):,} more: {text}" if others else f"{first}: {text}"
        for text, (first, *others) in files.items()
    )


def _checked(contents: Contents, source: Source) -> Contents:
    """Every row has an id of its own, or none has."""
    ids = contents.ids
    if 0 < (unnamed := ids.count(None)) < len(ids):
        raise source.error(f"{unnamed:,} of its {len(ids):,} rows have no id; the first is row {ids.index(None) + 1}.")
    if not unnamed and len(set(ids)) < len(ids):
        if len(contents.files) > 1:
            hint = " If each recording is there in several formats, choose one with --format."
        elif FORMATS[contents.files[0][1]].holds_pairs:
            hint = " If that column is not the id, name another with --id-column, or say --id-column none."
        else:
            hint = ""
        raise source.error(duplicates(ids) + hint)
    return contents


def _read_folder(folder: Source) -> Contents:
    paths = folders.files_in(folder)
    if (kaldi := os.path.join(folder.path, "text")) in paths:
        return read(replace(folder, path=kaldi, format=folder.format or "kaldi"))
    chosen = folders.transcript_files(folder, paths)
    names = folders.recording_names(folder, chosen)
    rows, files, size = [], [], 0
    for path, name, audio in zip(chosen, names, folders.audio_beside(paths, chosen), strict=True):
        source = replace(folder, path=path)
        size += len(source.data)
        folder.check_size(size)
        files.append((source, format_of(source)))
        rows += _recording(*files[-1], name, audio)
    has_row_per_file = folder.role != "pairs" and [row.id for row in rows] == names
    return Contents(folder.name, folder.side, rows, tuple(files), has_row_per_file=has_row_per_file)


def _recording(source: Source, format_name: str, name: str, audio: str | None) -> list[Row]:
    """One row with the file's name, unless the file has ids of its own."""
    rows = FORMATS[format_name].read(source)
    if rows and rows[0].id is not None and not rows[0].is_whole_file:
        return rows
    if source.role != "pairs" and len({row.metadata.get("recording") for row in rows}) > 1 and _are_timed(source, rows):
        return rows
    if not rows and format_name == "json":
        raise source.error("it is empty, as a failed request leaves it. Without it, --missing decides.")
    if len(rows) != 1:
        if source.role == "pairs":
            raise source.error("in a folder, a file of several pairs needs an id column.")
        rows = [document(source, Transcript.joined([_stripped(row.transcript(source.side)) for row in rows]))]
    metadata = {**rows[0].metadata, "audio": audio} if audio else rows[0].metadata
    return [replace(rows[0], id=name, metadata=metadata, is_whole_file=False)]


def _are_timed(source: Source, rows: list[Row]) -> bool:
    return any(segment.start is not None for row in rows for segment in row.transcript(source.side).segments)


def _stripped(transcript: Transcript) -> Transcript:
    return transcript if transcript.segments else Transcript(transcript.text.strip())
