"""Makes rows of cells with column names, whatever format they came from."""

import json
import math
import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_doubts import (
    SAMPLE_ROWS,
    Sample,
    check_columns,
    holds_ids,
    rival_columns,
)
from asrscore.metrics.transcripts.column_names import USUAL_NAMES, UnclearColumnError, bare_name, pick_column
from asrscore.metrics.transcripts.columns import NO_IDS, Columns, choose_columns
from asrscore.metrics.transcripts.headers import has_seglst_names, known_names, names_ids, names_transcripts
from asrscore.metrics.transcripts.nbest import listed_texts
from asrscore.metrics.transcripts.odd_texts import odd_text_notes
from asrscore.metrics.transcripts.seconds import read_durations, seconds_in
from asrscore.metrics.transcripts.seglst import from_seglst
from asrscore.metrics.transcripts.table_source import Cells, listed_places
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.readers.chunks import join_chunks
from asrscore.scripts.readers.own_results import refuse_several_systems
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.table_segments import with_segments

__all__ = ["known_names", "names_ids", "names_transcripts", "rows_of"]

# Other columns that can serve as ids, such as "file", are metadata too.
_SURE_IDS = frozenset().union(*USUAL_NAMES["id"][:3])


def rows_of(source: Source, names: Sequence[str], lines: Iterable[tuple[str, Cells]]) -> list[Row]:
    """Each line comes with its place in the file, for messages."""
    lines = list(lines)
    refuse_several_systems(source, names, lines)
    columns = _chosen_columns(source, names)
    sample = _sample(names, lines)
    not_metadata = _not_metadata(source, sample, columns)
    if rivals := _rivals_of_predictions(source, sample, columns):
        not_metadata.discard(columns.prediction)  # By this, `refuse_copied_references` knows that it was a guess.
    folder = os.path.dirname(os.path.abspath(source.path))
    durations = _durations(source, lines, columns.duration) if columns.duration else []
    rows: list[Row] = []
    for place, cells in lines:
        try:
            metadata = _metadata(cells, columns, not_metadata, folder)
            if durations:
                metadata["duration"] = durations[len(rows)]
            rows.append(_row(cells, columns, metadata))
        except InputError as error:
            raise source.error(str(error), place).at(len(rows)) from None
        except RecursionError:
            raise source.error("a value is nested too deeply.", place) from None
    _warn_of_columns(source, sample, columns, rivals)
    _warn_of_cells(source, lines, columns)
    rows = with_segments(source, names, columns, lines, rows)
    joined = join_chunks(source, names, lines, rows)
    if source.role == "pairs" and columns.id and joined is rows:
        return _without_shared_ids(source, rows, columns.id, is_metadata=columns.id not in not_metadata)
    return joined


