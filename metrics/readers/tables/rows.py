"""Makes rows of a table's cells, whatever format they came from."""

import json
import math
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import (
    NO_IDS,
    PER_UTTERANCE_COLUMN,
    SYSTEM_COLUMN,
    Columns,
    UnclearColumnError,
    bare_name,
    choose_columns,
    pick_column,
)
from asrscore.metrics.corpus.corpus import id_text
from asrscore.metrics.corpus.nbest import listed_texts
from asrscore.metrics.corpus.seconds import read_durations, seconds_in
from asrscore.metrics.corpus.streams import from_entries
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.source import ZIP_START, Source
from asrscore.metrics.readers.tables.checks import (
    SAMPLE_ROWS,
    Sample,
    check_columns,
    holds_ids,
    is_lost_text,
    leftover_notes,
    rival_columns,
)
from asrscore.metrics.readers.tables.layout import (
    HEADER_DEPTH,
    SURE_IDS,
    Cells,
    Line,
    NamedLines,
    column_of,
    filled_cells,
    find_header,
    has_seglst_names,
    listed_places,
    names_ids,
    places_of,
    table_under_header,
)
from asrscore.metrics.readers.tables.logs import find_log, read_log
from asrscore.metrics.readers.tables.seglst import diarization_columns, read_diarization
from asrscore.metrics.readers.tables.segments import join_chunks, with_segments

# Rows share these, which saves an object for each.
_NO_TRANSCRIPT = Transcript()
_NO_METADATA: Mapping[str, Any] = {}
_IF_ONE_SIDE = "If it holds one side only, give --references and --predictions."
_SIGN_OF_CELLS = re.compile(r'[\t|]|^"|[,;](?! [^\W\d])|^\S*\d[,;]', re.MULTILINE)
"""A separator or a quotation mark that is not as in speech.

>>> [bool(_SIGN_OF_CELLS.search(text)) for text in ('yes,1.5', 'yes, 1.5', 'u1, yes', '"a, b"', 'well, yes')]
[True, True, True, True, False]
"""


def read_table(source: Source, lines: Iterable[Line]) -> list[Row]:
    """The rows of a CSV file or a sheet, with a header or without one."""
    # The lines are gathered only further down, so that they are freed before the rows are made.
    lines = iter(lines)
    top = list(islice(lines, HEADER_DEPTH))
    known, header = find_header(source, [cells for _, cells in top])
    if not known and source.role != "pairs":
        for position, (_, cells) in enumerate(top):
            if diarization_columns(cells):
                table = table_under_header(source, chain(top, lines), position)
                return read_diarization(source, diarization_columns(table.columns), table)
    if not known:
        return _read_headerless(source, [line for line in chain(top, lines) if filled_cells(line[1])])
    table = table_under_header(source, chain(top, lines), header)
    return rows_from_cells(source, list(table.columns), table)


def _read_headerless(source: Source, lines: Sequence[Line]) -> list[Row]:
    """Each row is an id and a transcript. Further cells may only be JSON lists, and the first of them is keywords."""
    if not lines:
        return []
    side = source.side
    ids = [str(cells[0]).strip() for _, cells in lines]
    if source.role == "pairs" or not _begins_with_ids(source, ids, lines[0]) or all(len(c) < 2 for _, c in lines):
        raise source.error(
            f"no header with usual names; it begins {first_few(lines[0][1])}. {_header_advice(source, lines)}"
        )
    rows = []
    for name, (place, cells) in zip(ids, lines, strict=True):
        text, extra = (*cells, "")[1], filled_cells(cells[2:])
        if not all(str(cell).startswith("[") and str(cell).endswith("]") for cell in extra):
            raise source.error(
                f"with no header a row is an id and a transcript, but this has {len(extra) + 2} cells. "
                + _header_advice(source, lines),
                place,
            )
        if not isinstance(text, str):
            raise source.error(f"the transcript must be text, not {text!s:.60}.", place)
        if len(cells) == 1 and len(name.split()) > 1:
            raise source.error("there is no separator after the id.", place)
        rows.append(Row.of_side(side, Transcript(text), name or None, {"keywords": extra[0]} if extra else {}))
    _check_cells(source, {side: [row.transcript(side).text for row in rows]}, [place for place, _ in lines])
    return rows


