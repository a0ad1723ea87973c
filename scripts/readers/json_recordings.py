"""JSON objects that are not rows of a table: the segments, cuts or streamed messages of whole recordings."""

from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.columns import NO_IDS
from asrscore.metrics.transcripts.transcript import Row
from asrscore.scripts.readers.lhotse import is_cut, read_cuts
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.seglst import is_seglst, read_seglst
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.vendors import whisper
from asrscore.scripts.readers.vendors.fields import label
from asrscore.scripts.readers.vendors.results import passages_of
from asrscore.scripts.readers.vendors.segments import transcript_of
from asrscore.scripts.readers.vendors.streams import Messages, read_log, stream_of, stream_of_phrases


def read_recordings(source: Source, entries: Messages) -> list[Row] | None:
    """None if the objects are none of these."""
    first = entries[0][1]
    if is_cut(first) or is_seglst(source, first):
        if source.role == "pairs":
            raise source.error("it holds one side only. Give it as --references or --predictions.")
        return read_cuts(source, entries) if is_cut(first) else read_seglst(source, entries)
    if source.role == "pairs" or names_own_column(source, first):
        return None
    if stream := stream_of(source, entries):
        logs = _by_recording(source, entries)
        if None in logs:
            return [read_log(source, stream, entries)]
        return [replace(read_log(source, stream, log), id=name, is_whole_file=False) for name, log in logs.items()]
    if source.columns.id in first or source.columns.id == NO_IDS:
        return None
    if not _id_column(source, first) and (stream := stream_of_phrases(source, entries)):
        return [read_log(source, stream, entries)]
    if passages := passages_of(source, "Whisper", whisper.read_segments, [entry for _, entry in entries], ""):
        source.note("its timed segments are read as one recording. To score each by itself, give --id-column.")
        return [document(source, transcript_of(source, passages))]
    return None


def names_own_column(source: Source, entry: dict[str, Any]) -> bool:
    """Whether the user named one of its keys as the column of this side's transcripts."""
    return getattr(source.columns, source.side) in entry


def _id_column(source: Source, entry: dict[str, Any]) -> str | None:
    """Azure's "Id" names only the request."""
    if source.columns.id in entry:
        return source.columns.id
    return pick_column([name for name in entry if name != "Id"], "id")


def _by_recording(source: Source, messages: Messages) -> dict[str | None, Messages]:
    """A log of several recordings names one in every message."""
    first = {name: value for name, value in messages[0][1].items() if all(name in other for _, other in messages)}
    column = _id_column(source, first)
    logs: dict[str | None, Messages] = {}
    for place, message in messages:
        logs.setdefault(label(message.get(column or "")), []).append((place, message))
    return logs
