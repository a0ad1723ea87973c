"""Reads files of results, and tells the system and the test set of each: its cell in a table."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from asrscore.metrics.transcripts.file_names import file_name, named_format, recording_name
from asrscore.normalizers.errors import InputError
from asrscore.scripts.readers.benchmark_runs import rows_by_run
from asrscore.scripts.readers.corpora import Reading, read_system, read_systems
from asrscore.scripts.readers.options import ReadOptions
from asrscore.scripts.readers.result_files import ResultFile

_LEADERBOARD = re.compile(r"MODEL_(.+?)_DATASET_(.+)")
"""
>>> _LEADERBOARD.fullmatch("MODEL_openai-whisper-tiny_DATASET_ami_test").groups()
('openai-whisper-tiny', 'ami_test')
"""


@dataclass(frozen=True)
class Cell:
    system: str
    test_set: str
    file: ResultFile
    reading: Reading
    # Whether the set is only the file's name, which may well be a system's.
    is_guess: bool = False


def read_cells(
    files: Sequence[ResultFile], references: str | None, options: ReadOptions
) -> tuple[list[Cell], list[str]]:
    """The cells, and notes on how the files were taken."""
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
            cells += _cells_of(file, options)
        except InputError as error:
            # Folders also hold settings and summaries. JSON Lines are results, and damage to them must stop the run.
            if not file.was_found or named_format(file.path) == "jsonl":
                raise
            notes.append(f"Passed over {_folder(file)}/{file_name(file.path)}: {_cause(error, file)}")
    if not cells:
        raise InputError(" ".join(["No file of pairs could be read.", *notes]))
    if _are_systems_of_one_set(guesses := [cell for cell in cells if cell.is_guess and not cell.file.system]):
        folder = guesses[0].system
        notes.append(f"The files in {folder} share their references, so each is taken for a system on one set.")
        cells = [
            replace(c, system=c.test_set, test_set=folder) if c.is_guess and not c.file.system else c for c in cells
        ]
    return _checked(_with_shared_sets(cells)), notes


def _cells_of(file: ResultFile, options: ReadOptions) -> Iterator[Cell]:
    reading = read_system(file.path, None, None, options)
    name = recording_name(file.path)
    if match := _LEADERBOARD.fullmatch(name):
        yield Cell(file.system or match[1], match[2], file, reading)
    elif runs := rows_by_run(file.path, reading.corpus, options):
        for (model, test_set), rows in runs.items():
            corpus = reading.corpus.select(rows)
            if unreadable := sum(map(bool, corpus.metadata.get("error", ()))):
                note = f"{unreadable:,} of {len(rows):,} clips could not be read, and count as empty predictions."
                corpus = replace(corpus, notes=(*corpus.notes, note))
            yield Cell(file.system or model, test_set, file, replace(reading, corpus=corpus))
    else:
        yield Cell(file.system or _folder(file), name, file, reading, is_guess=True)


def _are_systems_of_one_set(cells: Sequence[Cell]) -> bool:
    """One folder of files with the same references is set/system.jsonl, and not system/set.jsonl."""
    folders = {os.path.dirname(os.path.abspath(cell.file.path)) for cell in cells}
    if len(cells) < 2 or len(folders) > 1 or any(cell.file.is_in_subfolder for cell in cells):
        return False
    return len(_by_references(cells)) == 1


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


def _cause(error: InputError, file: ResultFile) -> str:
    """Without the path or the quoted transcripts, since a table's notes are published with it."""
    return re.split(r"[.;] ", str(error).removeprefix(file.path).lstrip(":, "))[0].rstrip(".") + "."


def _is_loose(cell: Cell) -> bool:
    return cell.is_guess and bool(cell.file.system) and not cell.file.was_found


def _by_references(cells: Sequence[Cell]) -> list[list[int]]:
    """The places of cells that share most of their references. A few lost or corrected rows make no other set."""
    groups: dict[frozenset[str], list[int]] = {}
    for place, cell in enumerate(cells):
        own = frozenset("".join(filter(str.isalnum, str(text).casefold())) for text in cell.reading.corpus.references)
        like = next((other for other in groups if 2 * len(own & other) > min(len(own), len(other))), own)
        groups.setdefault(like, []).append(place)
    return list(groups.values())


def _folder(file: ResultFile) -> str:
    return os.path.basename(os.path.dirname(os.path.abspath(file.path))) or "/"


def _checked(cells: list[Cell]) -> list[Cell]:
    seen: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        if (first := seen.setdefault((cell.system, cell.test_set), cell)) is not cell:
            raise InputError(
                f"{first.file.path} and {cell.file.path} both hold the system {cell.system!r} on the set "
                f"{cell.test_set!r}. Leave one out, or name its system as NAME=FILE."
            )
    return cells
