"""Puts rows together into whole recordings, where the two sides are not cut into the same rows.

That happens in four ways: a log's results face one document, a file of labelled turns has other lines than its
counterpart, a folder has a file for each speaker, or an stm or a table has segments that the other side does not have.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

from asrscore.errors import InputError, first_few, warn
from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.joining import any_ids_match, match_ids
from asrscore.metrics.corpus.streams import is_clock_time
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript, in_time_order
from asrscore.metrics.readers.contents import Contents
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.segments import Times, whole_file_row
from asrscore.metrics.readers.tables.checks import plain_words


def cut_alike(references: Contents, predictions: Contents) -> tuple[Contents, Contents, list[str]]:
    """Gives the two sides with rows that can be paired, and notes on what was merged.

    A side that needs no change is given back as the same object.
    """
    if is_stm_with_ctm(references, predictions):
        return references, predictions, []
    if _have_other_turns(references, predictions):
        note = "The labelled turns are not the other file's lines, so the two were scored as one recording."
        return _as_one_recording(references), _as_one_recording(predictions), [note]
    if _is_one_session(references, predictions):
        note = f"The {len(predictions.rows):,} rows of the log were scored as one recording, in order of arrival."
        return references, _as_one_recording(predictions), [note]
    references, predictions, notes = _with_speakers_merged(references, predictions)
    if not (_is_cut_otherwise(references, predictions) or _is_cut_otherwise(predictions, references)):
        return references, predictions, notes
    notes.append("The two sides are not cut alike, so each recording was scored whole, in order of time.")
    for side in (references, predictions):
        if _has_segment_rows(side) and any(segment.start is None for segment in side.segments):
            notes.append(f"Some of the {side.side}s have no start time, so their recordings keep the file's order.")
    return _by_recording(references), _by_recording(predictions), notes


def is_stm_with_ctm(references: Contents, predictions: Contents) -> bool:
    """Whether the predictions are timed words that can be divided among the references' segments."""
    return references.is_in("stm") and predictions.is_in("ctm") and _has_segment_rows(references)


def _is_one_session(references: Contents, log: Contents) -> bool:
    """Whether a document faces one file of results on a clock, whose ids name the results and not the document."""
    if len(references.rows) != 1 or not references.rows[0].is_whole_file or len(log.files) != 1 or len(log.rows) < 2:
        return False
    is_on_a_clock = all(own.updates and is_clock_time(own.updates[0].time or 0) for own in log.transcripts)
    return is_on_a_clock and log.has_ids and match_ids(references.ids, log.ids).partners == [None]


# Text files of labelled turns.


def is_labelled(side: Contents) -> bool:
    """Whether this is one text file with speaker labels. That is one conversation, though each line is a row."""
    return _is_text_file(side) and any(segment.speaker for segment in side.segments)


def _is_text_file(side: Contents) -> bool:
    return len(side.files) == 1 and side.is_in("text") and not side.has_ids


def _have_other_turns(references: Contents, predictions: Contents) -> bool:
    """Whether one of two text files is labelled, and one has speech beyond the other's last line."""
    sides = references, predictions
    if not (all(map(_is_text_file, sides)) and any(map(is_labelled, sides))):
        return False
    size = min(len(references.rows), len(predictions.rows))
    return any(text.strip() for side in sides for text in side.texts[size:])


def _as_one_recording(side: Contents) -> Contents:
    return replace(side, rows=[whole_file_row(side.sources[0], Transcript.joined(side.transcripts))])


# Folders with a file for each speaker, such as talk_ann.srt or talk/ann.srt.


class _Name(NamedTuple):
    recording: str
    speaker: str


# One way to read the name of each file in a folder as a recording and a speaker.
_Naming = list[_Name]

# A file with such a name is a piece of a recording, not a speaker.
_PIECE = re.compile(r"(?i)(?:part|chunk|seg(?:ment)?|clip|utt(?:erance)?|take)[-_ ]?\d+")
"""
>>> [bool(_PIECE.fullmatch(name)) for name in ("part2", "chunk_01", "spk2")]
[True, True, False]
"""
_SAME_SPEECH = "Two files of a recording have much the same words. If they are not two speakers, this score is wrong."
_UNTIMED = (
    "Some speakers' files lack times, so they follow one another. Plain WER depends on that order; cpwer does not."
)
# Once two speakers have said this many words, few of their pairs of words are the same.
_ENOUGH_WORDS = 20
_MOST_SPEAKERS_COMPARED = 10


