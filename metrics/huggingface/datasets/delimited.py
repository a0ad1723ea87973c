"""Reads a repository's CSV and TSV files as any other such file is read.

datasets' own loader lets a bare quotation mark swallow rows, fills short rows, and turns "NA" into None.
"""

import gzip
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import datasets
from datasets.utils.file_utils import xopen

from asrscore.metrics.transcripts.cells import SEPARATORS, split_cells
from asrscore.metrics.transcripts.columns import Columns
from asrscore.metrics.transcripts.decoding import decode, with_plain_line_ends
from asrscore.metrics.transcripts.headers import find_header
from asrscore.metrics.transcripts.table_body import named_cells
from asrscore.metrics.transcripts.table_source import Cells, filled_cells
from asrscore.normalizers.errors import InputError, first_few, warn

_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
# What a card may set without asking for a dialect that only pandas reads.
_PLAIN_SETTINGS = frozenset(
    ["name", "version", "data_dir", "data_files", "description", "features", "sep", "delimiter", "encoding"]
)


@dataclass(frozen=True)
class TableFile:
    path: str
    columns: Columns
    encoding: str
    notes: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        with xopen(self.path, "rb") as file:  # It opens the Hub's addresses too.
            data = file.read()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        try:
            text = decode(data, self.path, self.encoding)
        except InputError:
            raise self.error(f"it is not {self.encoding} text. Save it as UTF-8.") from None
        if "\0" in text:
            raise self.error("it holds NUL characters. Save it as UTF-8.")
        return with_plain_line_ends(text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    def error(self, cause: str, place: str = "") -> InputError:
        return InputError(cause, place=f"{self.path}, {place}" if place else self.path)

    def note(self, text: str) -> None:
        self.notes.append(f"{os.path.basename(self.path)}: {text}")

    def warn(self, text: str) -> None:
        self.note(text)
        warn(self.notes[-1])

    def read(self, separator: str) -> tuple[list[str], list[Cells]]:
        """With no usual name in the file, its first row is the header."""
        lines = split_cells(self, separator)
        known, header = find_header(self, [cells for _, cells in lines])
        if not known:
            lines = [line for line in lines if filled_cells(line[1])]
        if not lines:
            return [], []
        names, rows = named_cells(self, lines, header)
        return names, [cells for _, cells in rows]


@dataclass
class TableSplits(Mapping[str, Any]):
    """Each split is read when it is first asked for."""

    files: Mapping[str, Sequence[str]]
    columns: Columns
    separator: str = ","
    encoding: str = "utf-8"
    # Whether "file_name" becomes the column "audio", as in an audio folder.
    has_audio: bool = False
    # Of each split that was read.
    notes: dict[str, list[str]] = field(default_factory=dict)
    _read: dict[str, Any] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, split: str) -> Any:
        if split not in self._read:
            self._read[split] = self._dataset(self.files[split], self.notes.setdefault(split, []))
        return self._read[split]

    def _dataset(self, paths: Sequence[str], notes: list[str]) -> Any:
        table: dict[str, list[Any]] = {}
        for path in paths:
            file = TableFile(path, self.columns, self.encoding, notes)
            names, rows = file.read(self.separator)
            if table and names and set(names) != set(table):
                raise file.error(f"its columns differ from those of the split's other files: {first_few(table)}.")
            for name in names:
                cells = [row[name] for row in rows]
                if self.has_audio and _audio_column(name):
                    cells = [os.path.join(os.path.dirname(path), cell.replace("\\", "/")) for cell in cells]
                table.setdefault(name, []).extend(cells)
        dataset = datasets.Dataset.from_dict(table)
        for name in table:
            if self.has_audio and (audio := _audio_column(name)):
                dataset = dataset.rename_column(name, audio).cast_column(audio, datasets.Audio())
        return dataset


def table_splits(config: Any, columns: Columns) -> TableSplits | None:
    """From the config of datasets' CSV loader. None for archives, and where a card sets a dialect of its own."""
    files = {str(split): list(paths) for split, paths in config.data_files.items()}
    default = type(config)()
    changed = {each.name for each in fields(config) if getattr(config, each.name) != getattr(default, each.name)}
    if changed - _PLAIN_SETTINGS or config.sep not in list(SEPARATORS) or not are_tables(files):
        return None
    return TableSplits(files, columns, config.sep, config.encoding or "utf-8")


def are_tables(files: Mapping[str, Sequence[str]]) -> bool:
    return all(path.lower().endswith(_ENDINGS) for paths in files.values() for path in paths)


def _audio_column(name: str) -> str | None:
    """
    >>> [_audio_column(name) for name in ("file_name", "noisy_file_name", "text")]
    ['audio', 'noisy', None]
    """
    if name == "file_name":
        return "audio"
    return name.removesuffix("_file_name") if name.endswith("_file_name") else None
