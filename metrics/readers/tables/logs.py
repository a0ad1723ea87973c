"""Streaming logs: tables with a line for each update of a live recognizer, and a column that says which are final.

Each stream's lines become one line, which is read like that of any table and then gets its updates.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus import streams
from asrscore.metrics.corpus.columns import NO_IDS, bare_name, find_column, pick_column
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.streams import flag_in, is_blank, is_clock_time, keys_named
from asrscore.metrics.corpus.transcript import Row, Segment, Side, Transcript, Update
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.layout import SURE_IDS, Cells, NamedLines, column_of
from asrscore.metrics.readers.tables.segments import cell_name, timed_transcript

_Lines = list[tuple[str, Cells]]
TableReader = Callable[[Source, Sequence[str], NamedLines], list[Row]]

# Ordinary tables have these columns too.
_ANY_TIME = ("time", "timestamp", "elapsed", "t")


@dataclass(frozen=True)
class Log:
    """A table that has the columns of a log. The names of those columns come first."""

    text: str
    final: str
    id: str | None
    reference: str | None
    arrival: str | None
    speaker: str | None
    channel: str | None
    names: Sequence[str]
    streams: list[_Lines]
    # Whether each line is a final result and a row by itself, so that the table is also an ordinary one.
    is_row_for_row: bool = False


def find_log(source: Source, names: Sequence[str], lines: NamedLines) -> Log | None:
    """None for an ordinary table, whose column "final" may mean anything."""
    final = next((name for name in names if bare_name(name) in streams.FINAL), None)
    if not final or final in source.columns.names():
        return None
    reference, text = _transcript_columns(source, names)
    if not text or (source.role == "pairs" and not reference):
        return None
    id_column = _id_column(source, names)
    arrival = next(iter(keys_named(tuple(names), streams.ARRIVAL)), None)
    speaker, channel = pick_column(names, "speaker"), pick_column(names, "channel")
    log = Log(text, final, id_column, reference, arrival, speaker, channel, names, _grouped(names, lines, id_column))
    flags = set(map(flag_in, column_of(lines, final)))
    # A partial result is no stream by itself, so ids that never repeat only number the messages.
    if source.columns.id == NO_IDS and False in flags and all(len(stream) == 1 for stream in log.streams):
        log = replace(log, id=None, streams=[list(lines)])
    if _has_several_updates(log, flags) or (flags <= {True, False} and False in flags and _is_surely_timed(log)):
        return log
    if flags == {True}:
        return replace(log, streams=[[line] for line in lines], is_row_for_row=True)
    return None


def _transcript_columns(source: Source, names: Sequence[str]) -> tuple[str | None, str | None]:
    """The column of the references if the log has its own, and that of the updates' texts."""

    def column(part: str, named: str | None, among: Sequence[str]) -> str | None:
        return find_column(among, named) if named else pick_column(among, part)

    reference = None if source.role == "predictions" else column("reference", source.columns.reference, names)
    text = column("lone prediction", source.columns.prediction, [name for name in names if name != reference])
    return (None, reference) if source.role == "references" and not text else (reference, text)


def _id_column(source: Source, names: Sequence[str]) -> str | None:
    """Even ids that are not to be joined by tell the streams apart, whose seconds each count from their own zero."""
    named = source.columns.id and find_column(names, source.columns.id)
    return named or pick_column(names, "id") or pick_column(names, "recording")


def _grouped(names: Sequence[str], lines: NamedLines, id_column: str | None) -> list[_Lines]:
    """Ids may count from 1 in each recording, and NeMo tells the segments of one file apart by their offsets."""
    keys = [id_column, pick_column(names, "recording")] if id_column else []
    if id_column and pick_column([id_column], "audio"):
        keys[1] = "offset"
    groups: dict[tuple[str | None, ...], _Lines] = {}
    for place, cells in lines:
        groups.setdefault(tuple(cell_name(cells.get(key)) for key in keys if key), []).append((place, cells))
    return list(groups.values())


def _has_several_updates(log: Log, flags: set[bool | None]) -> bool:
    """Whether lines that share an id, or that have none, are the updates of one stream."""
    if not log.streams or (log.id and all(len(stream) == 1 for stream in log.streams)):
        return False
    if log.id and bare_name(log.id) in SURE_IDS:
        return bool(log.arrival or flags - {None})
    # Rows of an ordinary table may well share a file, or have no ids.
    if log.reference and any(_second_value(stream, log.reference) for stream in log.streams):
        return False
    return bool(log.arrival) or False in flags or flags == {True, None}


def _is_surely_timed(log: Log) -> bool:
    """Whether the names alone show a log: one of them can only mean an arrival, or they are a log's and no others."""
    if not log.arrival:
        return False
    return bare_name(log.arrival) not in _ANY_TIME or set(log.names) == {log.id, log.arrival, "text", log.final}


def _second_value(stream: _Lines, column: str) -> str | None:
    """The place of the first line that contradicts an earlier one in this column."""
    filled = ((place, cells[column]) for place, cells in stream if not is_blank(cells.get(column)))
    _, first = next(filled, ("", None))
    return next((place for place, value in filled if value != first), None)


