"""Finds the rows in parsed JSON, in the shapes that people save transcripts in.

A file holds a table (a list of rows, columns, or a map of ids), a service's result, or the parts of whole recordings:
segments, cuts or streamed messages. Any row of a table may itself be a service's result.
"""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import NO_IDS, Columns, pick_column
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers import whisper_streaming
from asrscore.metrics.readers.json_names import (
    PARTS,
    are_ids,
    are_ranked,
    are_running_numbers,
    have_partials,
    is_timed,
    words_in,
)
from asrscore.metrics.readers.json_types import JsonObject, PlacedObjects, decoded, objects_at, value_at
from asrscore.metrics.readers.lhotse import is_cut, read_cuts
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import ROW_BYTES, Source
from asrscore.metrics.readers.tables.layout import has_seglst_names, known_names, names_transcripts
from asrscore.metrics.readers.tables.logs import find_log
from asrscore.metrics.readers.tables.rows import rows_from_cells
from asrscore.metrics.readers.tables.seglst import diarization_columns, is_seglst, read_diarization, read_seglst
from asrscore.metrics.readers.vendors import google, whisper
from asrscore.metrics.readers.vendors.arrivals import Received
from asrscore.metrics.readers.vendors.failures import refuse_failure, refuse_pointer
from asrscore.metrics.readers.vendors.passages import transcript_of
from asrscore.metrics.readers.vendors.recordings import id_column, read_logs, recording_names, rows_by_recording
from asrscore.metrics.readers.vendors.services import (
    messages_in,
    own_fields,
    passages_of,
    read_log,
    read_result,
    service_of_phrases,
)

# A value after its place in the file, such as "line 3".
Placed = tuple[str, Any]

_ONE_SIDE = "it holds one side only. Give it as --references or --predictions."
# A row with a transcript's column is looked at more closely only if it has one of these.
_RESULT_KEYS = frozenset({"words", "segments", "chunks", "result", "utterances", "monologues", "audio_url"})
_LISTS_OF_ROWS = frozenset(
    {
        "data",
        "rows",
        "items",
        "results",
        "samples",
        "utterances",
        "segments",
        "turns",
        "transcript",
        "references",
        "predictions",
    }
)
_FAILURE_KEYS = frozenset({"status", "error", "errors", "error_message", "errorMessage", "failure"})
_JOB_ID = re.compile(r"[0-9a-z]{6,}(?:-[0-9a-z]{4}){3}-[0-9a-z]{12}")
"""
>>> [bool(_JOB_ID.fullmatch(name)) for name in ("9ea68fd3-f953-42c1-9742-976c447fb463", "1089-134686-0000")]
[True, False]
"""


class UnknownShapeError(InputError):
    """The JSON has none of the known shapes. Whoever catches this says what would read it."""


def rows_in_json(source: Source, values: list[Placed]) -> list[Row]:
    if len(values) != 1:
        return _read_list(source, values)
    place, value = values[0]
    _refuse_own_result(source, value)
    match value:
        # Google's client for Node gives a response with the next request and the raw response, both null.
        case [dict() as response, None, None] if source.role != "pairs":
            value = response
    if isinstance(value, list):
        return _read_list(source, _numbered(list(map(decoded, value))))
    if not isinstance(value, dict):
        return _read_rows(source, values)
    if _is_diarization(source, value):
        return _read_list(source, _numbered(value["segments"]))
    if rows := _read_recordings(source, [(place, value)]):
        return rows
    is_row = source.role == "pairs" or _has_named_column(source, value) or source.columns.id in value
    if not is_row and (rows := _read_whole_result(source, value)):
        return rows
    return _read_object(source, value, place)


def _refuse_own_result(source: Source, value: Any) -> None:
    if _holds_result(value, depth=4):
        raise source.error(
            "it is a result of asrscore --json, which has totals but no transcripts. Keep the system's predictions "
            "instead: the file that was scored, or the rows that score --per-utterance baseline.jsonl writes."
        )


def _holds_result(value: Any, depth: int) -> bool:
    """A result may stand under the names of splits, systems and sets. The first member tells."""
    if not isinstance(value, dict) or not value:
        return False
    if {"format_version", "signature"} <= value.keys() and value.keys() & {"utterances", "ranking"}:
        return True
    inner = next((value[key] for key in ("systems", "sets") if key in value), next(iter(value.values())))
    return depth > 0 and _holds_result(inner, depth - 1)


