"""Gives the rows of a table their speakers and times, and says of which recording each is a segment."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from asrscore.metrics.transcripts.column_names import bare_name, chunk_columns, pick_column
from asrscore.metrics.transcripts.columns import Columns
from asrscore.metrics.transcripts.seconds import seconds_in
from asrscore.metrics.transcripts.table_source import Cells
from asrscore.metrics.transcripts.transcript import Row, Segment, Transcript
from asrscore.scripts.readers.bad_times import Times, mended_times
from asrscore.scripts.readers.channels import with_channels_by_recording
from asrscore.scripts.readers.source import Source

# Each with its place in the file.
Lines = Sequence[tuple[str, Cells]]

_MILLISECONDS = 1000
# No ordinary segment lasts so many seconds.
_LONG_SEGMENT = 300


def with_segments(source: Source, names: Sequence[str], columns: Columns, lines: Lines, rows: list[Row]) -> list[Row]:
    """In a file of pairs, the speakers and times are the reference's."""
    is_chunked = bool(chunk_columns(names))
    # A chunk's reference may be that of its whole recording.
    if not rows or (is_chunked and source.role != "predictions"):
        return rows
    others = [name for name in names if name not in (columns.reference, columns.prediction)]
    times = None if is_chunked else _times(source, others, columns, lines)
    if source.role == "pairs" and not times:
        return rows
    channel = pick_column(others, "channel")
    if not (times or columns.speaker or channel):
        return rows
    segments = [
        Segment(row.transcript(source.side).text, _name(row.metadata.get("speaker")), *own)
        for row, own in zip(rows, times or [(None, None)] * len(rows), strict=True)
    ]
    if source.role != "pairs" and (recording := _recording_column(source, others, columns, rows, bool(times))):
        rows = _of_recordings(source, recording, lines, rows, segments)
    if channel and (times or "recording" in rows[0].metadata):
        channels = [_name(cells.get(channel)) for _, cells in lines]
        segments = with_channels_by_recording(segments, channels, [row.metadata.get("recording") for row in rows])
    return [_with_segment(source, row, segment) for row, segment in zip(rows, segments, strict=True)]


def _with_segment(source: Source, row: Row, segment: Segment) -> Row:
    given = row.transcript(source.side)
    if given.alternatives or given.segments or segment == Segment(given.text):
        return row
    if source.side == "reference":
        return replace(row, reference=Transcript.of([segment]))
    return replace(row, prediction=Transcript.of([segment]))


def _recording_column(
    source: Source, names: Sequence[str], columns: Columns, rows: list[Row], is_timed: bool
) -> str | None:
    """Timed rows that share a file's name, or the id that the user chose, are segments of that file."""
    if column := pick_column(names, "recording"):
        return column
    if not (is_timed and columns.id and _share_ids(rows)):
        return None
    names_file = pick_column([columns.id], "audio") or bare_name(columns.id) in ("fileid", "audioid")
    return columns.id if names_file or source.columns.id else None


def _of_recordings(source: Source, column: str, lines: Lines, rows: list[Row], segments: list[Segment]) -> list[Row]:
    recordings = [_name(cells.get(column)) for _, cells in lines]
    are_distinct = len(set(zip(recordings, segments, strict=True))) == len(rows)
    # Such ids name the recording, or count from 1 in each.
    drops_ids = _share_ids(rows) and are_distinct and any(segment.start is not None for segment in segments)
    if drops_ids and None in recordings:
        raise source.error(f"the segment has no {column!r}.", lines[recordings.index(None)][0])
    return [
        replace(row, id=None if drops_ids else row.id, metadata={"recording": recording, **row.metadata})
        for row, recording in zip(rows, recordings, strict=True)
    ]


def _share_ids(rows: list[Row]) -> bool:
    return rows[0].id is not None and len({row.id for row in rows}) < len(rows)


def _times(source: Source, names: Sequence[str], columns: Columns, lines: Lines) -> list[Times] | None:
    """None if the table has no times. A "start" may as well be a date."""
    start_column, end_column = pick_column(names, "start"), pick_column(names, "end")
    if not start_column:
        return None
    if not any(_is_time(cells.get(column or "")) for _, cells in lines for column in (start_column, end_column)):
        if end_column and any(cells.get(start_column) for _, cells in lines):
            source.note(f"{start_column!r} and {end_column!r} do not hold seconds, so its rows have no times.")
        return None
    start_unit, end_unit = _per_second(start_column), _per_second(end_column or "")
    times = []
    for place, cells in lines:
        start, end = (
            _time(cells.get(start_column), start_unit),
            _time(cells.get(end_column) if end_column else None, end_unit),
        )
        if not end_column and start is not None and _is_time(duration := cells.get(columns.duration or "")):
            end = round(start + seconds_in(duration), 7)
        times.append(mended_times(source, start, end, place))
    if _is_whispers(names, times):
        source.note("its times were read as milliseconds, as Whisper writes them.")
        return [(start and start / _MILLISECONDS, end and end / _MILLISECONDS) for start, end in times]
    return times


def _is_whispers(names: Sequence[str], times: list[Times]) -> bool:
    lengths = [end - start for start, end in times if start is not None and end is not None]
    if list(names) != ["start", "end"] or not lengths:
        return False
    return all(length.is_integer() for length in lengths) and median(lengths) > _LONG_SEGMENT


def _per_second(column: str) -> int:
    return _MILLISECONDS if bare_name(column).endswith("ms") else 1


def _time(written: Any, per_second: int) -> float | None:
    if written is None or not str(written).strip():
        return None
    return seconds_in(written) / per_second


def _is_time(written: Any) -> bool:
    return math.isfinite(seconds_in(written))


def _name(value: Any) -> str | None:
    if isinstance(value, dict):  # datasets saves an audio cell so.
        value = value.get("path")
    if value is None or value != value:
        return None
    if isinstance(value, float) and value.is_integer():  # pandas writes whole numbers so.
        value = int(value)
    return str(value).strip() or None
