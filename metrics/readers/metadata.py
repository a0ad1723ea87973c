"""Reads the table of --metadata, and joins its columns to the rows by id or by a column that both have."""

import os
from dataclasses import dataclass, replace
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import bare_name, find_column, pick_column, usual_columns
from asrscore.metrics.corpus.corpus import Corpus, group_value
from asrscore.metrics.corpus.file_names import named_format
from asrscore.metrics.corpus.joining import are_distinct, describe_duplicates, match_ids
from asrscore.metrics.corpus.seconds import read_durations
from asrscore.metrics.readers.json_files import json_values
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.delimited import SEPARATORS, split_cells
from asrscore.metrics.readers.tables.layout import Cells, column_of, filled_cells, listed_lines

_HOW_TO_NAME_THE_KEY = "Name the key 'id' if it holds the rows' ids, or else as the rows name it, such as 'speaker'."


@dataclass(frozen=True)
class _Join:
    """One way to join the table to the rows, by one of its possible keys."""

    key: str
    # For each row, its line of the table.
    lines: list[int | None]
    notes: list[str]
    # Whether only numbers tie the key to the ids. Speakers and rows may both count from 1, and match by chance.
    may_be_chance: bool


@dataclass(frozen=True)
class MetadataTable:
    name: str
    columns: dict[str, list[Any]]
    # The columns that may be the key, with their values as text. The rows decide among them.
    keys: dict[str, list[str]]
    # Whether their names say that they hold ids.
    has_ids: bool
    notes: tuple[str, ...] = ()

    @property
    def added_names(self) -> list[str]:
        return [name for name in self.columns if [name] != list(self.keys)]

    def added_to(self, corpus: Corpus) -> Corpus:
        join = self._only_join(corpus)
        others = _with_usual_names({name: cells for name, cells in self.columns.items() if name != join.key})
        added = {name: [None if n is None else cells[n] for n in join.lines] for name, cells in others.items()}
        bare_names = set(map(bare_name, added))
        kept = {name: cells for name, cells in corpus.metadata.items() if bare_name(name) not in bare_names}
        notes = [*self.notes, *join.notes]
        if replaced := [name for name in corpus.metadata if name not in kept]:
            notes.append(f"Its columns replace those of the same name: {first_few(replaced)}.")
        return replace(corpus, metadata=kept | added, notes=(*corpus.notes, *(f"{self.name}: {n}" for n in notes)))

    def _only_join(self, corpus: Corpus) -> _Join:
        """The join by the one key that fits the rows. Several keys may fit only if they give the same lines."""
        joins, errors = [], []
        for key in self.keys:
            try:
                joins.append(self._join(key, corpus))
            except InputError as error:
                errors.append(str(error))
        if not joins:
            raise InputError(f"{self.name}: {errors[0]}")
        join = min(joins, key=lambda join: join.may_be_chance)
        if rival := next((other for other in joins if other.lines != join.lines), None):
            raise InputError(
                f"{self.name}: its key could be {join.key!r} or {rival.key!r}, which give the rows different lines. "
                "If one holds the rows' ids, name it 'id'. Otherwise remove the one that is not the key."
            )
        if join.may_be_chance:
            raise InputError(
                f"{self.name}: its {join.key!r} ({first_few(self.keys[join.key])}) may number the rows or something "
                f"else. {_HOW_TO_NAME_THE_KEY}"
            )
        return join

    def _join(self, key: str, corpus: Corpus) -> _Join:
        column = _shared_column(key, corpus)
        if not column and not self.has_ids and pick_column([key], "speaker"):
            raise InputError(
                f"Its {key!r} names speakers, and the rows have none. "
                "Give them a column 'speaker', or use --id-pattern or --utt2spk. "
                "If it holds the rows' ids, name it 'id'."
            )
        values = corpus.metadata[column] if column else corpus.ids
        if values is None:
            raise InputError(f"The transcripts have no ids, and no column {key!r}.")
        names = list(map(_key_text, values))
        distinct = list(dict.fromkeys(names))
        match = match_ids(distinct, self.keys[key])
        line_of = dict(zip(distinct, match.partners, strict=True))
        absent = [name for name, line in line_of.items() if line is None]
        if len(absent) == len(distinct):
            raise InputError(
                f"Its {key!r} ({first_few(self.keys[key])}) matches no row's {column or 'id'} "
                f"({first_few(distinct)}). {_HOW_TO_NAME_THE_KEY}"
            )
        notes = list(match.notes)
        if absent:
            kind = f"values of {column!r}" if column else "ids"
            notes.append(f"It has no line for {len(absent):,} of {len(distinct):,} {kind}: {first_few(absent)}.")
        matched = (self.keys[key][line] for line in match.partners if line is not None)
        may_be_chance = not (column or self.has_ids) and all(map(str.isdecimal, matched))
        return _Join(key, [line_of[name] for name in names], notes, may_be_chance)