def _is_diarization(source: Source, value: JsonObject) -> bool:
    """Whether its "segments" say only who spoke when, and nothing beside them could hold the words."""
    others = (name for name in value if name != "segments")
    if any(isinstance(value[name], list | dict) or names_transcripts(source, name) for name in others):
        return False
    segments = objects_at(value, "segments") or []
    return bool(segments) and all(map(diarization_columns, segments))


def _numbered(rows: list[Any]) -> list[Placed]:
    return [(f"item {number}", row) for number, row in enumerate(rows, 1)]


def _read_list(source: Source, values: list[Placed]) -> list[Row]:
    source.check_size(len(values) * ROW_BYTES)
    are_objects = values and all(isinstance(value, dict) for _, value in values)
    if are_objects and (rows := _read_recordings(source, values)):
        return rows
    if not are_objects:
        return _read_rows(source, values)
    log = find_log(source, _names(values), values)
    if log and not log.is_row_for_row:
        for place, line in values:
            if not line.get(log.text):
                refuse_failure(source, line, place)
        return _read_table(source, values)
    if source.role != "pairs" and not source.queries and have_partials([row for _, row in values]):
        raise UnknownShapeError
    return _read_rows(source, values)


def _read_object(source: Source, value: JsonObject, place: str) -> list[Row]:
    """A file that is one object, and no service's result: one row, columns, a wrapped table or a map of ids."""
    transcripts = [member for name, member in value.items() if names_transcripts(source, name)]
    has_text = any(isinstance(member, str) for member in transcripts)
    tables = [member for name, member in value.items() if _is_table(source, name, member, has_text)]
    holds_table = any(table in transcripts for table in tables)
    if transcripts and not holds_table and isinstance(value.get(pick_column(value, "id") or ""), str | int):
        return _read_rows(source, [(place, value)])  # One row, though it may have alternatives or segments.
    kinds = set(map(type, transcripts))
    if kinds in ({list}, {dict}) and not holds_table:
        # Beside the columns may stand settings or totals.
        columns = {name: member for name, member in value.items() if type(member) in kinds}
        return _read_columns(source, columns) if kinds == {list} else _read_keyed_columns(source, columns)
    if len(tables) == 1:  # Rows under one key, such as "data", beside settings or totals.
        return _read_list(source, _numbered(tables[0]))
    if known_names(source, value):
        return _read_rows(source, [(place, value)])
    if source.role != "pairs" and not are_ids(value):
        raise UnknownShapeError
    return rows_by_id(source, value)


def _read_columns(source: Source, columns: dict[str, list[Any]]) -> list[Row]:
    """A list for each column, as datasets and most scripts save them."""
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise source.error(f"its columns differ in length: {first_few(lengths.items())}.")
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return _read_rows(source, _numbered(rows))


def _read_keyed_columns(source: Source, columns: dict[str, JsonObject]) -> list[Row]:
    """For each column, a map of the rows' keys to their cells, as pandas saves them."""
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    if not are_ids(keys):
        raise UnknownShapeError
    source.check_size(len(keys) * len(columns))
    rows = {key: {name: column[key] for name, column in columns.items() if key in column} for key in keys}
    return rows_by_id(source, rows)


