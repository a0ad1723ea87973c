"""Reads the rows of a table that are parts of longer recordings.

Segments keep their rows, and get their speaker, times and recording. Chunks, into which the Open ASR Leaderboard's
manifests cut a long recording, are joined into one row.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.columns import (
    NO_IDS,
    PER_UTTERANCE_COLUMN,
    Columns,
    bare_name,
    chunk_columns,
    find_column,
    pick_column,
)
from asrscore.metrics.corpus.corpus import id_text, is_missing
from asrscore.metrics.corpus.seconds import plain_seconds, seconds_in
from asrscore.metrics.corpus.streams import SPEECH_END, SPEECH_START, is_clock_time, seconds_or_clock, time_in
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.segments import Times, finite_time, mended_times, with_channels_by_recording
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.checks import plain_words
from asrscore.metrics.readers.tables.layout import NamedLines, column_of, places_of
from asrscore.metrics.readers.tables.time_units import are_milliseconds, pace

# Each recording's rows, by their chunk's index.
_Recordings = Mapping[str, Mapping[int, Row]]

_MILLISECONDS = 1000
# No ordinary segment lasts so many seconds.
_LONG_SEGMENT = 300
# The columns of seconds that add up, by their bare names.
_SUMMED_COLUMNS = frozenset(
    ["duration", "durations", "durationsec", "durationseconds", "audiolengths", "time", "transcriptiontimes"]
)
# Two chunks may well have the same reference by chance, if it has no more words than this.
_SHORT_PHRASE = 3


def with_segments(
    source: Source, names: Sequence[str], columns: Columns, lines: NamedLines, rows: list[Row]
) -> list[Row]:
    """The rows with their speakers and times. In a file of pairs, these are the reference's."""
    is_chunked = bool(chunk_columns(names))
    # A chunk's reference may be that of its whole recording.
    if not rows or (is_chunked and source.role != "predictions"):
        return rows
    others = [name for name in names if name not in (columns.reference, columns.prediction)]
    times = None if is_chunked else _times(source, others, columns, lines, rows)
    words = None if is_chunked else _listed_words(source, others, lines, rows)
    if source.role == "pairs" and not (times or words):
        return rows
    channel = pick_column(others, "channel")
    if not (times or words or columns.speaker or channel):
        return rows
    segments = [
        Segment(row.transcript(source.side).text, cell_name(row.metadata.get("speaker")), start, end)
        for row, (start, end) in zip(rows, times or [(None, None)] * len(rows), strict=True)
    ]
    if source.role != "pairs" and (recording := _recording_column(source, others, columns, rows, bool(times))):
        rows = _with_recordings(source, recording, lines, rows, segments)
    if channel and (times or "recording" in rows[0].metadata):
        channels = list(map(cell_name, column_of(lines, channel)))
        segments = with_channels_by_recording(segments, channels, [row.metadata.get("recording") for row in rows])
    parts = zip(rows, segments, words or [None] * len(rows), places_of(lines), strict=True)
    return [_with_segment(source, *part) for part in parts]


def _listed_words(source: Source, names: Sequence[str], lines: NamedLines, rows: list[Row]) -> list[Any] | None:
    """Each row's list of words with their times. In a file of pairs they may be the prediction's, so they must fit."""
    cells = column_of(lines, "words") if "words" in names else []
    if not any(map(_are_words, cells)):
        return None
    if source.role == "pairs":
        listed = ((row, cell) for row, cell in zip(rows, cells, strict=True) if _are_words(cell))
        if any(plain_words(row.reference.text) != plain_words(" ".join(map(_word, cell))) for row, cell in listed):
            return None
    return cells


def _are_words(cell: Any) -> bool:
    return isinstance(cell, list) and bool(cell) and all(isinstance(item, dict) and _word(item) for item in cell)


def _word(item: dict[str, Any]) -> str:
    return str(item.get("word") or item.get("text") or "")


def timed_transcript(source: Source, segment: Segment, words: Any, place: str) -> Transcript:
    """The transcript of one segment. `words` is a cell that may list its words, each with a start and an end."""
    if not _are_words(words):
        return Transcript(segment.text) if segment == Segment(segment.text) else Transcript.of([segment])
    # Few tables need it, and a command that reads no JSON should not wait for it.
    from asrscore.metrics.readers.vendors.passages import Passage, Word, transcript_of

    listed = [Word(_word(item), _word_time(item, SPEECH_START), _word_time(item, SPEECH_END)) for item in words]
    return transcript_of(source, [Passage(segment.text, segment.start, segment.end, segment.speaker, listed)], place)


def _word_time(item: dict[str, Any], names: tuple[str, ...]) -> float | None:
    try:
        return time_in(item, names)
    except InputError:
        return math.nan  # It gets the warning of all bad times.


