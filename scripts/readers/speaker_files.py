"""Puts together the recordings of a folder that has a file for each speaker, as talk_ann.srt or talk/ann.srt."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import NamedTuple

from asrscore.metrics.transcripts.column_doubts import plain_words
from asrscore.metrics.transcripts.file_names import recording_name
from asrscore.metrics.transcripts.joining import ids_meet
from asrscore.metrics.transcripts.seglst import in_time_order
from asrscore.metrics.transcripts.transcript import Row, Segment, Transcript
from asrscore.normalizers.errors import first_few, warn
from asrscore.scripts.readers.contents import Contents
from asrscore.scripts.readers.recordings import recordings_of, shared_metadata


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
    if not (ours or theirs) or ids_meet(recordings_of(references), recordings_of(predictions)):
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
    return next((one for one in namings if _has_several(one) and ids_meet(_recordings(one), recordings)), None)


def _are_other_labels(one: Naming, other: Naming) -> bool:
    """Labels that differ only in their numbers, as utt1 and utt3 do, are rather other rows of one set."""
    ours, theirs = ({re.sub(r"\d+", "", name.speaker).casefold() for name in naming} for naming in (one, other))
    has_several = _has_several(one) or _has_several(other)
    return has_several and ours.isdisjoint(theirs) and ids_meet(_recordings(one), _recordings(other))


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
    rows = [_recording(side, name, speakers) for name, speakers in recordings.items()]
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


def _recording(side: Contents, name: str, speakers: dict[str, Row]) -> Row:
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
