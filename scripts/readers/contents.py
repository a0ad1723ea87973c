"""Reads all that a file or a folder holds."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from asrscore.metrics.transcripts.file_names import (
    AUDIO_ENDINGS,
    FORMAT_BY_ENDING,
    ending,
    file_name,
    is_librispeech,
    named_format,
    recording_name,
)
from asrscore.metrics.transcripts.joining import duplicates
from asrscore.metrics.transcripts.transcript import Row, Side
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.formats import FORMATS, format_of
from asrscore.scripts.readers.lines import document, lines_joined
from asrscore.scripts.readers.source import STANDARD_INPUT, Note, Source


@dataclass(frozen=True)
class Contents:
    """What one file or folder holds."""

    name: str
    side: Side
    rows: list[Row]
    # Each file with its format. Rows that a command made itself have none.
    files: tuple[tuple[Source, str], ...] = ()
    notes: tuple[str, ...] = ()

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
    if source.path != STANDARD_INPUT and os.path.isdir(source.path):
        contents = _read_folder(source)
    else:
        name = format_of(source)
        contents = Contents(source.name, source.side, FORMATS[name].read(source), ((source, name),))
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
    paths = _files_in(folder)
    if (kaldi := os.path.join(folder.path, "text")) in paths:
        return read(replace(folder, path=kaldi, format=folder.format or "kaldi"))
    chosen = _transcript_files(folder, paths)
    names = [recording_name(path) for path in chosen]
    # The same name in several subfolders, such as speaker1/001.txt and speaker2/001.txt.
    if len({(os.path.dirname(path), name) for path, name in zip(chosen, names, strict=True)}) > len(set(names)):
        names = [(Path(p).parent.relative_to(folder.path) / n).as_posix() for p, n in zip(chosen, names, strict=True)]
    audio = {os.path.splitext(path)[0]: os.path.abspath(path) for path in paths if ending(path) in AUDIO_ENDINGS}
    rows, files, size = [], [], 0
    for path, name in zip(chosen, names, strict=True):
        source = replace(folder, path=path)
        folder.check_size(size := size + len(source.data))
        files.append((source, format_of(source)))
        sound = audio.get(os.path.join(os.path.dirname(path), recording_name(path)))
        rows += _recording(*files[-1], name, sound)
    return Contents(folder.name, folder.side, rows, tuple(files))


def _files_in(folder: Source) -> list[str]:
    def refuse(error: OSError) -> None:
        raise folder.error(f"cannot read {error.filename}: {error.strerror}.")

    paths = []
    for parent, subfolders, names in os.walk(folder.path, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        paths += [os.path.join(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(paths)


def _transcript_files(folder: Source, paths: list[str]) -> list[str]:
    if librispeech := list(filter(is_librispeech, paths)):
        return librispeech
    others = [path for path in paths if ending(path) not in AUDIO_ENDINGS]
    known = [path for path in others if ending(path) in FORMAT_BY_ENDING] or (others if folder.format else [])
    if not known:
        raise folder.error("the folder has no file with a transcript's ending, such as .txt. Give their --format.")
    if unread := sorted(set(others) - set(known)):
        folder.warn(f"not read as transcripts, {len(unread):,} in all: {first_few(map(file_name, unread))}.")
    # Whisper saves each recording in five formats side by side, and --format picks one.
    named = folder.format if folder.format in FORMAT_BY_ENDING.values() else None
    return [path for path in known if folder.format and named_format(path) == named] or known


def _recording(source: Source, format_name: str, name: str, audio: str | None) -> list[Row]:
    """One row with the file's name, unless the file has ids of its own."""
    rows = FORMATS[format_name].read(source)
    if rows and rows[0].id is not None and not rows[0].is_whole_file:
        return rows
    if not rows and format_name == "json":
        raise source.error("it is empty, as a failed request leaves it. Without it, --missing decides.")
    if len(rows) != 1:
        if source.role == "pairs":
            raise source.error("in a folder, a file of several pairs needs an id column.")
        rows = [document(source, lines_joined(row.transcript(source.side).text for row in rows))]
    metadata = {**rows[0].metadata, "audio": audio} if audio else rows[0].metadata
    return [replace(rows[0], id=name, metadata=metadata, is_whole_file=False)]