def _header_advice(source: Source, lines: Sequence[Line]) -> str:
    """The cures for a missing header. --format text is among them only if it would score no other column's cells."""
    sides = ["reference", "prediction"] if source.role == "pairs" else [source.side]
    names = " and ".join(map(repr, sides))
    if source.role == "pairs" and 2 * sum(len(cells) > 1 for _, cells in lines) <= len(lines):
        return f"Most of its lines are no rows of a table. Save the texts in two columns, {names}. {_IF_ONE_SIDE}"
    if source.role != "pairs" and all(_is_timed_label(cells) for _, cells in lines[:SAMPLE_ROWS]):
        return (
            "If its lines are timed segments, as Audacity's labels are, add the header 'start', 'end', 'text', "
            "separated as their cells are."
        )
    advice = (
        f"If it has a header, name its columns with {' and '.join(f'--{side}-column' for side in sides)}. "
        f"If not, add one that names every column: {names} for the texts, and 'id' for any ids."
    )
    if source.role == "pairs":
        return f"{advice} {_IF_ONE_SIDE}"
    if _may_be_plain_speech(source):
        return f"{advice} If each line is only speech, say --{source.side}-format text."
    return advice


def _is_timed_label(cells: Sequence[Any]) -> bool:
    return len(cells) == 3 and seconds_in(cells[0]) <= seconds_in(cells[1])


def _may_be_plain_speech(source: Source) -> bool:
    is_workbook = source.data.startswith(ZIP_START)
    return not is_workbook and not _SIGN_OF_CELLS.search(source.text)


def _begins_with_ids(source: Source, ids: list[str], first_line: Line) -> bool:
    """Whether the first cells of all rows are ids, and neither a header of unknown names nor speech."""
    last_cell = str(first_line[1][-1]).strip()
    if names_ids(ids[0]) and (ids[0].lower().endswith("id") or " " not in last_cell):
        return False
    if source.format in ("csv", "tsv", "xlsx"):
        return True
    # If only the first row has no digit in its id, it is a header. Cells with spaces may be speech.
    has_digit = [any(map(str.isdigit, name)) for name in ids]
    has_header = len(ids) > 1 and not has_digit[0] and all(has_digit[1:])
    if not any(has_digit) and _may_be_plain_speech(source):  # As "well, yes" is.
        return False
    return not has_header and all(len(name.split()) == 1 for name in ids)


def rows_from_cells(source: Source, names: Sequence[str], lines: Iterable[tuple[str, Cells]]) -> list[Row]:
    """The rows of any format that has named cells. Each line comes with its place in the file, for messages."""
    if isinstance(lines, Iterator):
        lines = list(lines)
    log = find_log(source, names, lines)
    return read_log(source, log, _row_for_each_line) if log else _row_for_each_line(source, names, lines)


def _row_for_each_line(source: Source, names: Sequence[str], lines: NamedLines) -> list[Row]:
    _refuse_several_systems(source, names, lines)
    columns = _chosen_columns(source, names)
    sample = _sample(names, lines)
    not_metadata = _not_metadata(source, sample, columns)
    if rivals := _rivals_of_predictions(source, sample, columns):
        # The column stays among the metadata, which tells `refuse_copied_references` that it was a guess.
        not_metadata.discard(columns.prediction)
    rows = _rows(source, lines, columns, not_metadata)
    _warn_of_columns(source, sample, columns, rivals)
    transcripts = {name: column_of(lines, name) for name in (columns.reference, columns.prediction) if name}
    _check_cells(source, transcripts, places_of(lines))
    rows = with_segments(source, names, columns, lines, rows)
    joined = join_chunks(source, names, lines, rows)
    if source.role == "pairs" and columns.id and joined is rows:
        return _without_shared_ids(source, rows, columns.id, is_metadata=columns.id not in not_metadata)
    return joined


