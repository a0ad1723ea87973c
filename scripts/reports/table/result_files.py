"""Finds and reads files of results, and tells the system and the test set of each: its cell in the table.

They come from an Open ASR Leaderboard file's name, from the lines of a benchmark's run, or else from the path.
"""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.file_names import file_name, named_format, recording_name
from asrscore.metrics.corpus.transcript import Reference
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.reading import Reading, read_system, read_systems
from asrscore.metrics.readers.source import ReadOptions, Source

# The layouts: what the name of a folder, and that of a file in it, stand for.
SYSTEM_SET = "system/set"
SET_SYSTEM = "set/system"
_LEADERBOARD = re.compile(r"MODEL_(.+?)_DATASET_(.+)")
"""
>>> _LEADERBOARD.fullmatch("MODEL_openai-whisper-tiny_DATASET_ami_test").groups()
('openai-whisper-tiny', 'ami_test')
"""
# The names of these benchmarks' sets need no language.
_ENGLISH_BENCHMARKS = ("librispeech", "open-asr-leaderboard")
# How many of the files that were passed over a note names.
_NAMED_FILES = 20


@dataclass(frozen=True)
class ResultFile:
    path: str
    # The name that the user gave its system.
    system: str | None = None
    # Whether it was found in a folder, and not named by the user.
    was_found: bool = False
    is_in_subfolder: bool = False


@dataclass(frozen=True)
class Cell:
    """The rows of one system on one set, as they were read."""

    system: str
    test_set: str
    file: ResultFile
    reading: Reading
    # Whether the set is only the file's name, which may well be a system's.
    is_guess: bool = False
    # Known only for a benchmark's run, which records its language.
    language: str | None = None


def find_files(given: Sequence[tuple[str | None, str]]) -> tuple[list[ResultFile], list[str]]:
    """The files at these paths, each given with its system's name or None, and notes on those passed over."""
    files: list[ResultFile] = []
    notes = []
    for system, path in given:
        if not os.path.isdir(path):
            files.append(ResultFile(path, system))
            continue
        inside = list(_files_under(path))
        tables = [file for file in inside if _may_hold_pairs(file)]
        if not tables:
            raise InputError(f"{path} has no file of pairs, such as system/set.jsonl.")
        files += [ResultFile(file, system, True, os.sep in os.path.relpath(file, path)) for file in tables]
        if others := [os.path.relpath(file, path) for file in inside if not _may_hold_pairs(file)]:
            more = f" and {len(others) - _NAMED_FILES:,} more" if others[_NAMED_FILES:] else ""
            notes.append(f"Passed over, as not files of pairs: {', '.join(others[:_NAMED_FILES])}{more}.")
    return files, notes


