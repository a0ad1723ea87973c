"""Puts the segments of an STM or a table together by recording, for a side that is cut otherwise or not at all."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

from asrscore.errors import first_few, warn
from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.joining import any_ids_match, match_ids
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript, in_time_order
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.tables.checks import plain_words

# --- from scripts.readers.recordings: Puts the segments of an STM or a table together by recording, for a side that is cut otherwise or not at all.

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
    names_agree = any_ids_match(ours, theirs)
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


# --- from scripts.readers.speaker_files: Puts together the recordings of a folder that has a file for each speaker, as talk_ann.srt or talk/ann.srt.


class _Name(NamedTuple):
    recording: str
    speaker: str


# One way to read the names of a folder's files.
Naming = list[_Name]

_PIECE = re.compile(r"(?i)(?:part|chunk|seg(?:ment)?|clip|utt(?:erance)?|take)[-_ ]?\d+")
"""
>>> [bool(_PIECE.fullmatch(name)) for name in ("part2", "chunk_01", "spk2")]
[True, True, False]
"""
_NUMBERED = "Some of those files differ only by a number. If they are pieces of a recording, this score is wrong."
_SAME_SPEECH = "Two files of a recording have much the same words. If they are not two speakers, this score is wrong."
_UNTIMED = (
    "Some speakers' files lack times, so they follow one another. Plain WER depends on that order; cpwer does not."
)
# Two speakers share few of their pairs of words, once they have said this many.
_ENOUGH_WORDS = 20
_MOST_SPEAKERS_COMPARED = 10


def with_speakers_merged(references: Contents, predictions: Contents) -> tuple[Contents, Contents, list[str]]:
    """With notes. A side stays as it is, unless the other shows that its files are speakers."""
    ours, theirs = list(_namings(references)), list(_namings(predictions))
    if not (ours or theirs) or any_ids_match(recordings_of(references), recordings_of(predictions)):
        return references, predictions, []
    if naming := _naming_of(ours, recordings_of(predictions)):
        merged, notes = _merged(references, naming)
        return merged, predictions, notes
    if naming := _naming_of(theirs, recordings_of(references)):
        merged, notes = _merged(predictions, naming)
        return references, merged, notes
    for one, other in product(ours, theirs):
        if _are_other_labels(one, other) and not _is_top_folder(references, one):
            (references, notes), (predictions, more) = _merged(references, one), _merged(predictions, other)
            return references, predictions, notes + more
    return references, predictions, []


def _namings(side: Contents) -> Iterator[Naming]:
    if not side.has_row_per_file:
        return
    paths = [os.path.abspath(source.path) for source, _ in side.files]
    ways: list[Callable[[str], _Name]] = [
        lambda path: _split(recording_name(path), 1),
        lambda path: _Name(Path(path).parent.name, recording_name(path)),
        lambda path: _split(recording_name(path), 2),  # As in talk_SPEAKER_00.
    ]
    for way in ways:
        naming = list(map(way, paths))
        if len(set(naming)) == len(naming) and all(all(name) and not _PIECE.fullmatch(name.speaker) for name in naming):
            yield naming


def _split(stem: str, parts: int) -> _Name:
    """
    >>> _split("day1_talk_ann", 1)
    _Name(recording='day1_talk', speaker='ann')
    """
    pieces = stem.split("_")
    return _Name("_".join(pieces[:-parts]), "_".join(pieces[-parts:]))


def _naming_of(namings: list[Naming], recordings: Sequence[str]) -> Naming | None:
    return next((one for one in namings if _has_several(one) and any_ids_match(_recordings(one), recordings)), None)


def _are_other_labels(one: Naming, other: Naming) -> bool:
    """Labels that differ only in their numbers, as utt1 and utt3 do, are rather other rows of one set."""
    ours, theirs = ({re.sub(r"\d+", "", name.speaker).casefold() for name in naming} for naming in (one, other))
    has_several = _has_several(one) or _has_several(other)
    return has_several and ours.isdisjoint(theirs) and any_ids_match(_recordings(one), _recordings(other))


def _is_top_folder(side: Contents, naming: Naming) -> bool:
    """Two folders that are both called "test" are not one recording for that."""
    is_one = _recordings(naming) == [Path(os.path.abspath(side.name)).name]
    return is_one and [name.speaker for name in naming] == side.ids


def _recordings(naming: Naming) -> list[str]:
    return list(dict.fromkeys(name.recording for name in naming))


def _has_several(naming: Naming) -> bool:
    return len(_recordings(naming)) < len(naming)


def _merged(side: Contents, naming: Naming) -> tuple[Contents, list[str]]:
    recordings = defaultdict[str, dict[str, Row]](dict)
    for (recording, speaker), row in zip(naming, side.rows, strict=True):
        recordings[recording][speaker] = row
    rows = [_recording_speaker_files(side, name, speakers) for name, speakers in recordings.items()]
    note = (
        f"The {len(naming):,} files of the {side.side}s were read as the speakers "
        f"({first_few(dict.fromkeys(name.speaker for name in naming))}) of {first_few(recordings)}."
    )
    signs = {
        _UNTIMED: any(segment.start is None for row in rows for segment in row.transcript(side.side).segments),
        _NUMBERED: any(name.speaker.isdigit() for name in naming),
        _SAME_SPEECH: any(_repeat_each_other(side, list(speakers.values())) for speakers in recordings.values()),
    }
    doubts = [doubt for doubt, is_there in signs.items() if is_there]
    for doubt in doubts:
        warn(f"{side.name}: {doubt}")
    return replace(side, rows=rows, has_row_per_file=False), [note, *doubts]


def _recording_speaker_files(side: Contents, name: str, speakers: dict[str, Row]) -> Row:
    segments = [
        replace(segment, speaker=speaker)
        for speaker, row in speakers.items()
        for segment in row.transcript(side.side).segments or [Segment(row.transcript(side.side).text)]
        if segment.text
    ]
    metadata = shared_metadata(list(speakers.values()))
    return replace(Row.of_side(side.side, Transcript.of(in_time_order(segments)), name, metadata), is_recording=True)


def _repeat_each_other(side: Contents, rows: list[Row]) -> bool:
    """As two systems' transcripts of one recording do."""
    phrases = [set(pairwise(plain_words(row.transcript(side.side).text))) for row in rows[:_MOST_SPEAKERS_COMPARED]]
    return any(2 * len(a & b) > max(len(a), len(b), _ENOUGH_WORDS) for a, b in combinations(phrases, 2))
