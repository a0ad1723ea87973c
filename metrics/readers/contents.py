"""Reads one file or one folder, in whatever format, as the rows of one side or of pairs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from asrscore.errors import first_few
from asrscore.metrics.corpus.file_names import (
    AUDIO_ENDINGS,
    FORMAT_BY_ENDING,
    ending,
    file_name,
    named_format,
    recording_name,
)
from asrscore.metrics.corpus.joining import describe_duplicates
from asrscore.metrics.corpus.transcript import Row, Segment, Side, Transcript
from asrscore.metrics.readers.formats import FORMATS, format_of
from asrscore.metrics.readers.segments import warn_of_bad_times, whole_file_row
from asrscore.metrics.readers.source import Note, Source
from asrscore.metrics.readers.tables.releases import release_transcripts
from asrscore.metrics.readers.timed.rev_nlp import CLASS_FILE_ENDING


@dataclass(frozen=True)
class Contents:
    """What one file or folder holds."""

    name: str
    side: Side
    rows: list[Row]
    # Each file with the name of its format. This is empty for rows that came from a data set.
    files: tuple[tuple[Source, str], ...] = ()
    notes: tuple[str, ...] = ()
    # Whether this is a folder in which each file is one row, named after the file.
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

    @property
    def transcripts(self) -> list[Transcript]:
        return [row.transcript(self.side) for row in self.rows]

    @property
    def segments(self) -> Iterator[Segment]:
        return (segment for row in self.rows for segment in row.transcript(self.side).segments)

    @property
    def sources(self) -> list[Source]:
        return [source for source, _ in self.files]

    def is_in(self, format_name: str) -> bool:
        """Whether all of its files are in this format."""
        return {name for _, name in self.files} == {format_name}


def read(source: Source) -> Contents:
    if source.is_folder:
        contents = _read_folder(source)
    else:
        name = format_of(source)
        contents = Contents(source.name, source.side, FORMATS[name].read(source), ((source, name),))
    warn_of_bad_times(source)
    _check_ids(contents, source)
    return replace(contents, notes=_grouped(source.notes))


def _check_ids(contents: Contents, source: Source) -> None:
    """Either every row has an id of its own, or no row has one."""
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
        raise source.error(describe_duplicates(ids) + hint)


def _grouped(notes: list[Note]) -> tuple[str, ...]:
    """Gives each note once, with the first file that it is about and the number of others."""
    files: dict[str, list[str]] = {}
    for file, text in dict.fromkeys(notes):
        files.setdefault(text, []).append(file)
    return tuple(
        f"{first} and {len(others):,} more: {text}" if others else f"{first}: {text}"
        for text, (first, *others) in files.items()
    )


def _read_folder(folder: Source) -> Contents:
    paths = _files_in(folder)
    if (kaldi := os.path.join(folder.path, "text")) in paths:
        return read(replace(folder, path=kaldi, format=folder.format or "kaldi"))
    chosen = _transcript_files(folder, paths)
    names = _recording_names(folder, chosen)
    rows, files, size = [], [], 0
    for path, name, audio in zip(chosen, names, _audio_beside(paths, chosen), strict=True):
        source = replace(folder, path=path)
        size += len(source.data)
        folder.check_size(size)
        files.append((source, format_of(source)))
        rows += _rows_in_folder(*files[-1], name, audio)
    has_row_per_file = folder.role != "pairs" and [row.id for row in rows] == names
    return Contents(folder.name, folder.side, rows, tuple(files), has_row_per_file=has_row_per_file)


def _files_in(folder: Source) -> list[str]:
    """The paths of the files in a folder and its subfolders, but for hidden and temporary ones."""

    def refuse(error: OSError) -> None:
        raise folder.error(f"cannot read {error.filename}: {error.strerror}.")

    paths, links = [], []
    for parent, subfolders, names in os.walk(folder.path, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        links += [name for name in subfolders if os.path.islink(os.path.join(parent, name))]
        paths += [os.path.join(parent, name) for name in names if not name.startswith((".", "~$"))]
    if links:  # They may lead in a circle, or to a folder that is read already.
        folder.warn(f"Linked subfolders were left out, {len(links):,} in all: {first_few(sorted(links))}.")
    return sorted(paths)


def _transcript_files(folder: Source, paths: list[str]) -> list[str]:
    """Chooses the files that hold transcripts, and warns of those that are passed over."""
    if released := release_transcripts(paths):
        return released
    others = [path for path in paths if ending(path) not in AUDIO_ENDINGS and not path.endswith(CLASS_FILE_ENDING)]
    known = [path for path in others if ending(path) in FORMAT_BY_ENDING]
    if not known and folder.format:
        known = others
    if not known:
        raise folder.error("the folder has no file with a transcript's ending, such as .txt. Give their --format.")
    if unread := sorted(set(others) - set(known)):
        folder.warn(f"Not read as transcripts, {len(unread):,} in all: {first_few(map(file_name, unread))}.")
    if not folder.format:
        return known
    # Whisper saves each recording in five formats side by side, and --format picks one.
    named = folder.format if folder.format in FORMAT_BY_ENDING.values() else None
    chosen = [path for path in known if named_format(path) == named] or known
    recordings = set(map(_without_endings, chosen))
    if passed_over := [file_name(path) for path in known if _without_endings(path) not in recordings]:
        folder.warn(f"Left out for another format, {len(passed_over):,} in all: {first_few(passed_over)}.")
    return chosen


def _recording_names(folder: Source, paths: list[str]) -> list[str]:
    """The files' names, with their subfolders where names repeat, as in speaker1/001.txt and speaker2/001.txt."""
    names = list(map(recording_name, paths))
    if len(set(map(_without_endings, paths))) == len(set(names)):
        return names
    return [Path(_without_endings(path)).relative_to(folder.path).as_posix() for path in paths]


def _audio_beside(paths: list[str], transcripts: list[str]) -> list[str | None]:
    """For each transcript, the audio file of the same name, if there is one."""
    audio = {os.path.splitext(path)[0]: os.path.abspath(path) for path in paths if ending(path) in AUDIO_ENDINGS}
    return [audio.get(_without_endings(path)) for path in transcripts]


def _without_endings(path: str) -> str:
    return os.path.join(os.path.dirname(path), recording_name(path))


def _rows_in_folder(source: Source, format_name: str, name: str, audio: str | None) -> list[Row]:
    """Reads a folder's file as one row with this name, unless it has its own ids or names several recordings."""
    rows = FORMATS[format_name].read(source)
    if rows and rows[0].id is not None and not rows[0].is_whole_file:
        return rows
    transcripts = [row.transcript(source.side) for row in rows]
    is_timed = any(segment.start is not None for transcript in transcripts for segment in transcript.segments)
    if source.role != "pairs" and is_timed and len({row.metadata.get("recording") for row in rows}) > 1:
        return rows
    if not rows and format_name == "json":
        raise source.error("it is empty, as a failed request leaves it. Without it, --missing decides.")
    if len(rows) != 1:
        if source.role == "pairs":
            raise source.error("in a folder, a file of several pairs needs an id column.")
        stripped = [own if own.segments else Transcript(own.text.strip()) for own in transcripts]
        rows = [whole_file_row(source, Transcript.joined(stripped))]
    metadata = {**rows[0].metadata, "audio": audio} if audio else rows[0].metadata
    return [replace(rows[0], id=name, metadata=metadata, is_whole_file=False)]
