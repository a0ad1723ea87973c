"""A table of further columns, joined to the rows by id: --metadata."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.transcripts.cells import SEPARATORS, split_cells
from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.file_names import named_format
from asrscore.metrics.transcripts.joining import are_distinct, duplicates, match_ids
from asrscore.metrics.transcripts.table_source import Cells, filled_cells, listed_lines
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.readers.json_files import json_values
from asrscore.scripts.readers.source import Source


@dataclass(frozen=True)
class MetadataTable:
    name: str
    # The column that names each line, and those names.
    key: str
    ids: list[str]
    columns: dict[str, list[Any]]
    notes: tuple[str, ...] = ()

    def joined(
        self, ids: Sequence[Any] | None, present: Mapping[str, list[Any]]
    ) -> tuple[dict[str, list[Any]], list[str]]:
        """Its columns in the order of some rows, with notes. A key such as "speaker" joins by the rows' column."""
        keys = present.get(self.key, ids)
        if keys is None:
            raise InputError(f"{self.name} gives columns by id, but the transcripts have no ids.")
        distinct = list(dict.fromkeys(map(str, keys)))
        match = match_ids(distinct, self.ids)
        line_of = dict(zip(distinct, match.partners, strict=True))
        absent = [name for name, line in line_of.items() if line is None]
        if len(absent) == len(distinct):
            raise InputError(
                f"{self.name}: its {self.key!r} ({first_few(self.ids)}) matches no row ({first_few(distinct)}). "
                "Name the column of ids 'id'."
            )
        notes = [*self.notes, *match.notes]
        if absent:
            notes.append(f"It has no line for {len(absent):,} of {len(distinct):,} ids: {first_few(absent)}.")
        if replaced := [name for name in self.columns if name in present]:
            notes.append(f"Its columns replace those of the same name: {first_few(replaced)}.")
        lines = [line_of[str(key)] for key in keys]
        columns = {name: [None if n is None else cells[n] for n in lines] for name, cells in self.columns.items()}
        return columns, [f"{self.name}: {note}" for note in notes]


def read_metadata(source: Source) -> MetadataTable:
    """Its key is the column with a usual name for ids, or else the first."""
    if source.is_folder or named_format(source.path) in ("xlsx", "parquet"):
        raise source.error("--metadata takes one CSV, TSV or JSON file. Save it as CSV.")
    rows = _json_rows(source) if source.text.lstrip().startswith(("{", "[")) else _table_rows(source)
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    if len(names) < 2:
        raise source.error("--metadata needs a header, a column of ids and at least one other column.")
    key = pick_column(names, "id") or names[0]
    for place, row in rows:
        if row.get(key) in (None, ""):
            raise source.error(f"it has no {key!r}.", place)
    ids = [str(row[key]) for _, row in rows]
    if not are_distinct(ids):
        raise source.error(duplicates(ids))
    columns = {name: [row.get(name) for _, row in rows] for name in names if name != key}
    # Notes go into pages that are sent to others, so they name no folder.
    return MetadataTable(os.path.basename(source.name), key, ids, columns, tuple(text for _, text in source.notes))


def _table_rows(source: Source) -> list[tuple[str, Cells]]:
    separator = max(SEPARATORS, key=source.text.count)
    lines = [line for line in split_cells(source, separator) if filled_cells(line[1])]
    # A title fills one cell.
    start = next((n for n, (_, cells) in enumerate(lines) if len(filled_cells(cells)) > 1), None)
    if start is None:
        return []
    if start:
        source.note(f"Above the header, left out: {listed_lines(lines[:start])}.")
    header = [cell.strip() for cell in lines[start][1]]
    if not are_distinct(named := list(filter(None, header))):
        raise source.error(duplicates(named, "columns"))
    rows: list[tuple[str, Cells]] = []
    for place, cells in lines[start + 1 :]:
        if len(cells) != len(header):
            raise source.error(f"it has {len(cells)} cells, and the header {len(header)}.", place)
        rows.append((place, {name: cell.strip() for name, cell in zip(header, cells, strict=True) if name}))
    return rows


def _json_rows(source: Source) -> list[tuple[str, Cells]]:
    """Objects a line each, in a list, or under their ids."""
    rows = list(json_values(source))
    match rows:
        case [(_, list() as items)]:
            rows = [(f"item {number}", item) for number, item in enumerate(items, 1)]
        case [(_, dict() as by_id)] if all(isinstance(row, dict) for row in by_id.values()):
            rows = [(f"id {name!r:.80}", {**row, "id": name}) for name, row in by_id.items()]
    for place, row in rows:
        if not isinstance(row, dict):
            raise source.error(f"expected an object with an id and columns, not a {type(row).__name__}.", place)
    return rows
