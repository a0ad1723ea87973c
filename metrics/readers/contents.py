"""Reads one file or one folder, in whatever format, as the rows of one side or of pairs."""

import os
from collections.abc import Collection, Iterator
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
from asrscore.metrics.readers.text.cells import with_conversations
from asrscore.metrics.readers.text.kaldi import read_by_known_ids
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
        contents = Contents(source.name, source.side, _read_rows(source, name), ((source, name),))
    return _finished(contents, source)


def read_again_by_ids(source: Source, ids: Collection[str]) -> Contents | None:
    """Reads a text file as Kaldi's, if its lines mostly begin with these ids. Nothing of its first reading is kept."""
    rows = read_by_known_ids(source, ids)
    if not rows:
        return None
    source.forget_reading()
    source.note("Its lines begin with the other side's ids, and were joined by them.")
    rows = _with_plain_lines_kept(source, with_conversations(source, rows))
    return _finished(Contents(source.name, source.side, rows, ((source, "kaldi"),)), source)


def _read_rows(source: Source, format_name: str) -> list[Row]:
    rows = FORMATS[format_name].read(source)
    if FORMATS[format_name].has_cells:
        rows = with_conversations(source, rows)
    if source.format == "document" and FORMATS[format_name].holds_pairs and len(rows) > 1:
        rows = [whole_file_row(source, Transcript.joined([row.transcript(source.side) for row in rows]))]
    return _with_plain_lines_kept(source, rows) if format_name == "kaldi" and not source.format else rows


def _with_plain_lines_kept(source: Source, rows: list[Row]) -> list[Row]:
    source.plain_lines[source.name] = [row.transcript(source.side).text for row in rows]
    return rows


def _finished(contents: Contents, source: Source) -> Contents:
    warn_of_bad_times(source)
    _check_ids(contents, source)
    return replace(contents, notes=_grouped(source.notes))


def _check_ids(contents: Contents, source: Source) -> None:
    """Either every row has an id of its own, or no row has one."""
    ids = contents.ids
    if 0 < (unnamed := ids.count(None)) < len(ids):
        raise source.error(f"{unnamed:,} of its {len(ids):,} rows have no id; the first is row {ids.index(None) + 1}.")
    if not unnamed and len(set(ids)) < len(ids):
        if contents.is_in("rttm"):
            hint = " Give each recording a name of its own, in the second field of its lines."
        elif len(contents.files) > 1:
            hint = " If each recording is there in several formats, choose one with --format."
        elif FORMATS[contents.files[0][1]].holds_pairs:
            hint = " If that column is not the id, name another with --id-column, or say --id-column none."
            if any(segment.start is not None for segment in contents.segments) and source.role != "pairs":
                hint += " If it names the recording of each word or segment, give its own name as --id-column."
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
    paths, unopened = _files_in(folder)
    if (kaldi := os.path.join(folder.path, "text")) in paths:
        _note_passed_over(folder, [*paths, *unopened], [kaldi, os.path.join(folder.path, "utt2spk")])
        return read(replace(folder, path=kaldi, format=folder.format or "kaldi"))
    chosen = release_transcripts(paths) or _transcript_files(folder, paths)
    _note_passed_over(folder, [*paths, *unopened], chosen)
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


def _files_in(folder: Source) -> tuple[list[str], list[str]]:
    """The files in a folder and its subfolders, and apart from them what is hidden, temporary or a linked folder.

    A link may lead in a circle, or to a folder that is read already.
    """

    def refuse(error: OSError) -> None:
        raise folder.error(f"cannot read {error.filename}: {error.strerror}.")

    paths, unopened = [], []
    for parent, subfolders, names in os.walk(folder.path, onerror=refuse):
        links = {name for name in subfolders if os.path.islink(os.path.join(parent, name))}
        left = links | {name for name in subfolders + names if name.startswith((".", "~$", "__MACOSX"))}
        subfolders[:] = [name for name in subfolders if name not in left]
        paths += [os.path.join(parent, name) for name in names if name not in left]
        unopened += [os.path.join(parent, name) for name in left]
    return sorted(paths), sorted(unopened)


def _transcript_files(folder: Source, paths: list[str]) -> list[str]:
    others = [path for path in paths if ending(path) not in AUDIO_ENDINGS and not path.endswith(CLASS_FILE_ENDING)]
    known = [path for path in others if ending(path) in FORMAT_BY_ENDING]
    if not known and folder.format:
        known = others
    # Beside transcripts, a log tells how they were made.
    known = known or [path for path in others if ending(path) == ".log"]
    if not known:
        raise folder.error("the folder has no file with a transcript's ending, such as .txt. Give their --format.")
    # A diarizer may save RTTM beside each transcript, which has the words too.
    transcribed = [path for path in known if named_format(path) != "rttm"]
    if folder.format != "rttm" and 2 * len(transcribed) >= len(known):
        known = transcribed
    if not folder.format:
        return known
    # Whisper saves each recording in five formats side by side, and --format picks one.
    named = folder.format if folder.format in FORMAT_BY_ENDING.values() else None
    return [path for path in known if named_format(path) == named] or known


def _note_passed_over(folder: Source, paths: list[str], used: list[str]) -> None:
    """Names all that was not read, but for audio. It is a warning too if that may be another recording's transcript."""
    companions = {_without_endings(path) + CLASS_FILE_ENDING for path in used}
    unread = sorted(path for path in set(paths).difference(used, companions) if ending(path) not in AUDIO_ENDINGS)
    recordings = set(map(_without_endings, used))
    strays = [path for path in unread if _without_endings(path) not in recordings and file_name(path)[0] not in ".~"]
    if unread:
        names = (os.path.relpath(path, folder.path) for path in dict.fromkeys([*strays, *unread]))
        tell = folder.warn if strays else folder.note
        tell(f"Not read as transcripts, {len(unread):,} in all: {first_few(names)}.")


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
    # The separator stays as it was typed, since paths are compared as text and Windows has two.
    return path.removesuffix(os.path.basename(path)) + recording_name(path)


def _rows_in_folder(source: Source, format_name: str, name: str, audio: str | None) -> list[Row]:
    """Reads a folder's file as one row with this name, unless it has its own ids or names several recordings."""
    rows = _read_rows(source, format_name)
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