def _files_under(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """Follows links, except back to a folder above. Hidden files are left out, as they belong to other programs."""
    real = os.path.realpath(folder)
    if real in above:
        return
    for name in sorted(name for name in os.listdir(folder) if not name.startswith(".")):
        path = os.path.join(folder, name)
        yield from _files_under(path, (*above, real)) if os.path.isdir(path) else [path]


def _may_hold_pairs(path: str) -> bool:
    name = named_format(path)
    return name is not None and FORMATS[name].holds_pairs


def read_cells(
    files: Sequence[ResultFile], references: str | None, options: ReadOptions, layout: str | None = None
) -> tuple[list[Cell], list[str]]:
    """The cells, and notes on how the files were taken. With `references`, each file is a system on that one set."""
    notes: list[str] = []
    if references:
        readings = read_systems([file.path for file in files], references, options).items()
        test_set = recording_name(os.path.abspath(references))
        cells = [
            Cell(file.system or name, test_set, file, reading)
            for file, (name, reading) in zip(files, readings, strict=True)
        ]
        return _checked(cells), notes
    cells = []
    for file in files:
        try:
            cells += _cells_of(file, options, layout)
        except InputError as error:
            # Folders also hold settings and summaries. JSON Lines are results, and damage to them must stop the run.
            if not file.was_found or named_format(file.path) == "jsonl":
                raise
            notes.append(f"Passed over {_folder(file)}/{file_name(file.path)}: {_cause(error, file)}")
    if not cells:
        raise InputError(" ".join(["No file of pairs could be read.", *notes]))
    guesses = [cell for cell in cells if cell.is_guess and not cell.file.system]
    if _layout(guesses) == SET_SYSTEM:
        folders = ", ".join(dict.fromkeys(cell.system for cell in guesses))
        notes.append(f"The files in {folders} share their references, so each is taken for a system on one set.")
        cells = [
            replace(c, system=c.test_set, test_set=c.system) if c.is_guess and not c.file.system else c for c in cells
        ]
    return _checked(_with_shared_sets(cells)), notes


def _cells_of(file: ResultFile, options: ReadOptions, layout: str | None) -> Iterator[Cell]:
    reading = read_system(file.path, None, None, options)
    name = recording_name(file.path)
    if match := _LEADERBOARD.fullmatch(name):
        yield Cell(file.system or match[1], match[2], file, reading)
    elif runs := _rows_by_run(file.path, reading.corpus, options):
        for (model, test_set, language), rows in runs.items():
            corpus = reading.corpus.select(rows)
            if unreadable := sum(map(bool, corpus.metadata.get("error", ()))):
                note = f"{unreadable:,} of {len(rows):,} clips could not be read, and count as empty predictions."
                corpus = replace(corpus, notes=(*corpus.notes, note))
            yield Cell(file.system or model, test_set, file, replace(reading, corpus=corpus), language=language)
    elif layout == SET_SYSTEM:
        yield Cell(file.system or name, _folder(file), file, reading)
    else:
        yield Cell(file.system or _folder(file), name, file, reading, is_guess=layout is None)


def _cause(error: InputError, file: ResultFile) -> str:
    """The error's first sentence, without the path or any transcript, since a table's notes are published with it."""
    return re.split(r"[.;] ", str(error).removeprefix(file.path).lstrip(":, "))[0].rstrip(".") + "."


class _Run(NamedTuple):
    model: str
    test_set: str
    language: str | None


def _rows_by_run(path: str, corpus: Corpus, options: ReadOptions) -> dict[_Run, list[int]]:
    """The rows of an `asrscore benchmark --output` file, by model and set. Empty for any other file.

    A corpus keeps no nested value, so the file is read again for each line's "run".
    """
    if "split" not in corpus.metadata or not os.path.isfile(path):
        return {}
    lines = [line for line in Source.of(path, "pairs", options, "jsonl").data.split(b"\n") if line.strip()]
    try:
        entries = list(map(json.loads, lines))
        runs = list(map(_run_of, entries if len(entries) == len(corpus) else _without_later_chunks(entries)))
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}
    rows: dict[_Run, list[int]] = {}
    for row, run in enumerate(runs):
        rows.setdefault(run, []).append(row)
    return rows if len(runs) == len(corpus) else {}


def _without_later_chunks(entries: list[Any]) -> Iterator[Any]:
    """Keeps the first chunk of each recording, since the corpus has joined all its chunks into one row there."""
    recordings = set()
    for entry in entries:
        if "parent_id" not in entry:
            yield entry
        elif entry["parent_id"] not in recordings:
            recordings.add(entry["parent_id"])
            yield entry


def _run_of(entry: Any) -> _Run:
    run = entry["run"]
    source = recording_name(str(run["data"])) if run["benchmark"] == "custom" else run["benchmark"]
    language = None if source in _ENGLISH_BENCHMARKS else run.get("language")
    parts = source, run.get("config") or language, entry["split"]
    return _Run(str(run["model"]), " ".join(str(part) for part in parts if part), language and str(language))


