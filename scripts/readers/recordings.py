"""Puts the segments of an STM or a table together by recording, for a side that is cut otherwise or not at all."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.file_names import recording_name
from asrscore.metrics.transcripts.joining import ids_meet, match_ids
from asrscore.metrics.transcripts.seglst import in_time_order
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.formats import FORMATS

# In seconds.
Times = tuple[float | None, float | None]

# Seconds by which two files may differ on the same boundary.
_ROUNDING = 0.05
_OF_ONE_PART = ("speaker", "channel", "start", "end", "duration")


def is_cut_otherwise(segmented: Contents, other: Contents) -> bool:
    """Whether the rows of `segmented` are segments of recordings, and are not the other side's rows."""
    if not (other.rows and has_segment_rows(segmented)):
        return False
    if segmented.is_in("stm"):
        return _is_stm_cut_otherwise(segmented, other)
    return _is_table_cut_otherwise(segmented, other)


def has_segment_rows(side: Contents) -> bool:
    """Each row is a segment that names its recording, or else all follow one another in time."""
    if not side.files or not side.rows or side.has_row_per_file or side.files[0][0].role == "pairs":
        return False
    if any(_is_whole(row) or not row.transcript(side.side).segments for row in side.rows):
        return False
    if all(row.metadata.get("recording") is not None for row in side.rows):
        return True
    if any(row.metadata.get("recording") is not None for row in side.rows) or len(side.files) > 1:
        return False
    is_table = FORMATS[side.files[0][1]].holds_pairs
    starts = [start for start, _ in _times(side) if start is not None]
    is_in_order = len(starts) == len(side.rows) and starts == sorted(starts) and starts[0] < starts[-1]
    return is_table and is_in_order and (not side.has_ids or _has_numbered_rows(side))


def recordings_of(side: Contents) -> list[str]:
    """The names of the recordings that its rows are, or are segments of."""
    if has_segment_rows(side):
        return list(dict.fromkeys(_recording(side, row) for row in side.rows))
    return [str(id_) for id_ in side.ids] if side.has_ids else []


def by_recording(side: Contents) -> Contents:
    """A row for each recording. Its channels and speakers are merged in order of time."""
    if not has_segment_rows(side):
        return side
    recordings = defaultdict[str, list[Row]](list)
    for row in side.rows:
        recordings[_recording(side, row)].append(row)
    return replace(side, rows=[_whole(side, name, rows) for name, rows in recordings.items()])


def shared_metadata(parts: list[Row]) -> dict[str, Any]:
    """What holds for all the parts of a recording, and so for the whole."""
    return {
        name: value
        for name, value in parts[0].metadata.items()
        if not any(pick_column([name], part) for part in _OF_ONE_PART)
        and all(part.metadata.get(name) == value for part in parts)
    }


def _whole(side: Contents, name: str, rows: list[Row]) -> Row:
    segments = [segment for row in rows for segment in row.transcript(side.side).segments]
    metadata = {} if side.is_in("stm") else shared_metadata(rows)
    whole = Row.of_side(side.side, Transcript.of(in_time_order(segments)), name, metadata)
    is_named = rows[0].metadata.get("recording") is not None
    return replace(whole, is_recording=is_named, is_whole_file=not is_named)


def _is_stm_cut_otherwise(stm: Contents, other: Contents) -> bool:
    if _is_whole(other.rows[0]):
        return True
    if not other.has_ids:
        return len(stm.rows) != len(other.rows)
    match = match_ids(stm.ids, other.ids)
    if other.is_in("stm"):  # One may only lack some of the other's segments.
        return None in match.partners and bool(match.strays)
    return len(match.strays) == len(other.rows)


def _is_table_cut_otherwise(table: Contents, other: Contents) -> bool:
    """Only where the two sides show it, since most tables are utterances that are scored one by one."""
    ours, theirs = recordings_of(table), recordings_of(other)
    names_agree = ids_meet(ours, theirs)
    if has_segment_rows(other):
        return (names_agree or len(ours) == len(theirs) == 1) and not _are_cut_alike(table, other)
    if len(other.rows) == 1 and _is_whole(other.rows[0]) and len(ours) == 1:
        return len(table.rows) > 1
    if table.has_ids and other.has_ids and len(match_ids(table.ids, other.ids).strays) < len(other.rows):
        return False
    is_row_for_row = not table.has_ids and len(ours) == len(table.rows) == len(other.rows)
    return names_agree and not is_row_for_row


def _are_cut_alike(one: Contents, other: Contents) -> bool:
    ours, theirs = _times(one), _times(other)
    if not (one.has_ids and other.has_ids):
        return len(ours) == len(theirs) and _have_same_recordings(one, other) and all(map(_agree, ours, theirs))
    partners = match_ids(one.ids, other.ids).partners
    pairs = [(ours[row], theirs[partner]) for row, partner in enumerate(partners) if partner is not None]
    # Ids that only count the rows match however the two are cut.
    return bool(pairs) and (not _has_numbered_rows(one) or all(_agree(*pair) for pair in pairs))


def _have_same_recordings(one: Contents, other: Contents) -> bool:
    """Row for row. Two tables that are each one recording may call it what they like."""
    ours, theirs = recordings_of(one), recordings_of(other)
    if len(ours) == len(theirs) == 1:
        return True
    partners = zip(ours, match_ids(ours, theirs).partners, strict=True)
    their_name = {name: theirs[partner] for name, partner in partners if partner is not None}
    rows = zip(one.rows, other.rows, strict=True)
    return all(their_name.get(_recording(one, a)) == _recording(other, b) for a, b in rows)


def _agree(ours: Times, theirs: Times) -> bool:
    return all(a is None or b is None or abs(a - b) <= _ROUNDING for a, b in zip(ours, theirs, strict=True))


def _times(side: Contents) -> list[Times]:
    rows = (row.transcript(side.side).segments for row in side.rows)
    return [(segments[0].start, segments[-1].end) for segments in rows]


def _has_numbered_rows(side: Contents) -> bool:
    return all(str(id_).isdigit() for id_ in side.ids)


def _recording(side: Contents, row: Row) -> str:
    name = row.metadata.get("recording")
    return recording_name(side.name) if name is None else str(name).strip()


def _is_whole(row: Row) -> bool:
    return row.is_whole_file or row.is_recording
