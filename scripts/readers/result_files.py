"""Finds the files of pairs in folders of results."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrscore.metrics.transcripts.file_names import named_format
from asrscore.normalizers.errors import InputError
from asrscore.scripts.readers.formats import FORMATS


@dataclass(frozen=True)
class ResultFile:
    path: str
    # The name that the user gave its system.
    system: str | None = None
    # Whether it came from a folder, and not from the user.
    was_found: bool = False
    is_in_subfolder: bool = False


def find_files(given: Sequence[tuple[str | None, str]]) -> tuple[list[ResultFile], list[str]]:
    """The files for these names and paths, and notes of those that are passed over."""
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
            more = f" and {len(others) - 20:,} more" if others[20:] else ""
            notes.append(f"Passed over, as not files of pairs: {', '.join(others[:20])}{more}.")
    return files, notes


def _files_under(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """Links are followed, except back to a folder above. Hidden files are other programs' own."""
    real = os.path.realpath(folder)
    if real in above:
        return
    for name in sorted(name for name in os.listdir(folder) if not name.startswith(".")):
        path = os.path.join(folder, name)
        yield from _files_under(path, (*above, real)) if os.path.isdir(path) else [path]


def _may_hold_pairs(path: str) -> bool:
    name = named_format(path)
    return name is not None and FORMATS[name].holds_pairs
