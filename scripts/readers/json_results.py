"""Vendors' results as the rows of a file, each perhaps with an id that the user added."""

import re
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.scripts.readers.json_recordings import names_own_column
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_rows import known_names, names_transcripts, rows_of
from asrscore.scripts.readers.vendors.failures import refuse_failure, refuse_pointer
from asrscore.scripts.readers.vendors.fields import member
from asrscore.scripts.readers.vendors.google import batch_files
from asrscore.scripts.readers.vendors.results import read_result

Cells = dict[str, Any]

# A row with a transcript's column is looked at more closely only if it has one of these.
_RESULT_KEYS = frozenset({"words", "segments", "chunks", "result", "utterances", "monologues", "audio_url"})
_FAILURE_KEYS = frozenset({"status", "error", "errors", "error_message", "errorMessage", "failure"})
_JOB_ID = re.compile(r"[0-9a-z]{6,}(?:-[0-9a-z]{4}){3}-[0-9a-z]{12}")
"""
>>> [bool(_JOB_ID.fullmatch(name)) for name in ("9ea68fd3-f953-42c1-9742-976c447fb463", "1089-134686-0000")]
[True, False]
"""


def read_whole_result(source: Source, result: Cells) -> list[Row] | None:
    """A file that is one result, or Google's response for a batch of them. None for anything else."""
    if files := batch_files(result):
        return [
            replace(_batch_entry(source, address, entry), id=address, is_whole_file=len(files) == 1)
            for address, entry in files.items()
        ]
    if known_names(source, result) and _added_ids(source, result):  # One row of a table.
        return None
    row = read_result(source, result)
    return None if row is None else [row]


def read_results(source: Source, rows: list[tuple[str, Cells]], has_keys: bool) -> list[Row]:
    """Rows of a table, any of which may be a vendor's result. With `has_keys`, the file has its own name for each."""
    # Rows have few different names, and looking one up is slow.
    columns = {name for name in {name for _, value in rows for name in value} if names_transcripts(source, name)}
    found = [_as_cells(source, place, value, columns, has_keys) for place, value in rows]
    names = list(dict.fromkeys(name for cells, _ in found for name in cells))
    table = rows_of(source, names, ((place, cells) for (place, _), (cells, _) in zip(rows, found, strict=True)))
    if len(table) < len(found):  # Chunks were joined, and each one's times start anew.
        return table
    return [_with_segments(source, row, transcript) for row, (_, transcript) in zip(table, found, strict=True)]


def _batch_entry(source: Source, address: str, entry: Any) -> Row:
    if isinstance(entry, dict):
        if row := read_result(source, entry, address):
            return row
        refuse_failure(source, entry, address)
        refuse_pointer(source, entry, address)
    raise source.error(f"it has no transcript of {address}. Read the file that the batch wrote for it.")


def _as_cells(
    source: Source, place: str, value: Cells, columns: set[str], has_keys: bool
) -> tuple[Cells, Transcript | None]:
    texts = [value[name] for name in columns if isinstance(value.get(name), str)]
    if texts and _RESULT_KEYS.isdisjoint(value) and _FAILURE_KEYS.isdisjoint(value):
        return value, None
    if texts and member(value, "run", "format_version"):  # The benchmark has already scored such a clip as silence.
        if value.get("error"):
            source.note("Clips that the benchmark could not read are empty predictions.")
        return value, None
    has_details = columns & value.keys() == {"text"} and not _RESULT_KEYS.isdisjoint(value)
    may_be_result = (has_details or not texts) and not names_own_column(source, value)
    if may_be_result and (result := read_result(source, value, place)):
        transcript = result.transcript(source.side)
        ids = _added_ids(source, value)
        if not ids and not has_keys and "id" in value:
            ids = {"id": value["id"]}
        others = {name: cell for name, cell in value.items() if name != "id" and not _is_detail(name, cell)}
        return {**(others if texts else {}), "text": transcript.text, **result.metadata, **ids}, transcript
    if not texts or (source.role == "predictions" and not all(text.strip() for text in texts)):
        refuse_failure(source, value, place)
        refuse_pointer(source, value, place)
    return value, None


def _is_detail(name: str, value: Any) -> bool:
    return name in _RESULT_KEYS and isinstance(value, list | dict)


def _added_ids(source: Source, result: Cells) -> Cells:
    """Azure's "Id", and the "id" of a job at AssemblyAI or Gladia, name only the request."""
    is_job = "status" in result and (_JOB_ID.fullmatch(str(result.get("id"))) or "audio_url" in result)
    own = ("Id", "id") if is_job else ("Id",)
    names = [name for name, value in result.items() if name not in own and not _describes_file(name, value)]
    return {name: result[name] for name in (source.columns.id, pick_column(names, "id")) if name and name in result}


def _describes_file(name: str, value: Any) -> bool:
    """As Gladia's "file" does."""
    return name == "file" and not isinstance(value, str | int)


def _with_segments(source: Source, row: Row, transcript: Transcript | None) -> Row:
    if transcript is None or not transcript.segments or row.transcript(source.side).text != transcript.text:
        return row
    if not any(segment.speaker for segment in transcript.segments) and row.metadata.get("speaker") is not None:
        segments = tuple(replace(segment, speaker=str(row.metadata["speaker"])) for segment in transcript.segments)
        transcript = replace(transcript, segments=segments)
    return Row.of_side(source.side, transcript, row.id, row.metadata)
