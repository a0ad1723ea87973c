"""Reads the cells of a CSV file or a sheet: it finds the header, or does without one."""

import json
import math
import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import (
    NO_IDS,
    PER_UTTERANCE_COLUMN,
    SYSTEM_COLUMN,
    USUAL_NAMES,
    Columns,
    UnclearColumnError,
    bare_name,
    choose_columns,
    pick_column,
)
from asrscore.metrics.corpus.nbest import listed_texts
from asrscore.metrics.corpus.seconds import read_durations, seconds_in
from asrscore.metrics.corpus.transcript import Row, Transcript, from_seglst
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.checks import (
    SAMPLE_ROWS,
    Sample,
    check_columns,
    holds_ids,
    odd_text_notes,
    rival_columns,
)
from asrscore.metrics.readers.tables.layout import (
    HEADER_DEPTH,
    Cells,
    Line,
    filled_cells,
    find_header,
    has_seglst_names,
    listed_places,
    named_cells,
    names_ids,
)
from asrscore.metrics.readers.tables.segments import join_chunks, with_segments

# --- from scripts.readers.own_results: Recognizes outputs of ours that people keep as a baseline, though they cannot be scored.


def refuse_several_systems(source: Source, names: Sequence[str], lines: Sequence[tuple[str, Cells]]) -> None:
    """A comparison's file begins with the column. In that of a score it would be the user's, and come last."""
    if PER_UTTERANCE_COLUMN not in names or names[0] != SYSTEM_COLUMN:
        return
    systems = list(dict.fromkeys(str(cells.get(SYSTEM_COLUMN)) for _, cells in lines))
    if len(systems) > 1:
        raise source.error(
            f"it has the rows of {len(systems)} systems ({first_few(systems)}), as compare --per-utterance writes "
            f"them. Keep the lines of one {SYSTEM_COLUMN!r} only, or write its own file with score --per-utterance."
        )


# --- from scripts.readers.table_rows: Makes rows of cells with column names, whatever format they came from.


# Other columns that can serve as ids, such as "file", are metadata too.
_SURE_IDS = frozenset().union(*USUAL_NAMES["id"][:3])


def rows_from_cells(source: Source, names: Sequence[str], lines: Iterable[tuple[str, Cells]]) -> list[Row]:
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


# --- from scripts.readers.tables: Reads the cells of a CSV file or a sheet: it finds the header, or does without one.

__all___tables = ["FORMULA", "find_header", "read_table"]


def read_table(source: Source, lines: Sequence[Line]) -> list[Row]:
    known, position = find_header(source, [cells for _, cells in lines[:HEADER_DEPTH]])
    if not known:
        return _read_headerless(source, [line for line in lines if filled_cells(line[1])])
    return rows_from_cells(source, *named_cells(source, lines, position))


def _read_headerless(source: Source, lines: Sequence[Line]) -> list[Row]:
    """An id and a transcript in each row. Further columns may only be JSON lists, and the first is keywords."""
    if not lines:
        return []
    side = source.side
    ids = [str(cells[0]).strip() for _, cells in lines]
    # The only row with no digit in its id is a header of unknown names, and cells with spaces may be speech.
    digits = [any(map(str.isdigit, name)) for name in ids]
    has_header = len(ids) > 1 and not digits[0] and all(digits[1:])
    is_heading = names_ids(ids[0]) and (ids[0].lower().endswith("id") or " " not in str(lines[0][1][-1]).strip())
    has_ids = not is_heading and (source.format or (not has_header and all(len(name.split()) == 1 for name in ids)))
    if source.role == "pairs" or not has_ids or all(len(cells) < 2 for _, cells in lines):
        flags = "--reference-column and --prediction-column" if source.role == "pairs" else f"--{side}-column"
        other = (
            "If it holds one side only, give --references and --predictions."
            if source.role == "pairs"
            else "With no header, add one, or remove any title and say --format tsv or csv (ids and texts) "
            "or text (texts alone)."
        )
        raise source.error(
            f"no header with usual names; it begins {first_few(lines[0][1])}. Name columns with {flags}. {other}"
        )
    rows = []
    for name, (place, cells) in zip(ids, lines, strict=True):
        text, extra = (*cells, "")[1], filled_cells(cells[2:])
        if not all(str(cell).startswith("[") and str(cell).endswith("]") for cell in extra):
            raise source.error(
                f"with no header a row is an id and a transcript, but this has {len(extra) + 2} cells. "
                f"Add a header, name its column with --{side}-column, or say --format text.",
                place,
            )
        if not isinstance(text, str):
            raise source.error(f"the transcript must be text, not {text!s:.60}.", place)
        if len(cells) == 1 and len(name.split()) > 1:
            raise source.error("there is no separator after the id.", place)
        rows.append(Row.of_side(side, Transcript(text), name or None, {"keywords": extra[0]} if extra else {}))
    texts = {side: [row.transcript(side).text for row in rows]}
    for note in odd_text_notes(texts, [place for place, _ in lines]):
        source.warn(note)
    return rows