def _with_speakers_merged(references: Contents, predictions: Contents) -> tuple[Contents, Contents, list[str]]:
    """Merges a side's files into recordings, but only if the other side's names show that the files are speakers."""
    reference_namings, prediction_namings = list(_namings(references)), list(_namings(predictions))
    if not (reference_namings or prediction_namings):
        return references, predictions, []
    reference_recordings, prediction_recordings = _recording_names(references), _recording_names(predictions)
    if any_ids_match(reference_recordings, prediction_recordings):
        return references, predictions, []
    if naming := _naming_of(reference_namings, prediction_recordings):
        merged, notes = _merged(references, naming)
        return merged, predictions, notes
    if naming := _naming_of(prediction_namings, reference_recordings):
        merged, notes = _merged(predictions, naming)
        return references, merged, notes
    for one, other in product(reference_namings, prediction_namings):
        if _are_other_labels(one, other) and not _is_top_folder(references, one):
            references, reference_notes = _merged(references, one)
            predictions, prediction_notes = _merged(predictions, other)
            return references, predictions, reference_notes + prediction_notes
    return references, predictions, []


def _namings(side: Contents) -> Iterator[_Naming]:
    """The ways to read the files' names that give each file its own recording and speaker."""
    if not side.has_row_per_file or side.is_in("rttm"):
        return
    paths = [os.path.abspath(source.path) for source in side.sources]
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
    """Takes the last `parts` pieces of a file's name for the speaker.

    >>> _split("day1_talk_ann", 1)
    _Name(recording='day1_talk', speaker='ann')
    """
    pieces = stem.split("_")
    return _Name("_".join(pieces[:-parts]), "_".join(pieces[-parts:]))


def _naming_of(namings: list[_Naming], recordings: Sequence[str]) -> _Naming | None:
    """The first naming that merges some files, and gives a recording that the other side has."""
    return next((one for one in namings if _has_several(one) and any_ids_match(_recordings_in(one), recordings)), None)


def _are_other_labels(one: _Naming, other: _Naming) -> bool:
    """Whether two folders have the same recordings, under different labels for their speakers.

    Labels that differ only in their numbers, as utt1 and utt3 do, are more likely other rows of one test set.
    """
    labels, other_labels = ({re.sub(r"\d+", "", name.speaker).casefold() for name in own} for own in (one, other))
    has_several = _has_several(one) or _has_several(other)
    return has_several and labels.isdisjoint(other_labels) and any_ids_match(_recordings_in(one), _recordings_in(other))


def _is_top_folder(side: Contents, naming: _Naming) -> bool:
    """Whether the naming takes the folder itself for the recording. Two folders called "test" are not one."""
    is_one = _recordings_in(naming) == [Path(os.path.abspath(side.name)).name]
    return is_one and [name.speaker for name in naming] == side.ids


def _recordings_in(naming: _Naming) -> list[str]:
    return list(dict.fromkeys(name.recording for name in naming))


def _has_several(naming: _Naming) -> bool:
    return len(_recordings_in(naming)) < len(naming)


def _merged(side: Contents, naming: _Naming) -> tuple[Contents, list[str]]:
    """Gives a row for each recording. Notes say so, and warn of any sign that the files are not speakers."""
    recordings = defaultdict[str, dict[str, Row]](dict)
    for (recording, speaker), row in zip(naming, side.rows, strict=True):
        recordings[recording][speaker] = row
    for recording, speakers in recordings.items():
        # Pieces each count their times from 0, so merging them by time would shuffle their words.
        if len(numbers := list(filter(str.isdigit, speakers))) > 1:
            raise InputError(
                f"the files of {recording!r} differ only by a number ({first_few(numbers)}). If they are speakers, "
                f"write spk{numbers[0]} for {numbers[0]} in their names. If they are pieces, join them into one file.",
                source=side.name,
            )
    rows = [_row_of_speakers(side, name, speakers) for name, speakers in recordings.items()]
    note = (
        f"The {len(naming):,} files of the {side.side}s were read as the speakers "
        f"({first_few(dict.fromkeys(name.speaker for name in naming))}) of {first_few(recordings)}."
    )
    signs = {
        _UNTIMED: any(segment.start is None for row in rows for segment in row.transcript(side.side).segments),
        _SAME_SPEECH: any(_repeat_each_other(side, list(speakers.values())) for speakers in recordings.values()),
    }
    warnings = [warning for warning, is_there in signs.items() if is_there]
    for warning in warnings:
        warn(f"{side.name}: {warning}")
    return replace(side, rows=rows, has_row_per_file=False), [note, *warnings]


