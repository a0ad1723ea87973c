"""JSON and JSON Lines, in the shapes that people save transcripts in."""

import contextlib
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import bare_name, pick_column
from asrscore.metrics.transcripts.columns import Columns
from asrscore.metrics.transcripts.joining import duplicates
from asrscore.metrics.transcripts.transcript import Row
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.json_recordings import names_own_column, read_recordings
from asrscore.scripts.readers.json_results import read_results, read_whole_result
from asrscore.scripts.readers.json_shapes import has_ids_as_keys, unknown_shape
from asrscore.scripts.readers.own_results import refuse_own_result
from asrscore.scripts.readers.source import ROW_BYTES, Source
from asrscore.scripts.readers.table_rows import known_names, names_transcripts, rows_of
from asrscore.scripts.readers.vendors.failures import refuse_failure, refuse_pointer

# A value and where it stands in the file.
Placed = tuple[str, Any]

_ALTERNATIVES = ("alternatives", "nbest", "candidates")
_NOT_SPACE = re.compile(r"\S")


def read_json(source: Source) -> list[Row]:
    """One value or many: manifests are often JSON Lines in a file named .json."""
    values = [(place, _decoded(value)) for place, value in json_values(source)]
    if len(values) != 1:
        return _read_list(source, values)
    place, value = values[0]
    refuse_own_result(source, value)
    match value:
        # Google's client for Node gives a response with the next request and the raw response, both null.
        case [dict() as response, None, None] if source.role != "pairs":
            value = response
    if isinstance(value, list):
        return _read_list(source, _numbered(list(map(_decoded, value))))
    if not isinstance(value, dict):
        return _read_rows(source, values)
    if rows := read_recordings(source, [(place, value)]):
        return rows
    is_row = source.role == "pairs" or names_own_column(source, value) or source.columns.id in value
    if not is_row and (rows := read_whole_result(source, value)):
        return rows
    return _read_object(source, value, place)


def _read_list(source: Source, values: list[Placed]) -> list[Row]:
    source.check_size(len(values) * ROW_BYTES)
    are_objects = values and all(isinstance(value, dict) for _, value in values)
    if are_objects and (rows := read_recordings(source, values)):
        return rows
    return _read_rows(source, values)


def json_values(source: Source) -> Iterator[Placed]:
    text, decoder = source.text, json.JSONDecoder(object_pairs_hook=_without_duplicates)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start, place = found.start(), f"line {line}"
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise source.error(
                f"broken JSON ({error.msg}: line {error.lineno}, column {error.colno}).", place
            ) from None
        except RecursionError:
            raise source.error("the JSON is nested too deeply to be transcripts.", place) from None
        except ValueError as error:
            raise source.error(str(error), place) from None
        yield place, value


def _decoded(value: Any) -> Any:
    """Vosk, Azure and others give a result as JSON text, which people then save as JSON again."""
    if isinstance(value, str) and value.startswith("{") and '":' in value.replace(" ", ""):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """json itself would keep the last of two equal ids, and lose the other unsaid."""
    members = {sys.intern(key): value for key, value in pairs}  # Rows then share their column names.
    if len(members) < len(pairs):
        raise ValueError(duplicates((key for key, _ in pairs), "ids or keys"))
    return members


def _read_object(source: Source, value: dict[str, Any], place: str) -> list[Row]:
    transcripts = [member for name, member in value.items() if names_transcripts(source, name)]
    tables = [member for member in value.values() if _is_table(source, member)]
    holds_table = any(table in transcripts for table in tables)
    if transcripts and not holds_table and isinstance(value.get(pick_column(value, "id") or ""), str | int):
        return _read_rows(source, [(place, value)])  # One row, though it may have alternatives or segments.
    kinds = set(map(type, transcripts))
    if kinds in ({list}, {dict}) and not holds_table:
        # Beside the columns may stand settings or totals.
        value = {name: member for name, member in value.items() if type(member) in kinds}
        members = list(value.values())
        if kinds == {list}:  # Columns, as datasets and most scripts save them.
            if len(set(map(len, members))) > 1:
                raise source.error(
                    f"its columns differ in length: {first_few({k: len(v) for k, v in value.items()}.items())}."
                )
            return _read_rows(
                source, _numbered([dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)])
            )
        keys = dict.fromkeys(key for column in members for key in column)  # Keyed by row, as pandas saves them.
        source.check_size(len(keys) * len(members))
        rows = {key: {name: column[key] for name, column in value.items() if key in column} for key in keys}
        return _read_by_id(source, rows)
    if len(tables) == 1:  # Rows under one key, such as "data", beside settings or totals.
        return _read_wrapped(source, value, tables[0])
    if known_names(source, value):
        return _read_rows(source, [(place, value)])
    if source.role != "pairs" and not has_ids_as_keys(value):
        refuse_failure(source, value)
        refuse_pointer(source, value)
        raise unknown_shape(source, value)
    return _read_by_id(source, value)


def _read_wrapped(source: Source, value: dict[str, Any], table: list[Any]) -> list[Row]:
    name = next(name for name, member in value.items() if member is table)
    if source.role != "pairs" and not pick_column(table[0], "id"):
        refuse_failure(source, value)
        if bare_name(name) in _ALTERNATIVES:  # One after another, they would count as insertions.
            source.note(f"of the alternatives under {name!r}, only the first is scored.")
            table = table[:1]
    return _read_list(source, _numbered(table))


def _is_table(source: Source, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict) and known_names(source, value[0]) > 0


def _read_by_id(source: Source, values: dict[str, Any]) -> list[Row]:
    placed = [(f"id {key!r:.80}", _decoded(value)) for key, value in values.items()]
    rows = _read_rows(source, placed, has_keys=True)
    return [row if row.id else replace(row, id=key.strip()) for key, row in zip(values, rows, strict=True)]


def _numbered(rows: list[Any]) -> list[Placed]:
    return [(f"item {number}", row) for number, row in enumerate(rows, 1)]


def _read_rows(source: Source, rows: list[Placed], has_keys: bool = False) -> list[Row]:
    source.check_size(len(rows) * ROW_BYTES)
    if not rows:
        return []
    if not isinstance(rows[0][1], dict):
        if source.role == "pairs":
            raise source.error("it holds one side only. Give it as --references or --predictions.")
        side = source.side
        return rows_of(replace(source, columns=Columns()), [side], ((place, {side: text}) for place, text in rows))
    for place, row in rows:
        if not isinstance(row, dict):
            raise source.error(f"expected an object with named transcripts, not a {type(row).__name__}.", place)
    if source.role != "pairs":
        return read_results(source, rows, has_keys)
    return rows_of(source, list(dict.fromkeys(name for _, row in rows for name in row)), rows)