def read_metadata(source: Source) -> MetadataTable:
    """The key is the column of ids. Without one, it may be the speaker, the recording or the first column."""
    if source.is_folder or named_format(source.path) in ("xlsx", "parquet"):
        raise source.error("--metadata takes one CSV, TSV or JSON file. Save it as CSV.")
    rows = _json_rows(source) if source.text.lstrip().startswith(("{", "[")) else _table_rows(source)
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    if len(names) < 2:
        raise source.error("--metadata needs a header, a column of ids and at least one other column.")
    named = source.columns.id and find_column(names, source.columns.id)
    ids = [named] if named else usual_columns(names, "id")
    keys, errors = {}, []
    for key in ids or [*usual_columns(names, "speaker"), *usual_columns(names, "recording"), names[0]]:
        try:
            keys[key] = _key_values(source, rows, key)
        except InputError as error:
            errors.append(error)
    if not keys:
        raise errors[0]
    columns = {name: column_of(rows, name) for name in names}
    # Notes go into pages that are sent to others, so they name no folder.
    notes = tuple(text for _, text in source.notes)
    return MetadataTable(os.path.basename(source.name), columns, keys, bool(ids), notes)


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
        raise source.error(describe_duplicates(named, "columns"))
    rows: list[tuple[str, Cells]] = []
    for place, cells in lines[start + 1 :]:
        if len(cells) != len(header):
            raise source.error(f"it has {len(cells)} cells, and the header {len(header)}.", place)
        rows.append((place, {name: cell.strip() for name, cell in zip(header, cells, strict=True) if name}))
    return rows


def _json_rows(source: Source) -> list[tuple[str, Cells]]:
    """The file holds an object on each line, a list of objects, or objects under their ids."""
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


def _key_values(source: Source, rows: list[tuple[str, Cells]], key: str) -> list[str]:
    values = list(map(_key_text, column_of(rows, key)))
    if "" in values:
        raise source.error(f"it has no {key!r}.", rows[values.index("")][0])
    if not are_distinct(values):
        raise source.error(f"{describe_duplicates(values, f'values of {key!r}')} The key must name each line once.")
    return values


def _key_text(value: Any) -> str:
    value = group_value(value)
    text = "" if value is None else str(value).strip()
    whole = text.removesuffix(".0")  # pandas writes whole numbers so.
    return whole if whole.isdecimal() else text


def _shared_column(key: str, corpus: Corpus) -> str | None:
    """The rows' column of the key's name, or else of its part: "speaker" for a key "spk_id"."""
    if column := find_column(corpus.metadata, key):
        return column
    parts = (part for part in ("speaker", "recording") if pick_column([key], part))
    return next((pick_column(corpus.metadata, part) for part in parts), None)


def _with_usual_names(columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """The columns with the speaker and the duration under those names, as a table of transcripts has them."""
    usual: dict[str, list[Any]] = {}
    if speaker := pick_column(columns, "speaker"):
        usual["speaker"] = [None if cell == "" else group_value(cell) for cell in columns[speaker]]
    if duration := pick_column(columns, "duration"):
        usual["duration"] = read_durations(columns[duration])
    return {name: cells for name, cells in columns.items() if bare_name(name) not in usual} | usual