def _is_table(source: Source, name: str, value: Any, is_beside_text: bool) -> bool:
    """Whether its name, its pairs or its ids show a list to be rows. Any other may be alternatives or topics."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict) and known_names(source, value[0])):
        return False
    if source.role == "pairs" or source.columns.id in value[0]:
        return True
    if "id" in value[0] and are_ranked(name, value):
        return False
    if not is_beside_text and name.lower() in _LISTS_OF_ROWS:
        return True
    column = pick_column(value[0], "id")
    is_numbered = are_running_numbers(value_at(item, column or "") for item in value)
    are_segments = words_in(name)[-1] in PARTS or (is_timed(value[0]) and (is_beside_text or is_numbered))
    return column is not None and not (are_segments and column in ("id", "key"))


def outline(value: Any, depth: int = 1) -> str:
    """
    >>> outline({"job": {"id": 7}, "words": [], "ok": None})
    "{'job': an object with ['id'], 'words': a list, 'ok': null}"
    """
    if isinstance(value, dict) and depth:
        return "{" + ", ".join(f"{name!r:.40}: {outline(value[name], 0)}" for name in list(value)[:8]) + "}"
    if isinstance(value, dict):
        return f"an object with {list(value)!r:.100}"
    return "a list" if isinstance(value, list) else "null" if value is None else f"{value!r:.100}"


def rows_by_id(source: Source, values: JsonObject) -> list[Row]:
    placed = [(f"id {key!r:.80}", decoded(value)) for key, value in values.items()]
    rows = _read_rows(source, placed, has_keys=True)
    return [row if row.id else replace(row, id=key.strip()) for key, row in zip(values, rows, strict=True)]


def _read_rows(source: Source, rows: list[Placed], has_keys: bool = False) -> list[Row]:
    source.check_size(len(rows) * ROW_BYTES)
    if not rows:
        return []
    if not isinstance(rows[0][1], dict):
        if source.role == "pairs":
            raise source.error(_ONE_SIDE)
        side = source.side
        return rows_from_cells(
            replace(source, columns=Columns()), [side], ((place, {side: text}) for place, text in rows)
        )
    for place, row in rows:
        if not isinstance(row, dict):
            raise source.error(f"expected an object with named transcripts, not a {type(row).__name__}.", place)
    return _read_table(source, rows) if source.role == "pairs" else _read_results(source, rows, has_keys)


def _read_table(source: Source, rows: PlacedObjects) -> list[Row]:
    names = _names(rows)
    if not (_has_columns(source, names) or find_log(source, names, rows)):
        raise UnknownShapeError
    return rows_from_cells(source, names, rows)


def _names(rows: PlacedObjects) -> list[str]:
    return list(dict.fromkeys(name for _, row in rows for name in row))


def _has_columns(source: Source, names: list[str]) -> bool:
    parts = {"references": ["reference"], "predictions": ["lone prediction"], "pairs": ["reference", "prediction"]}
    if source.role != "pairs" and has_seglst_names(source, names):
        return True
    return all(getattr(source.columns, part.split()[-1]) or pick_column(names, part) for part in parts[source.role])


def _read_results(source: Source, rows: PlacedObjects, has_keys: bool) -> list[Row]:
    """Rows of a table, any of which may be a service's result. With `has_keys`, the file has its own name for each."""
    # Rows have few different names, and looking one up is slow.
    columns = {name for name in {name for _, value in rows for name in value} if names_transcripts(source, name)}
    found = [_as_cells(source, place, value, columns, has_keys) for place, value in rows]
    table = _read_table(source, [(place, cells) for (place, _), (cells, _) in zip(rows, found, strict=True)])
    if len(table) < len(found):  # Chunks were joined, and each one's times start anew.
        return table
    return [_with_segments(source, row, transcript) for row, (_, transcript) in zip(table, found, strict=True)]


def _as_cells(
    source: Source, place: str, value: JsonObject, columns: set[str], has_keys: bool
) -> tuple[JsonObject, Transcript | None]:
    """A row's cells, and its transcript with speakers and times if the row is a service's result."""
    texts = [value[name] for name in columns if isinstance(value.get(name), str)]
    own = own_fields(value)
    is_plain = not own and _RESULT_KEYS.isdisjoint(value)
    if texts and is_plain and _FAILURE_KEYS.isdisjoint(value):
        return value, None
    if texts and value_at(value, "run", "format_version"):  # The benchmark has already scored such a clip as silence.
        if value.get("error"):
            source.note("Clips that the benchmark could not read are empty predictions.")
        return value, None
    has_details = (columns - own) & value.keys() == {"text"} and not is_plain
    may_be_result = (has_details or not texts) and not _has_named_column(source, value)
    if may_be_result and (result := read_result(source, value, place)):
        transcript = result.transcript(source.side)
        ids = _added_ids(source, value)
        if not ids and not has_keys and "id" in value:
            ids = {"id": value["id"]}
        others = {name: cell for name, cell in value.items() if name not in {"id", *own} and not _is_detail(name, cell)}
        if not transcript.segments and is_timed(next(iter(objects_at(value, "words") or ()), ())):
            others["words"] = value["words"]  # Their times have other names than the service's, which tables know.
        return {**(others if texts else {}), "text": transcript.text, **result.metadata, **ids}, transcript
    if not texts or (source.role == "predictions" and not all(text.strip() for text in texts)):
        refuse_failure(source, value, place)
        refuse_pointer(source, value, place)
    return value, None