def _sample(names: Sequence[str], lines: Sequence[tuple[str, Cells]]) -> Sample:
    """Rows of JSON may each have names of their own, so many columns get fewer rows."""
    size = max(1, min(SAMPLE_ROWS, 100 * SAMPLE_ROWS // len(names)))
    return {name: [cells.get(name) for _, cells in lines[:size]] for name in names}


def _without_shared_ids(source: Source, rows: list[Row], column: str, is_metadata: bool) -> list[Row]:
    """Pairs need no ids, so a "file" that several of them share is only metadata."""
    if len({row.id for row in rows} - {None}) == len(rows):
        return rows
    if is_metadata:
        return [replace(row, id=None) for row in rows]
    # The leaderboard keeps only a file's base name. With the same reference too, a row is there twice.
    all_differ = len({(row.id, row.reference) for row in rows if row.id}) == len(rows)
    if source.columns.id or not pick_column([column], "audio") or not all_differ:
        return rows
    source.note(f"some rows share their {column!r} but not their reference, so all are scored, without ids.")
    return [replace(row, id=None, metadata={**row.metadata, column: row.id}) for row in rows]


def _chosen_columns(source: Source, names: Sequence[str]) -> Columns:
    named = source.columns
    # Of two files, only one may have the column of ids that the user named.
    lacks_ids = named.id not in (None, NO_IDS) and bare_name(str(named.id)) not in map(bare_name, names)
    if lacks_ids and source.role != "pairs" and (usual := pick_column(names, "id")):
        source.warn(f"it has no column {named.id!r}, so its ids are taken from {usual!r}.")
        named = replace(named, id=usual)
    if source.role != "pairs" and not getattr(named, source.side) and has_seglst_names(source, names):
        named = replace(named, **{source.side: "words"})
    try:
        return choose_columns(names, named, source.role)
    except InputError as error:
        may_be_one_side = isinstance(error, UnclearColumnError) and source.role == "pairs"
        hint = " If it holds one side only, give --references and --predictions." if may_be_one_side else ""
        raise source.error(f"{error}{hint}") from None


def _not_metadata(source: Source, sample: Sample, columns: Columns) -> set[str | None]:
    """The transcripts, and ids that are nothing else."""
    taken = {columns.reference, columns.prediction}
    if source.role != "pairs":
        other_side = "reference" if source.role == "predictions" else "prediction"
        other = pick_column([name for name in sample if name not in taken], other_side)
        # A "Ref" that holds ids can still show that two files are in different orders.
        if other and not holds_ids(sample[other]):
            taken.add(other)
    if columns.id and (source.columns.id or bare_name(columns.id) in _SURE_IDS):
        taken.add(columns.id)
    # They come back as "speaker" and "duration". A second spelling would leave `--by SPEAKER` two columns to mean.
    respelled = {"speaker": columns.speaker, "duration": columns.duration}
    return taken | {name for part, name in respelled.items() if name and name != part and bare_name(name) == part}


def _rivals_of_predictions(source: Source, sample: Sample, columns: Columns) -> list[str]:
    """Beside a column of words with an unusual name, "text" may be a copy of the references."""
    if source.role != "predictions" or source.columns.prediction:
        return []
    if pick_column([str(columns.prediction)], "prediction"):
        return []
    return [name for name in rival_columns(sample, columns) if not pick_column([name], "reference")]


def _warn_of_columns(source: Source, sample: Sample, columns: Columns, rivals: list[str]) -> None:
    try:
        doubts = check_columns(sample, columns, source.columns)
    except InputError as error:
        raise source.error(str(error)) from None
    for doubt in doubts:
        source.warn(doubt)
    if sentences := [name for name in rivals if any(" " in str(value).strip() for value in sample[name])]:
        source.warn(
            f"the predictions are read from {columns.prediction!r}. "
            f"For {first_few(sentences)}, use --prediction-column."
        )


def _warn_of_cells(source: Source, lines: Sequence[tuple[str, Cells]], columns: Columns) -> None:
    texts = {name: [cells[name] for _, cells in lines] for name in (columns.reference, columns.prediction) if name}
    for note in odd_text_notes(texts, [place for place, _ in lines]):
        source.warn(note)


def _durations(source: Source, lines: Sequence[tuple[str, Cells]], column: str) -> list[float | str | None]:
    durations = read_durations([cells.get(column) for _, cells in lines])
    places = [place for (place, _), value in zip(lines, durations, strict=True) if isinstance(value, str)]
    if places and any(isinstance(value, float) for value in durations):
        source.warn(f"some values of {column!r} cannot be read as seconds: {listed_places(places)}.")
    return durations


def _row(cells: Cells, columns: Columns, metadata: dict[str, Any]) -> Row:
    identifier = _identifier(cells, columns)
    if not columns.prediction:
        return Row(identifier, _reference(cells, str(columns.reference)), metadata=metadata)
    reference = _reference(cells, columns.reference) if columns.reference else Transcript()
    return Row(identifier, reference, _prediction(cells, columns.prediction), metadata)


def _prediction(cells: Cells, column: str) -> Transcript:
    if texts := listed_texts(cells.get(column)):
        return Transcript(texts[0], alternatives=texts)
    return _transcript(cells, column)


def _reference(cells: Cells, column: str) -> Transcript:
    value = cells.get(column)
    if isinstance(value, list) and value and all(isinstance(text, str) for text in value):
        return Transcript.from_reference(tuple(value))
    return _transcript(cells, column, may_be_empty=False)


def _transcript(cells: Cells, column: str, may_be_empty: bool = True) -> Transcript:
    """Of a text, or of a list of SegLST's segments. A system that recognized nothing has none."""
    value = cells.get(column)
    if not isinstance(value, list) or not (isinstance(value[0], dict) if value else may_be_empty):
        return Transcript(_text(cells, column))
    try:
        return from_seglst(value)
    except InputError as error:
        raise InputError(f"{column!r}, {error}") from None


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
    if name and columns.id == columns.audio and 0 < (offset := seconds_in(cells.get("offset"))) < math.inf:
        return f"{name}@{offset}"
    return name or None


def _metadata(cells: Cells, columns: Columns, not_metadata: set[str | None], folder: str) -> dict[str, Any]:
    metadata = {name: _hashable(value) for name, value in cells.items() if name not in not_metadata}
    if columns.speaker:
        speaker = _hashable(cells.get(columns.speaker))
        if isinstance(speaker, str):
            speaker = unicodedata.normalize("NFC", speaker.strip()) or None
        metadata["speaker"] = speaker
    if columns.audio and isinstance(audio := _path_of(cells.get(columns.audio)), str) and audio and "://" not in audio:
        metadata["audio"] = os.path.join(folder, audio.strip())
    return metadata


def _path_of(value: Any) -> Any:
    """datasets saves an audio cell as {"path": ..., "bytes": ...}."""
    return value["path"] if isinstance(value, dict) and "path" in value else value


def _hashable(value: Any) -> Any:
    """Scores are grouped by metadata, so a list of texts becomes a tuple, and other structures their JSON."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return tuple(value)
    return _as_json(value) if isinstance(value, list | dict) else str(value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
