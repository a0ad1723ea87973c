"""Makes rows of cells with column names, whatever format they came from."""

import json
import math
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import USUAL_NAMES, UnclearColumnError, bare_name, pick_column
from asrscore.metrics.transcripts.columns import NO_IDS, Columns, choose_columns
from asrscore.metrics.transcripts.transcript import Row, Segment, Transcript
from asrscore.normalizers.errors import InputError, warn
from asrscore.scripts.readers.source import Source

Cells = Mapping[str, Any]

_TRANSCRIPT_NAMES = frozenset().union(*USUAL_NAMES["reference"], *USUAL_NAMES["prediction"])
# Other columns that can serve as ids, such as "file", are metadata too.
_SURE_IDS = frozenset().union(*USUAL_NAMES["id"][:3])
_ALL_NAMES = frozenset().union(*(rank for ranks in USUAL_NAMES.values() for rank in ranks))


def known_names(source: Source, cells: Iterable[Any]) -> int:
    """How many different column names, usual or given by the user, `cells` has; 0 if none names a transcript."""
    names = {bare_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
    given = {bare_name(name) for name in source.columns.names()}
    return len(names & (_ALL_NAMES | given)) if names & (_TRANSCRIPT_NAMES | given) else 0


def names_transcripts(source: Source, cell: Any) -> bool:
    return known_names(source, [cell]) > 0 and bare_name(cell) != bare_name(source.columns.id or "")


def names_ids(cell: str) -> bool:
    """Whether this looks like the heading of a column of ids, and not like one of them."""
    return bool(pick_column([cell], "id")) or bare_name(cell) in ("name", "utterance", "clip", "recording", "index")


def rows_of(source: Source, names: Sequence[str], lines: Iterable[tuple[str, Cells]]) -> list[Row]:
    """Each line comes with its place in the file, for messages."""
    columns = _chosen_columns(source, names)
    not_metadata = _not_metadata(source, names, columns)
    folder = os.path.dirname(os.path.abspath(source.path))
    rows: list[Row] = []
    for place, cells in lines:
        try:
            rows.append(_row(cells, columns, _metadata(cells, columns, not_metadata, folder)))
        except InputError as error:
            raise source.error(str(error), place).at(len(rows)) from None
        except RecursionError:
            raise source.error("a value is nested too deeply.", place) from None
    if source.role == "predictions" and rows:
        _warn_if_unsure(source, columns, rows)
    # Pairs need no ids, so a "file" that several of them share is only metadata.
    if source.role == "pairs" and columns.id and columns.id not in not_metadata:
        ids = {row.id for row in rows} - {None}
        return rows if len(ids) == len(rows) else [replace(row, id=None) for row in rows]
    return rows


def _chosen_columns(source: Source, names: Sequence[str]) -> Columns:
    named = source.columns
    # Of two files, only one may have the column of ids that the user named.
    lacks_ids = named.id not in (None, NO_IDS) and bare_name(str(named.id)) not in map(bare_name, names)
    if lacks_ids and source.role != "pairs" and (usual := pick_column(names, "id")):
        warn(f"{source.name} has no column {named.id!r}, so its ids are taken from {usual!r}.")
        named = replace(named, id=usual)
    try:
        return choose_columns(names, named, source.role)
    except InputError as error:
        may_be_one_side = isinstance(error, UnclearColumnError) and source.role == "pairs"
        hint = " If it holds one side only, give --references and --predictions." if may_be_one_side else ""
        raise source.error(f"{error}{hint}") from None


def _not_metadata(source: Source, names: Sequence[str], columns: Columns) -> set[str | None]:
    """The transcripts, and ids that are nothing else."""
    taken = {columns.reference, columns.prediction}
    if source.role != "pairs":
        other_side = "reference" if source.role == "predictions" else "prediction"
        taken.add(pick_column([name for name in names if name not in taken], other_side))
    if columns.id and (source.columns.id or bare_name(columns.id) in _SURE_IDS):
        taken.add(columns.id)
    return taken


def _warn_if_unsure(source: Source, columns: Columns, rows: list[Row]) -> None:
    """Beside a column of sentences with an unusual name, "text" may be a copy of the references."""
    if source.columns.prediction or pick_column([str(columns.prediction)], "prediction"):
        return
    longest = max(rows[:20], key=lambda row: len(row.prediction.text))
    for name, value in longest.metadata.items():
        is_sentence = isinstance(value, str) and " " in value.strip() and value[0] not in "[{"
        if is_sentence and name not in (columns.id, "audio"):
            warn(
                f"{source.name}: the predictions are read from {columns.prediction!r}. "
                f"For {name!r}, use --prediction-column."
            )


def _row(cells: Cells, columns: Columns, metadata: dict[str, Any]) -> Row:
    identifier = _identifier(cells, columns)
    if not columns.prediction:
        return Row(identifier, _reference(cells, str(columns.reference)), metadata=metadata)
    if columns.reference:
        reference = _reference(cells, columns.reference)
        return Row(identifier, reference, Transcript(_text(cells, columns.prediction)), metadata)
    # Once the rows are joined, the speaker among their metadata is the reference's.
    text, speaker = _text(cells, columns.prediction), metadata.get("speaker")
    prediction = Transcript(text) if speaker is None else Transcript.of([Segment(text, str(speaker))])
    return Row(identifier, prediction=prediction, metadata=metadata)


def _reference(cells: Cells, column: str) -> Transcript:
    value = cells.get(column)
    if isinstance(value, list) and value and all(isinstance(text, str) for text in value):
        return Transcript.from_reference(tuple(value))
    return Transcript(_text(cells, column))


def _text(cells: Cells, column: str) -> str:
    if column not in cells:
        raise InputError(f"there is no {column!r}.")
    value = cells[column]
    if not isinstance(value, str):
        hint = ' An empty transcript is "".' if value is None or value != value else ""
        raise InputError(f"{column!r} must be text, not {_as_json(value):.60}.{hint}")
    return value


def _identifier(cells: Cells, columns: Columns) -> str | None:
    if not columns.id:
        return None
    value = _path_of(cells.get(columns.id))
    if isinstance(value, float) and value.is_integer():  # pandas writes whole numbers so.
        value = int(value)
    if isinstance(value, list | dict):
        raise InputError(f"the id {columns.id!r} must be text or a number. Name another column with --id-column.")
    name = "" if value is None else str(value).strip()
    # NeMo's manifests tell the segments of one recording apart by their offsets.
    if name and columns.id == columns.audio and (offset := _seconds(cells.get("offset"))):
        return f"{name}@{offset}"
    return name or None


def _metadata(cells: Cells, columns: Columns, not_metadata: set[str | None], folder: str) -> dict[str, Any]:
    metadata = {name: _hashable(value) for name, value in cells.items() if name not in not_metadata}
    if columns.speaker:
        speaker = _hashable(cells.get(columns.speaker))
        if isinstance(speaker, str):
            speaker = unicodedata.normalize("NFC", speaker.strip()) or None
        metadata["speaker"] = speaker
    if columns.duration:
        written = cells.get(columns.duration)
        metadata["duration"] = _seconds(written)
        if metadata["duration"] is None and written not in (None, ""):
            warn(f"Some values of {columns.duration!r} are not numbers of seconds, and count as unknown.")
    if columns.audio and isinstance(audio := _path_of(cells.get(columns.audio)), str) and audio and "://" not in audio:
        metadata["audio"] = os.path.join(folder, audio.strip())
    return metadata


def _path_of(value: Any) -> Any:
    """datasets saves an audio cell as {"path": ..., "bytes": ...}."""
    return value["path"] if isinstance(value, dict) and "path" in value else value


def _seconds(value: Any) -> float | None:
    try:
        seconds = float(unicodedata.normalize("NFKC", value).replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def _hashable(value: Any) -> Any:
    """Scores are grouped by metadata, so a list of texts becomes a tuple, and other structures their JSON."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return tuple(value)
    return _as_json(value) if isinstance(value, list | dict) else str(value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
