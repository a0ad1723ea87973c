"""SegLST files, of meeteval and the CHiME challenges: segments that each name their recording."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import bare_name, pick_column
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript, in_time_order, segment_of
from asrscore.metrics.readers.json_types import JsonObject, label
from asrscore.metrics.readers.segments import whole_file_row, with_channels
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import NamedLines, names_transcripts

# SegLST's key for each part that a diarization's table may have.
_KEYS = {
    "speaker": "speaker",
    "start": "start_time",
    "end": "end_time",
    "recording": "session_id",
    "channel": "channel",
}


def diarization_columns(names: Iterable[Any]) -> dict[str, str]:
    """The column for each of SegLST's keys, if these names say who spoke when and nothing else. Otherwise empty."""
    given = [name for name in map(str, names) if name.strip()]
    columns = {key: name for part, key in _KEYS.items() if (name := pick_column(given, part))}
    is_whole = columns.keys() >= {"speaker", "start_time", "end_time"} and len(columns) == len(given)
    return columns if is_whole and not bare_name(columns["start_time"]).endswith("ms") else {}


def read_diarization(source: Source, columns: dict[str, str], lines: NamedLines) -> list[Row]:
    entries = [(place, {key: cells.get(name) for key, name in columns.items()}) for place, cells in lines]
    return read_seglst(source, entries)


def is_seglst(source: Source, entry: JsonObject) -> bool:
    if "words" not in entry or any(names_transcripts(source, name) for name in entry if name != "words"):
        return False
    is_timed_text = "start_time" in entry and isinstance(entry["words"], str) and "id" not in entry
    return "session_id" in entry or is_timed_text


def read_seglst(source: Source, entries: list[tuple[str, JsonObject]]) -> list[Row]:
    """A row for each recording. If no segment names one, the file is a single recording."""
    has_names = any("session_id" in entry for _, entry in entries)
    recordings: dict[str, list[Segment]] = {}
    channels: dict[str, list[str | None]] = {}
    for place, entry in entries:
        name = (label(entry.get("session_id")) or "").strip()
        if has_names and not name:
            raise source.error('the segment has no "session_id" that is text or a whole number.', place)
        try:
            recordings.setdefault(name, []).append(segment_of(entry))
        except InputError as error:
            raise source.error(str(error), place) from None
        channels.setdefault(name, []).append(label(entry.get("channel")))
    # SegLST's speakers hold for the whole recording, whichever channel they are heard in.
    if not any(segment.speaker for segments in recordings.values() for segment in segments):
        recordings = {name: with_channels(segments, channels[name]) for name, segments in recordings.items()}
    if any(0 < sum(segment.start is None for segment in segments) < len(segments) for segments in recordings.values()):
        source.warn("some segments have no start time, so their recordings are scored in the file's order.")
    transcripts = {name: Transcript.of(in_time_order(segments)) for name, segments in recordings.items()}
    if not has_names:
        return [whole_file_row(source, transcripts[""])]
    return [replace(Row.of_side(source.side, whole, name), is_recording=True) for name, whole in transcripts.items()]