def _row_of_speakers(side: Contents, name: str, speakers: dict[str, Row]) -> Row:
    segments = [
        replace(segment, speaker=speaker)
        for speaker, row in speakers.items()
        for segment in row.transcript(side.side).segments or [Segment(row.transcript(side.side).text)]
        if segment.text
    ]
    metadata = _shared_metadata(list(speakers.values()))
    return replace(Row.of_side(side.side, Transcript.of(in_time_order(segments)), name, metadata), is_recording=True)


def _repeat_each_other(side: Contents, rows: list[Row]) -> bool:
    """Whether two of the files have much the same words, as two systems' transcripts of one recording do."""
    phrases = [set(pairwise(plain_words(row.transcript(side.side).text))) for row in rows[:_MOST_SPEAKERS_COMPARED]]
    return any(2 * len(a & b) > max(len(a), len(b), _ENOUGH_WORDS) for a, b in combinations(phrases, 2))


# An stm or a table in which each row is a segment.

# Two files may differ by this many seconds on the same boundary.
_ROUNDING = 0.05
# The columns that describe one segment, and not its recording.
_OF_ONE_PART = ("speaker", "channel", "start", "end", "duration")


def _has_segment_rows(side: Contents) -> bool:
    """Whether each row is a segment: it names its recording, or else all the rows follow one another in time."""
    if not side.files or not side.rows or side.has_row_per_file or side.sources[0].role == "pairs":
        return False
    if any(is_whole(row) or not row.transcript(side.side).segments for row in side.rows):
        return False
    if all(row.metadata.get("recording") is not None for row in side.rows):
        return True
    if any(row.metadata.get("recording") is not None for row in side.rows) or len(side.files) > 1:
        return False
    is_table = FORMATS[side.files[0][1]].holds_pairs
    starts = [start for start, _ in _times(side) if start is not None]
    is_in_order = len(starts) == len(side.rows) and starts == sorted(starts) and starts[0] < starts[-1]
    return is_table and is_in_order and (not side.has_ids or _has_numbered_rows(side))


def are_turns(references: Contents, predictions: Contents) -> bool:
    """Whether both sides name speakers, and the references' rows follow one another in one recording with no name."""
    sides = references, predictions
    if len(references.files) != 1 or not all(any(own.speaker for own in side.segments) for side in sides):
        return False
    if any(is_whole(row) or "recording" in row.metadata or not row.reference.segments for row in references.rows):
        return False
    times = [(start, end) for start, end in _times(references) if start is not None and end is not None]
    is_in_order = len(times) == len(references.rows) and all(one[0] <= other[0] for one, other in pairwise(times))
    # Separate clips each start near 0, and so would all overlap.
    apart = sum(end <= start + _ROUNDING for (_, end), (start, _) in pairwise(times))
    return is_in_order and 4 * apart >= len(times)


def _is_cut_otherwise(segmented: Contents, other: Contents) -> bool:
    """Whether the rows of `segmented` are segments of recordings, and are not the other side's rows."""
    if not (other.rows and _has_segment_rows(segmented)):
        return False
    if segmented.is_in("stm"):
        return _is_stm_cut_otherwise(segmented, other)
    return _is_table_cut_otherwise(segmented, other)


def _is_stm_cut_otherwise(stm: Contents, other: Contents) -> bool:
    if is_whole(other.rows[0]):
        return True
    if not other.has_ids:
        return len(stm.rows) != len(other.rows)
    match = match_ids(stm.ids, other.ids)
    if other.is_in("stm"):  # One may only lack some of the other's segments.
        return None in match.partners and bool(match.strays)
    return len(match.strays) == len(other.rows)


