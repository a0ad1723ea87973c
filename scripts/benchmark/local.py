"""Finds a split in what --data names, and reads the clips of a corpus's own folders, tables or manifest."""

import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, ending, file_name
from asrscore.metrics.corpus.seconds import read_durations
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.releases import is_spontaneous
from asrscore.scripts.benchmark.language_names import name_for
from asrscore.scripts.benchmark.request import Clip, Request

_SPLIT_WORDS = frozenset(["train", "dev", "validation", "test"])
_CARD_WITH_CONFIGS = re.compile(rb"^configs:", re.MULTILINE)


def is_repository(path: Path) -> bool:
    """Tells whether the folder is a copy of a Hub repository whose card lists configs, or is from save_to_disk."""
    card = path / "README.md"
    has_card = card.is_file() and _CARD_WITH_CONFIGS.search(card.read_bytes())
    return bool(has_card) or any((path / mark).is_file() for mark in ("dataset_dict.json", "state.json"))


def parquet_files(request: Request, path: Path) -> list[Path]:
    """Returns the Parquet files whose paths name this split, or all of them if no path names any split."""
    if path.is_file():
        request.check_alone(path)
        return [path] if path.suffix.lower() == ".parquet" else []
    files = {file: _words(f"{path.name}/{file.relative_to(path)}") for file in sorted(path.rglob("*.parquet"))}
    if not any(_words(str(file.relative_to(path))) & _SPLIT_WORDS for file in files):
        found = list(files)
        if found:
            request.check_alone(path)
    else:
        config = request.data.config or request.place.config or ""
        names = _words(request.split), _words(f"{config}/{request.place.split}")
        found = [file for file, words in files.items() if any(name <= words for name in names)]
        if not found:
            raise InputError(f"None of the Parquet files in {path} is named for the split {request.split!r}.")
    folders = {file.parent for file in found}
    if len(folders) > 1:
        raise InputError(f"The Parquet files are in several folders. Name one with --data, such as {min(folders)}.")
    return found


def local_clips(request: Request, path: Path) -> list[Clip]:
    """Reads a split that is neither a repository nor Parquet, with the readers that `asrscore score` uses."""
    rows = _from_tables(request, path) if path.is_dir() else []
    if not rows:
        place = _place_of_split(request, path)
        rows = _rows(request, place)
        if place.is_dir() and request.data.needs_audio:
            _warn_of_audio_without_transcript(request, place, rows)
    clips = _clips(rows)
    if request.data.needs_audio and not any(clip.audio.file for clip in clips):
        raise InputError(f"{path} names no audio files, so there is nothing for --model to transcribe.")
    return clips


def _from_tables(request: Request, path: Path) -> list[Row]:
    """Reads the split's table, or returns no rows if there is none.

    Common Voice and FLEURS have a table for each split, perhaps in a folder for each language.
    """
    folders = {folder.name: folder for folder in sorted(path.iterdir()) if _table_in(folder, request.split)}
    if not _table_in(path, request.split):
        # Common Voice Spontaneous ends its folders' names with the language.
        by_language = {name.rsplit("-", 1)[-1] if "corpus" in name else name: name for name in folders}
        language = name_for(request.data.language or "", by_language, "folder", "--config")
        chosen = request.data.config or by_language.get(language or "")
        if chosen not in folders:
            return []
        path = folders[chosen]
    table = _table_in(path, request.split)
    if table is None:
        return []
    rows = _rows(request, table)
    if is_spontaneous(table.name):  # One table holds every split.
        rows = [row for row in rows if row.metadata.get("split") == request.split]
        if not rows:
            raise InputError(f"{table} has no row whose split is {request.split!r}.")
    for audio in (path.absolute() / "clips", path.absolute() / "audios"):
        if audio.is_dir():
            return [_with_audio_in(audio, row) for row in rows]
    return rows


def _table_in(folder: Path, split: str) -> Path | None:
    # FLEURS calls its split dev in the release, and validation on the Hub.
    names = [split, "dev"] if split == "validation" else [split]
    tables = [*(folder / f"{name}.tsv" for name in names), *sorted(folder.glob("ss-corpus-*.tsv"))]
    return next((table for table in tables if table.is_file()), None)


def _with_audio_in(folder: Path, row: Row) -> Row:
    clip = folder / file_name(row.metadata.get("audio", ""))
    return replace(row, metadata={**row.metadata, "audio": str(clip)})


def _place_of_split(request: Request, path: Path) -> Path:
    """Returns the split's own folder, or else `path` itself, unless that holds other splits."""
    if path.is_dir():
        for place in (path / request.split, path / "LibriSpeech" / request.split):
            if place.is_dir():
                return place
        parts = [part for part in (*path.glob("*"), *path.glob("*/*")) if part.suffix == ".tsv" or part.is_dir()]
        names = {part.stem for part in parts if _words(part.name) & _SPLIT_WORDS}
        if others := names | ({path.resolve().name} & request.benchmark.splits.keys() - {request.split}):
            raise InputError(f"There is no split {request.split!r} in {path}. It has: {', '.join(sorted(others))}.")
    request.check_alone(path)
    return path


def _rows(request: Request, path: Path) -> list[Row]:
    reading = request.data.reading
    found = read(Source.of(str(path), "references", reading, reading.reference_format))
    request.notes.extend(found.notes)
    has_notation = any(FORMATS[name].has_alternations for _, name in found.files)
    if has_notation and not request.data.knows_braces and any("{" in text for text in found.texts):
        raise InputError(f"{path} has braces. Say --alternations to read them as sclite does, or --no-alternations.")
    return found.rows


def _warn_of_audio_without_transcript(request: Request, folder: Path, rows: list[Row]) -> None:
    named = {row.metadata.get("audio") for row in rows}
    files = (os.path.abspath(file) for file in sorted(folder.rglob("[!.]*")) if ending(file.name) in AUDIO_ENDINGS)
    if unnamed := [file_name(file) for file in files if file not in named]:
        note = f"Audio files left out for having no transcript: {len(unnamed):,} ({first_few(unnamed)})."
        request.notes.append(note)
        warn(note)


def _clips(rows: list[Row]) -> list[Clip]:
    """Gives each row its audio. If any row of a file has an offset, as in NeMo's manifests, each is a stretch of it."""
    files = [row.metadata.get("audio") for row in rows]
    offsets = [row.metadata.get("offset") for row in rows]
    in_stretches = {file for file, offset in zip(files, offsets, strict=True) if offset not in (None, "")}
    if shared := [file for file, uses in Counter(files).items() if file and uses > 1 and file not in in_stretches]:
        warn(f"Several rows without an offset name the same audio, so each gets all of it: {first_few(shared)}.")
    starts = read_durations([offset or 0 for offset in offsets])
    return [
        Clip(row, _stretch(row, start) if file in in_stretches else Audio(file))
        for row, file, start in zip(rows, files, starts, strict=True)
    ]


def _stretch(row: Row, start: float | str | None) -> Audio:
    if not isinstance(start, float):
        raise InputError(f"The offset of {row.id!r} must be in seconds, not {row.metadata['offset']!r:.40}.")
    duration = row.metadata.get("duration")
    if isinstance(duration, str):
        raise InputError(f"The duration of {row.id!r} must be in seconds, not {duration!r:.40}.")
    return Audio(row.metadata.get("audio"), start, duration)


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", name.lower()))
