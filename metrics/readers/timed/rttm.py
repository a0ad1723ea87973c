"""NIST's RTTM format: who spoke when, with a turn on each line and no words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from asrscore.metrics.corpus.transcript import Row, Segment, Stretch, Transcript, in_time_order
from asrscore.metrics.readers.segments import with_channels
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import NistLine, nist_lines

_TURN = re.compile(r"(?im)^[ \t]*SPEAKER(?:[ \t]+\S+){4}[ \t]+<NA>|^SPKR-INFO(?:[ \t]+\S+){2}[ \t]+<NA>")
"""
>>> [bool(_TURN.search(text)) for text in ("SPEAKER talk 1 0.5 2 <NA> <NA> ann", "SPEAKER 1: it is 5 past")]
[True, False]
"""
# A space in a name moves the later fields, and would make one speaker of "Speaker 1" and "Speaker 2".
_AFTER_TIMES = re.compile(r"(?i)[^\d\s]\S* \S+ \S+(?: (?:<?NA>?|-|[-.\d]+)){0,2}")
"""
>>> [bool(_AFTER_TIMES.fullmatch(f"<NA> <NA> {rest}")) for rest in ("ann", "ann 0.9 <NA>", "Speaker 1 <NA> <NA>")]
[True, True, False]
"""
_TYPES_READ = {"SPEAKER", "NOSCORE", "SPKR-INFO"}
_OTHER_TYPES = {
    *("SEGMENT", "LEXEME", "NON-LEX", "NON-SPEECH", "FILLER"),
    *("EDIT", "IP", "SU", "CB", "A/P", "NO_RT_METADATA"),
}
_EXAMPLE = "SPEAKER recording 1 start duration <NA> <NA> speaker <NA> <NA>"


class _Line(NamedTuple):
    type: str
    recording: str
    channel: str
    # Only the types SPEAKER and NOSCORE have one.
    segment: Segment | None


def is_rttm(source: Source) -> bool:
    return bool(_TURN.search(source.text[:2000]))


def read_rttm(source: Source) -> list[Row]:
    """Gives a row for each recording, with all its channels."""
    lines = list(_lines(source))
    types = {line.type for line in lines}
    if others := ", ".join(sorted(types - _TYPES_READ)):
        if "SPEAKER" not in types:
            raise source.error(f"it has {others} lines, but none that says who spoke when: {_EXAMPLE}.")
        source.warn(f"its {others} lines were left out. md-eval may take from them which times to score.")
    return _rows(source, lines, [line.recording for line in lines])


def channels_apart(sources: list[Source], recordings: set[str]) -> list[Row]:
    """Gives a row for each channel of these recordings, as md-eval scores them, and one for each other recording."""
    lines = [line for source in sources for line in _lines(source)]
    names = [f"{own.recording} {own.channel}" if own.recording in recordings else own.recording for own in lines]
    return _rows(sources[0], lines, names)


def with_several_channels(sources: Iterable[Source]) -> set[str]:
    """The names of the recordings that have turns in several channels."""
    channels = defaultdict[str, set[str]](set)
    for source in sources:
        for line in _lines(source):
            if line.type == "SPEAKER":
                channels[line.recording].add(line.channel)
    return {recording for recording, own in channels.items() if len(own) > 1}


def noscore_stretches(references: Iterable[Source]) -> dict[str, list[Stretch]]:
    """The stretches that are not scored, under the name of their recording and under that of its channel."""
    stretches = defaultdict[str, list[Stretch]](list)
    for source in references:
        for kind, recording, channel, segment in _lines(source):
            if kind == "NOSCORE" and segment:
                for name in (recording, f"{recording} {channel}"):
                    stretches[name].append((segment.start or 0, segment.end or 0))
    return stretches


def _rows(source: Source, lines: list[_Line], names: list[str]) -> list[Row]:
    turns: dict[str, list[Segment]] = {name: [] for name in names}
    channels = defaultdict[str, list[str | None]](list)
    for name, line in zip(names, lines, strict=True):
        if line.type == "SPEAKER" and line.segment:
            turns[name].append(line.segment)
            channels[name].append(line.channel)
    merged = {name: in_time_order(with_channels(own, channels[name])) for name, own in turns.items()}
    rows = (Row.of_side(source.side, Transcript.of(own), name) for name, own in merged.items())
    return [replace(row, is_recording=True) for row in rows]


def _lines(source: Source) -> Iterator[_Line]:
    for line in nist_lines(source):
        if line.text.startswith(("#", ";")):
            continue
        fields = line.text.split()
        kind = fields[0].upper()
        if kind not in _TYPES_READ | _OTHER_TYPES or len(fields) < (8 if kind == "SPEAKER" else 5):
            raise line.error(f'an RTTM line must be like "{_EXAMPLE}"')
        segment = _segment(line, fields) if kind in ("SPEAKER", "NOSCORE") else None
        yield _Line(kind, fields[1], fields[2].upper(), segment)


def _segment(line: NistLine, fields: list[str]) -> Segment:
    is_turn = fields[0].upper() == "SPEAKER"
    if is_turn and not _AFTER_TIMES.fullmatch(" ".join(fields[5:])):
        raise line.error(f'write names without spaces, so that the line is like "{_EXAMPLE}"')
    start, duration = line.seconds(fields[3]), line.seconds(fields[4])
    if duration < 0:
        raise line.error("the duration is negative. Give the turn's length in seconds, after its start")
    return Segment("", fields[7] if is_turn else None, start, round(start + duration, 9), is_transcribed=False)