def _refuse_several_systems(source: Source, names: Sequence[str], lines: NamedLines) -> None:
    """Refuses the --per-utterance file of a comparison, which begins with the column "system".

    In the file of a single score, a column of that name would be the user's metadata, and come last.
    """
    if PER_UTTERANCE_COLUMN not in names or names[0] != SYSTEM_COLUMN:
        return
    systems = list(dict.fromkeys(map(str, column_of(lines, SYSTEM_COLUMN))))
    if len(systems) > 1:
        raise source.error(
            f"it has the rows of {len(systems)} systems ({first_few(systems)}), as compare --per-utterance writes "
            f"them. Keep the lines of one {SYSTEM_COLUMN!r} only, or write its own file with score --per-utterance."
        )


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
        raise source.error(f"{error} {_IF_ONE_SIDE}" if may_be_one_side else str(error)) from None


def _sample(names: Sequence[str], lines: NamedLines) -> Sample:
    """The first rows, by column. Rows of JSON may each have names of their own, so many columns get fewer rows."""
    size = max(1, min(SAMPLE_ROWS, 100 * SAMPLE_ROWS // len(names)))
    first = list(islice(lines, size))
    return {name: column_of(first, name) for name in names}


def _not_metadata(source: Source, sample: Sample, columns: Columns) -> set[str | None]:
    """The columns that are not carried along: the transcripts, and ids that are nothing else."""
    taken = {columns.reference, columns.prediction}
    if source.role != "pairs":
        other_side = "reference" if source.role == "predictions" else "prediction"
        other = pick_column([name for name in sample if name not in taken], other_side)
        # A "Ref" that holds ids can still show that two files are in different orders.
        if other and not holds_ids(sample[other]):
            taken.add(other)
    if columns.id and (source.columns.id or bare_name(columns.id) in SURE_IDS):
        taken.add(columns.id)
    # They come back as "speaker" and "duration". A second spelling would leave `--by SPEAKER` two columns to mean.
    respelled = {"speaker": columns.speaker, "duration": columns.duration}
    return taken | {name for part, name in respelled.items() if name and name != part and bare_name(name) == part}


def _rivals_of_predictions(source: Source, sample: Sample, columns: Columns) -> list[str]:
    """Other columns that could be the predictions, where "text" was chosen and may be a copy of the references."""
    if source.role != "predictions" or source.columns.prediction:
        return []
    if pick_column([str(columns.prediction)], "prediction"):
        return []
    return [name for name in rival_columns(sample, columns) if not pick_column([name], "reference")]


def _rows(source: Source, lines: NamedLines, columns: Columns, not_metadata: set[str | None]) -> list[Row]:
    folder = os.path.dirname(os.path.abspath(source.path))
    durations = _durations(source, lines, columns.duration) if columns.duration else []
    rows = []
    for position, (place, cells) in enumerate(lines):
        try:
            metadata = _metadata(cells, columns, not_metadata, folder)
            if durations:
                metadata["duration"] = durations[position]
            identifier = _identifier(cells, columns)
            reference = _reference(cells, columns.reference) if columns.reference else _NO_TRANSCRIPT
            prediction = _prediction(cells, columns.prediction) if columns.prediction else _NO_TRANSCRIPT
        except InputError as error:
            raise source.error(str(error), place).at(position) from None
        except RecursionError:
            raise source.error("a value is nested too deeply.", place) from None
        rows.append(Row(identifier, reference, prediction, metadata or _NO_METADATA))
    return rows


def _durations(source: Source, lines: NamedLines, column: str) -> list[float | str | None]:
    durations = read_durations(column_of(lines, column))
    places = [place for place, value in zip(places_of(lines), durations, strict=True) if isinstance(value, str)]
    if places and any(isinstance(value, float) for value in durations):
        source.warn(f"some values of {column!r} cannot be read as seconds: {listed_places(places)}.")
    return durations


def _metadata(cells: Cells, columns: Columns, not_metadata: set[str | None], folder: str) -> dict[str, Any]:
    metadata = {name: _hashable(value) for name, value in cells.items() if name not in not_metadata}
    if columns.speaker:
        speaker = _hashable(cells.get(columns.speaker))
        if isinstance(speaker, str):
            # Interning keeps one string for each speaker, and not one for each row.
            speaker = sys.intern(unicodedata.normalize("NFC", speaker.strip())) or None
        metadata["speaker"] = speaker
    if columns.audio and isinstance(audio := _path_of(cells.get(columns.audio)), str) and audio and "://" not in audio:
        metadata["audio"] = os.path.join(folder, audio.strip().replace("/", os.sep))
    return metadata


def _identifier(cells: Cells, columns: Columns) -> str | None:
    if not columns.id:
        return None
    value = _path_of(cells.get(columns.id))
    if isinstance(value, list | dict):
        raise InputError(f"the id {columns.id!r} must be text or a number. Name another column with --id-column.")
    name = "" if value is None else id_text(value).strip()
    # NeMo's manifests tell the segments of one recording apart by their offsets.
    if name and columns.id == columns.audio and 0 < (offset := seconds_in(cells.get("offset"))) < math.inf:
        return f"{name}@{offset}"
    return name or None


def _reference(cells: Cells, column: str) -> Transcript:
    value = cells.get(column)
    if isinstance(value, list) and value and all(isinstance(text, str) for text in value):
        return Transcript.from_reference(tuple(value))
    return _transcript(cells, column, may_be_empty=False)


def _prediction(cells: Cells, column: str) -> Transcript:
    if texts := listed_texts(cells.get(column)):
        return Transcript(texts[0], alternatives=texts)
    return _transcript(cells, column)


def _transcript(cells: Cells, column: str, may_be_empty: bool = True) -> Transcript:
    """The cell is a text, or a list of segments or updates. A system that recognized nothing has an empty list."""
    value = cells.get(column)
    if not isinstance(value, list) or not (isinstance(value[0], dict) if value else may_be_empty):
        return Transcript(_text(cells, column))
    try:
        return from_entries(value)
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


def _warn_of_columns(source: Source, sample: Sample, columns: Columns, rivals: list[str]) -> None:
    try:
        notes = check_columns(sample, columns, source.columns)
    except InputError as error:
        raise source.error(str(error)) from None
    for note in notes:
        source.warn(note)
    if sentences := [name for name in rivals if any(" " in str(value).strip() for value in sample[name])]:
        source.warn(
            f"the predictions are read from {columns.prediction!r}. "
            f"For {first_few(sentences)}, use --prediction-column."
        )


def _check_cells(source: Source, transcripts: Mapping[str, Sequence[Any]], places: Sequence[str]) -> None:
    for name, texts in transcripts.items():
        if lost := [row for row, text in enumerate(texts) if is_lost_text(text)]:
            raise source.error(
                f"{name!r} has {texts[lost[0]].strip()!r}, which a spreadsheet or a script leaves for a lost text, in "
                f"{listed_places([places[row] for row in lost])}. Put the text back, or leave it empty for silence."
            ).at(lost[0])
    for note in leftover_notes(transcripts, places):
        source.warn(note)


def _without_shared_ids(source: Source, rows: list[Row], column: str, is_metadata: bool) -> list[Row]:
    """Pairs need no ids, so a "file" that several of them share is only metadata."""
    if len({row.id for row in rows if row.id}) == len(rows):
        return rows
    if is_metadata:
        return [replace(row, id=None) for row in rows]
    # The leaderboard keeps only a file's base name. With the same reference too, a row is there twice.
    all_differ = len({(row.id, row.reference) for row in rows if row.id}) == len(rows)
    if source.columns.id or not pick_column([column], "audio") or not all_differ:
        return rows
    source.note(f"some rows share their {column!r} but not their reference, so all are scored, without ids.")
    return [replace(row, id=None, metadata={**row.metadata, column: row.id}) for row in rows]