def read_log(source: Source, log: Log, read_table: TableReader) -> list[Row]:
    """A row for each stream, whose text is its final results."""
    side: Side = "reference" if source.role == "references" and not log.reference else "prediction"
    if log.is_row_for_row:
        return _with_one_update_each(source, log, side, read_table)
    _check_streams(source, log)
    names = _shared_columns(source, log)
    transcripts = [_transcript(source, log, stream, names) for stream in log.streams]
    lines = [
        (stream[0][0], _shared_cells(stream, names) | {log.text: transcript.text})
        for stream, transcript in zip(log.streams, transcripts, strict=True)
    ]
    rows = read_table(_with_columns_named(source, log, side), [*names, log.text], lines)
    rows = [row.with_transcript(side, transcript) for row, transcript in zip(rows, transcripts, strict=True)]
    if not log.id:
        rows = [replace(rows[0], id=recording_name(source.path), is_whole_file=True)]
    source.note("read as a streaming log. Its final results are the transcript.")
    if unfinished := [str(row.id) for row in rows if _ends_on_partial(row.transcript(side).updates)]:
        source.warn(
            f"{len(unfinished):,} of its streams end on a partial result that never became final, "
            f"whose words are not scored: {first_few(unfinished)}."
        )
    return rows


def _with_one_update_each(source: Source, log: Log, side: Side, read_table: TableReader) -> list[Row]:
    """The table is scored as any other. If a line is no update, only the measure "streaming" lacks anything."""
    updates = None
    try:
        updates = [update for stream in log.streams for update, _ in _updates(source, log, stream)]
    except InputError as error:
        if log.arrival:
            source.warn(f"its rows are scored, but not as a streaming log: {error}")
    dropped = {name for name in log.names if bare_name(name) == "time"} if updates else set()
    if updates and side == "reference" and any(is_clock_time(update.start or 0) for update in updates):
        dropped |= set(_speech_times(log))
    lines = [(place, {n: cell for n, cell in cells.items() if n not in dropped}) for ((place, cells),) in log.streams]
    if log.arrival or (source.role == "pairs" and not pick_column([log.text], "prediction")):
        source = _with_columns_named(source, replace(log, id=None), side)
    rows = read_table(source, [name for name in log.names if name not in dropped], lines)
    if not updates or len(rows) != len(updates):  # Chunks were joined.
        return rows
    pairs = zip(rows, updates, strict=True)
    return [row.with_transcript(side, replace(row.transcript(side), updates=(own,))) for row, own in pairs]


def _with_columns_named(source: Source, log: Log, side: Side) -> Source:
    columns = replace(source.columns, **{side: log.text})
    if log.id and columns.id != NO_IDS and not pick_column([log.id], "id"):
        columns = replace(columns, id=log.id)
    return replace(source, columns=columns)


def _check_streams(source: Source, log: Log) -> None:
    for stream in log.streams:
        place, cells = stream[0]
        if log.id and cell_name(cells.get(log.id)) is None:
            raise source.error(f"the update has no {log.id!r}, though others have.", place)
        if log.reference and (other := _second_value(stream, log.reference)):
            cause = f"its {log.reference!r} differs from an earlier one of the same id. Give each id one reference."
            raise source.error(cause, other)


def _speech_times(log: Log) -> list[str]:
    return list(keys_named(tuple(log.names), streams.SPEECH_START + streams.SPEECH_END))


def _shared_columns(source: Source, log: Log) -> list[str]:
    """The columns that have one value for each stream. Beside references, times of speech among them are theirs."""
    own = {log.text, log.final, *keys_named(tuple(log.names), streams.ARRIVAL)}
    # The ids alone say which lines are one row.
    own |= {name for name in log.names if bare_name(name) == "chunkindex"}
    varying = {name for name in log.names if name not in own and any(_second_value(s, name) for s in log.streams)}
    if not log.reference or varying.intersection(_speech_times(log)):
        own |= {*_speech_times(log), "words"}
    return [name for name in log.names if name not in own | varying]


def _shared_cells(stream: _Lines, names: list[str]) -> dict[str, Any]:
    shared = {}
    for name in names:
        if given := [cells[name] for _, cells in stream if name in cells]:
            shared[name] = next((cell for cell in given if not is_blank(cell)), given[0])
    return shared


def _updates(source: Source, log: Log, stream: _Lines) -> list[tuple[Update, Cells]]:
    """The updates in order of arrival, each with its line's cells."""
    updates, lines, audio_start = [], [], None
    for place, cells in stream:
        try:
            audio_start = audio_start or streams.audio_start_in(cells)
            # A line with neither gives only a reference or other facts.
            if not (is_blank(cells.get(log.text)) and is_blank(cells.get(log.final))):
                update = streams.update_of(cells, log.text, log.final)
                updates.append(update)
                streams.check_arrival(update, updates[0], audio_start)
                lines.append(cells)
        except InputError as error:
            raise source.error(error.cause, place) from None
    order = sorted(range(len(updates)), key=lambda position: updates[position].time or 0)
    return list(zip(streams.in_order_of_arrival(updates, audio_start), (lines[at] for at in order), strict=True))


def _transcript(source: Source, log: Log, stream: _Lines, shared: list[str]) -> Transcript:
    """Each final result is a segment, if it has a speaker or times in the audio."""
    found = _updates(source, log, stream)
    speaker = _shared_cells(stream, shared).get(log.speaker or "")
    has_times = not set(shared).intersection(_speech_times(log))
    parts = []
    for update, cells in found:
        if update.is_final and update.text:
            start, end = (_in_audio(time) if has_times else None for time in (update.start, update.end))
            words = None if "words" in shared else cells.get("words")
            name = cell_name(speaker) or cell_name(cells.get(log.speaker or ""))
            parts.append(timed_transcript(source, Segment(update.text, name, start, end), words, stream[0][0]))
    # The partial results of two channels do not replace each other.
    if log.channel and _second_value(stream, log.channel):
        return Transcript.joined(parts)
    return replace(Transcript.joined(parts), updates=tuple(update for update, _ in found))


def _in_audio(time: float | None) -> float | None:
    return None if time is None or is_clock_time(time) else time


def _ends_on_partial(updates: Sequence[Update]) -> bool:
    last = next((update for update in reversed(updates) if update.is_final or update.text), None)
    return last is not None and not last.is_final