def _times(
    source: Source, names: Sequence[str], columns: Columns, lines: NamedLines, rows: list[Row]
) -> list[Times] | None:
    """Each row's start and end, or None if the table has no times. A column "start" may as well hold dates."""
    start_column, end_column = pick_column(names, "start"), pick_column(names, "end")
    # Beside predictions, these names and any clock times are as likely to tell when the recognizer ran.
    if not start_column and source.role == "references":
        start_column, end_column = find_column(names, "started_at"), find_column(names, "ended_at") or end_column
    # A reference's end alone is enough for the time to a final result.
    if not start_column and (not end_column or source.role == "predictions"):
        return None
    may_be_clock = bool(end_column) and source.role != "predictions"
    start_cells = column_of(lines, start_column)
    starts = _seconds(start_cells, start_column or "", may_be_clock)
    if end_column:
        ends = _seconds(column_of(lines, end_column), end_column, may_be_clock)
    else:
        ends = list(map(_end, starts, column_of(lines, columns.duration)))
    if all(finite_time(time) is None for time in starts + ends):
        if end_column and any(start_cells):
            source.note(f"{start_column!r} and {end_column!r} do not hold seconds, so its rows have no times.")
        return None
    times = [mended_times(source, *line) for line in zip(starts, ends, places_of(lines), strict=True)]
    is_clock = may_be_clock and any(is_clock_time(start or 0) for start, _ in times)
    if not is_clock and _are_milliseconds(names, times, [row.transcript(source.side).text for row in rows]):
        source.note("its times cannot be seconds, and were read as milliseconds.")
        return [(start and start / _MILLISECONDS, end and end / _MILLISECONDS) for start, end in times]
    return times


def _seconds(cells: list[Any], column: str, may_be_clock: bool) -> list[float | None]:
    """None for an empty cell, and NaN for one that holds no time. The column's name may say that it is in ms."""
    per_second = _MILLISECONDS if bare_name(column).endswith("ms") else 1

    def seconds(cell: Any) -> float:
        return seconds_or_clock(cell, per_second) if may_be_clock else seconds_in(cell) / per_second

    return [None if cell is None or not str(cell).strip() else seconds(cell) for cell in cells]


def _end(start: float | None, duration: Any) -> float | None:
    seconds = seconds_in(duration)
    return round(start + seconds, 7) if start is not None and math.isfinite(seconds) else None


def _are_milliseconds(names: Sequence[str], times: list[Times], texts: list[str]) -> bool:
    """Whisper's TSV has whole milliseconds under the plain names "start" and "end". In other tables the pace tells."""
    lengths = [end - start for start, end in times if start is not None and end is not None]
    if not lengths or not all(length.is_integer() for length in lengths):
        return False
    if list(names) == ["start", "end"] and median(lengths) > _LONG_SEGMENT:
        return True
    return len(lengths) > 1 and are_milliseconds(pace((text, *own) for text, own in zip(texts, times, strict=True)))


def cell_name(cell: Any) -> str | None:
    """A cell as the name of a speaker, a channel or a recording. None if it is empty."""
    if isinstance(cell, dict):  # datasets saves an audio cell as {"path": ..., "bytes": ...}.
        cell = cell.get("path")
    return None if is_missing(cell) else id_text(cell).strip() or None


def _recording_column(
    source: Source, names: Sequence[str], columns: Columns, rows: list[Row], is_timed: bool
) -> str | None:
    """The column that names each row's recording.

    Without a usual one, timed rows that share a file's name, or the id that the user chose, are segments of that file.
    """
    if column := pick_column(names, "recording"):
        return column
    if not (is_timed and columns.id and _share_ids(rows)):
        return None
    names_file = pick_column([columns.id], "audio") or bare_name(columns.id) in ("fileid", "audioid")
    return columns.id if names_file or source.columns.id else None


def _with_recordings(
    source: Source, column: str, lines: NamedLines, rows: list[Row], segments: list[Segment]
) -> list[Row]:
    recordings = list(map(cell_name, column_of(lines, column)))
    are_distinct = len(set(zip(recordings, segments, strict=True))) == len(rows)
    # Ids that rows share name the recording, or count from 1 in each, so they cannot name the rows.
    drops_ids = _share_ids(rows) and are_distinct and any(segment.start is not None for segment in segments)
    if drops_ids and None in recordings:
        raise source.error(f"the segment has no {column!r}.", places_of(lines)[recordings.index(None)])
    return [
        replace(row, id=None if drops_ids else row.id, metadata={"recording": recording, **row.metadata})
        for row, recording in zip(rows, recordings, strict=True)
    ]


def _share_ids(rows: list[Row]) -> bool:
    return rows[0].id is not None and len({row.id for row in rows}) < len(rows)