def _is_table_cut_otherwise(table: Contents, other: Contents) -> bool:
    """True only where the two sides show it, since most tables hold utterances that are scored one by one."""
    # A live recognizer's own times of speech differ from the references', though its streams are their rows.
    if table.has_ids and other.has_ids and (_is_log(table) or _is_log(other)):
        match = match_ids(table.ids, other.ids)
        if None not in match.partners or not match.strays:
            return False
    recordings, other_recordings = _recording_names(table), _recording_names(other)
    names_agree = any_ids_match(recordings, other_recordings)
    if _has_segment_rows(other):
        return (names_agree or len(recordings) == len(other_recordings) == 1) and not _are_cut_alike(table, other)
    if len(other.rows) == 1 and is_whole(other.rows[0]) and len(recordings) == 1:
        return len(table.rows) > 1
    if table.has_ids and other.has_ids and len(match_ids(table.ids, other.ids).strays) < len(other.rows):
        return False
    is_row_for_row = not table.has_ids and len(recordings) == len(table.rows) == len(other.rows)
    return names_agree and not is_row_for_row


def _is_log(side: Contents) -> bool:
    updates = (update for transcript in side.transcripts for update in transcript.updates)
    return not is_whole(side.rows[0]) and any(update.time is not None or not update.is_final for update in updates)


def _are_cut_alike(one: Contents, other: Contents) -> bool:
    times, other_times = _times(one), _times(other)
    if not (one.has_ids and other.has_ids):
        if len(times) != len(other_times):
            return False
        return _have_same_recordings(one, other) and all(map(_agree, times, other_times))
    partners = match_ids(one.ids, other.ids).partners
    pairs = [(times[row], other_times[partner]) for row, partner in enumerate(partners) if partner is not None]
    # Ids that only count the rows match however the two are cut.
    return bool(pairs) and (not _has_numbered_rows(one) or all(_agree(*pair) for pair in pairs))


def _have_same_recordings(one: Contents, other: Contents) -> bool:
    """Whether the recordings agree row for row. Two tables of one recording each may give it different names."""
    names, other_names = _recording_names(one), _recording_names(other)
    if len(names) == len(other_names) == 1:
        return True
    partners = zip(names, match_ids(names, other_names).partners, strict=True)
    other_name = {name: other_names[partner] for name, partner in partners if partner is not None}
    rows = zip(one.rows, other.rows, strict=True)
    return all(other_name.get(_recording_of(one, a)) == _recording_of(other, b) for a, b in rows)


def _agree(one: Times, other: Times) -> bool:
    return all(a is None or b is None or abs(a - b) <= _ROUNDING for a, b in zip(one, other, strict=True))


def _times(side: Contents) -> list[Times]:
    return [(transcript.segments[0].start, transcript.segments[-1].end) for transcript in side.transcripts]


def _has_numbered_rows(side: Contents) -> bool:
    return all(str(id_).isdigit() for id_ in side.ids)


def _recording_names(side: Contents) -> list[str]:
    """The names of the side's recordings, whether its rows are whole recordings or segments."""
    if _has_segment_rows(side):
        return list(dict.fromkeys(_recording_of(side, row) for row in side.rows))
    return [str(id_) for id_ in side.ids] if side.has_ids else []


def _recording_of(side: Contents, row: Row) -> str:
    name = row.metadata.get("recording")
    return recording_name(side.name) if name is None else str(name).strip()


def _by_recording(side: Contents) -> Contents:
    """Gives a row for each recording, with its channels and speakers merged in order of time."""
    if not _has_segment_rows(side):
        return side
    recordings = defaultdict[str, list[Row]](list)
    for row in side.rows:
        recordings[_recording_of(side, row)].append(row)
    return replace(side, rows=[_row_of_segments(side, name, rows) for name, rows in recordings.items()])


def _row_of_segments(side: Contents, name: str, rows: list[Row]) -> Row:
    segments = [segment for row in rows for segment in row.transcript(side.side).segments]
    metadata = {} if side.is_in("stm") else _shared_metadata(rows)
    whole = Row.of_side(side.side, Transcript.of(in_time_order(segments)), name, metadata)
    is_named = rows[0].metadata.get("recording") is not None
    return replace(whole, is_recording=is_named, is_whole_file=not is_named)


def _shared_metadata(parts: list[Row]) -> dict[str, Any]:
    """The metadata that all the parts of a recording share, which therefore holds for the whole."""
    return {
        name: value
        for name, value in parts[0].metadata.items()
        if not any(pick_column([name], part) for part in _OF_ONE_PART)
        and all(part.metadata.get(name) == value for part in parts)
    }


def is_whole(row: Row) -> bool:
    return row.is_whole_file or row.is_recording