def _layout(cells: Sequence[Cell]) -> str:
    """Tells the layout from the references, which the files of one set share.

    If files in one folder share them, the folder is a set. If files of one name share them, the name is a set.
    """
    groups = _by_references(cells)
    folder_shares, folder_differs = _share_and_differ(cells, groups, _folder_path)
    name_shares, name_differs = _share_and_differ(cells, groups, lambda file: recording_name(file.path))
    if not folder_shares and (name_shares or not name_differs):
        return SYSTEM_SET
    if folder_differs and not name_differs:
        return SYSTEM_SET
    # Files that are given side by side, with no folders below, are there to be compared.
    side_by_side = len({_folder_path(c.file) for c in cells}) == 1 and not any(c.file.is_in_subfolder for c in cells)
    if folder_shares and not folder_differs and (name_differs or side_by_side):
        return SET_SYSTEM
    if len(groups) == 1:  # Conditions of one set, such as clean and noisy. Nothing speaks against the usual layout.
        return SYSTEM_SET
    folder, name = cells[0].system, cells[0].test_set
    raise InputError(
        f"The references do not show whether {cells[0].file.path} holds the system {folder!r} on the set {name!r}, "
        f"or the system {name!r} on the set {folder!r}. Say --layout {SYSTEM_SET} or --layout {SET_SYSTEM}."
    )


def _share_and_differ(
    cells: Sequence[Cell], groups: Sequence[Sequence[int]], key: Callable[[ResultFile], str]
) -> tuple[bool, bool]:
    """Whether any two files with one key share their references, and whether any two with one key do not."""
    keys = [{key(cells[place].file) for place in group} for group in groups]
    counted_by_group = sum(map(len, keys))
    return counted_by_group < len(cells), counted_by_group > len(set().union(*keys))


def _with_shared_sets(cells: list[Cell]) -> list[Cell]:
    """NAME=FILE says nothing of the set, so such a file joins the other systems that have its references."""
    if not any(map(_is_loose, cells)):
        return cells
    alike = _by_references(cells)
    shared = list(cells)
    for places in alike:
        group = [cells[place] for place in places]
        # One system with the same references twice has two conditions, such as clean and noisy.
        if len({cell.system for cell in group}) < len(group) or len({cell.test_set for cell in group}) == 1:
            continue
        loose = [place for place in places if _is_loose(cells[place])]
        fallback = _folder(group[0].file) if len(alike) == 1 else group[0].test_set
        test_set = next((cells[place].test_set for place in places if place not in loose), fallback)
        for place in loose:
            shared[place] = replace(cells[place], test_set=test_set)
    return shared


def _is_loose(cell: Cell) -> bool:
    """Whether the user gave the file as NAME=FILE, and nothing but its file name stands for its set."""
    return cell.is_guess and bool(cell.file.system) and not cell.file.was_found


def _by_references(cells: Sequence[Cell]) -> list[list[int]]:
    """The cells' positions, in groups that share most references. A few lost or corrected rows make no new set."""
    groups: dict[frozenset[str], list[int]] = {}
    for place, cell in enumerate(cells):
        own = frozenset(map(reference_key, cell.reading.corpus.references))
        like = next((other for other in groups if 2 * len(own & other) > min(len(own), len(other))), own)
        groups.setdefault(like, []).append(place)
    return list(groups.values())


def reference_key(reference: Reference) -> str:
    """Identifies a row across systems' files, which may each have their own ids, case and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", str(reference)).casefold()))


def _checked(cells: list[Cell]) -> list[Cell]:
    """Refuses two files for one cell."""
    seen: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        if (first := seen.setdefault((cell.system, cell.test_set), cell)) is not cell:
            raise InputError(
                f"{first.file.path} and {cell.file.path} both hold the system {cell.system!r} on the set "
                f"{cell.test_set!r}. Leave one out, or name its system as NAME=FILE."
            )
    return cells


def _folder(file: ResultFile) -> str:
    return os.path.basename(_folder_path(file)) or "/"


def _folder_path(file: ResultFile) -> str:
    return os.path.dirname(os.path.abspath(file.path))