def _is_detail(name: str, value: Any) -> bool:
    return name in _RESULT_KEYS and isinstance(value, list | dict)


def _added_ids(source: Source, result: JsonObject) -> JsonObject:
    """The ids that the user added to a result.

    Azure's "Id", and the "id" of a job at AssemblyAI or Gladia, name only the request.
    """
    is_job = "status" in result and (_JOB_ID.fullmatch(str(result.get("id"))) or "audio_url" in result)
    own = ("Id", "id") if is_job else ("Id", *own_fields(result))
    names = [name for name, value in result.items() if name not in own and not _describes_file(name, value)]
    return {name: result[name] for name in (source.columns.id, pick_column(names, "id")) if name and name in result}


def _describes_file(name: str, value: Any) -> bool:
    """Gladia's "file" is an object that describes the audio, and so is no id."""
    return name == "file" and not isinstance(value, str | int)


def _with_segments(source: Source, row: Row, transcript: Transcript | None) -> Row:
    if transcript is None or not transcript.segments or row.transcript(source.side).text != transcript.text:
        return row
    if not any(segment.speaker for segment in transcript.segments) and row.metadata.get("speaker") is not None:
        segments = tuple(replace(segment, speaker=str(row.metadata["speaker"])) for segment in transcript.segments)
        transcript = replace(transcript, segments=segments)
    return row.with_transcript(source.side, replace(transcript, updates=row.transcript(source.side).updates))


def _read_whole_result(source: Source, result: JsonObject) -> list[Row] | None:
    """A file that is one result, or Google's response for a batch of them. None for anything else."""
    if files := google.batch_files(result):
        return [
            replace(_batch_entry(source, address, entry), id=address, is_whole_file=len(files) == 1)
            for address, entry in files.items()
        ]
    if known_names(source, result) and _added_ids(source, result):  # One row of a table.
        return None
    row = read_result(source, result)
    return None if row is None else [row]


def _batch_entry(source: Source, address: str, entry: Any) -> Row:
    if isinstance(entry, dict):
        if row := read_result(source, entry, address):
            return row
        refuse_failure(source, entry, address)
        refuse_pointer(source, entry, address)
    raise source.error(f"it has no transcript of {address}. Read the file that the batch wrote for it.")


def _read_recordings(source: Source, entries: PlacedObjects) -> list[Row] | None:
    """Reads objects that are the cuts, segments or streamed messages of whole recordings. None for any others."""
    first = entries[0][1]
    if is_cut(first) or is_seglst(source, first):
        if source.role == "pairs":
            raise source.error(_ONE_SIDE)
        return read_cuts(source, entries) if is_cut(first) else read_seglst(source, entries)
    if source.role == "pairs" or _has_named_column(source, first):
        return None
    if columns := diarization_columns(first):
        return read_diarization(source, columns, entries)
    if whisper_streaming.is_json_line(first):
        lines = [Received(place, entry, {}) for place, entry in entries]
        names = recording_names(lines, id_column(source, first))
        return rows_by_recording(lines, names, partial(whisper_streaming.read_json_lines, source))
    messages = messages_in(entries)
    if rows := read_logs(source, messages):
        return rows
    if source.columns.id in first or source.columns.id == NO_IDS:
        return None
    if not id_column(source, first) and (service := service_of_phrases(source, messages)):
        return [read_log(source, service, messages)]
    if passages := passages_of(source, "Whisper", whisper.read_segments, [entry for _, entry in entries]):
        source.note("its timed segments are read as one recording. To score each by itself, give --id-column.")
        return [whole_file_row(source, transcript_of(source, passages))]
    return None


def _has_named_column(source: Source, entry: JsonObject) -> bool:
    """Whether the user named one of its keys as the column of this side's transcripts."""
    return getattr(source.columns, source.side) in entry