def _with_segment(source: Source, row: Row, segment: Segment, words: Any, place: str) -> Row:
    given = row.transcript(source.side)
    if given.alternatives or given.segments:
        return row
    transcript = timed_transcript(source, segment, words, place)
    return row.with_transcript(source.side, transcript) if transcript.segments else row


def join_chunks(source: Source, names: Sequence[str], lines: NamedLines, rows: list[Row]) -> list[Row]:
    """A row for each recording, whose id is its `parent_id`. Rows that have none stay as they are."""
    columns = chunk_columns(names)
    # What --per-utterance wrote was scored row by row.
    if not columns or PER_UTTERANCE_COLUMN in names:
        return rows
    parent_column, index_column = columns
    parents = list(map(cell_name, column_of(lines, parent_column)))
    if not any(parents):
        return rows
    if source.columns.id not in (None, NO_IDS) and bare_name(str(source.columns.id)) != bare_name(parent_column):
        source.warn(f"its chunks are scored one by one. To join them, say --id-column {parent_column}.")
        return rows
    recordings: dict[str, dict[int, Row]] = {}
    for parent, (place, cells), row in zip(parents, lines, rows, strict=True):
        if parent:
            index = _index(source, cells.get(index_column), place)
            if index in recordings.setdefault(parent, {}):
                raise source.error(f"chunk {index} of {parent!r:.80} comes twice. Keep one run's rows only.", place)
            recordings[parent][index] = row
    _warn_of_gaps(source, recordings)
    is_repeated = _repeats_references(source, recordings)
    _note_joining(source, recordings, is_repeated)
    joined = []
    for parent, row in zip(parents, rows, strict=True):
        if not parent:
            joined.append(row)
        elif chunks := recordings.pop(parent, None):
            joined.append(
                _joined_recording(parent, [chunks[index] for index in sorted(chunks)], is_repeated, index_column)
            )
    if source.columns.id == NO_IDS:
        return [replace(row, id=None) for row in joined]
    return joined


def _index(source: Source, value: Any, place: str) -> int:
    digits = (cell_name(value) or "").removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise source.error(f"a chunk's index must be a whole number from 0 up, not {value!r:.60}.", place)
    return int(digits)


def _warn_of_gaps(source: Source, recordings: _Recordings) -> None:
    first = min(1, *map(min, recordings.values()))
    if first:
        source.note("no recording has a chunk 0, so chunks are taken to count from 1.")
    gapped = [parent for parent, chunks in recordings.items() if max(chunks) - first + 1 != len(chunks)]
    if gapped:
        source.warn(f"chunks are missing from {len(gapped):,} of its recordings: {first_few(gapped)}.")


def _repeats_references(source: Source, recordings: _Recordings) -> bool:
    """Whether every chunk has its recording's whole reference. A manifest does that throughout, or not at all."""
    counts = {parent: Counter(row.reference for row in chunks.values()) for parent, chunks in recordings.items()}
    if all(len(count) == 1 for count in counts.values()):
        return True
    for parent, count in counts.items():
        if any(reference.alternatives for reference in count):
            raise source.error(f"the chunks of {parent!r:.80} have lists of references, which cannot be joined.")
        reference, times = count.most_common(1)[0]
        if times > 1 and 2 * times > count.total() and len(reference.text.split()) > _SHORT_PHRASE:
            raise source.error(
                f"the chunks of {parent!r:.80} repeat one reference, and other chunks have their own. "
                "Give every chunk the whole reference, or every chunk its own part."
            )
    return False


def _note_joining(source: Source, recordings: _Recordings, is_repeated: bool) -> None:
    chunks = sum(map(len, recordings.values()))
    note = f"chunks were joined in order of their index: {chunks:,} chunks, {len(recordings):,} by recording."
    if source.role != "predictions" and is_repeated and chunks > len(recordings):
        note += " The reference that each chunk repeats counts once."
    source.note(note)


def _joined_recording(parent: str, chunks: list[Row], is_repeated: bool, index_column: str) -> Row:
    reference = chunks[0].reference if is_repeated else Transcript.joined([row.reference for row in chunks])
    metadata = {}
    for name in chunks[0].metadata:
        values = [row.metadata.get(name) for row in chunks]
        if bare_name(name) in _SUMMED_COLUMNS:
            metadata[name] = _sum(values)
        elif name != index_column and len(set(values)) == 1:
            metadata[name] = values[0]
    return Row(parent, reference, Transcript.joined([row.prediction for row in chunks]), metadata)


def _sum(values: list[Any]) -> float | None:
    """The total of some seconds, or None if any of them is unknown."""
    total = sum(map(plain_seconds, values))
    return None if math.isnan(total) else total
