"""The output of ÚFAL's whisper_streaming and SimulStreaming: a line for each piece of text that has become final."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.streams import time_in
from asrscore.metrics.corpus.transcript import Row, Update
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source

_MILLISECONDS = 1000
# The arrival, the start and the end, and then the text with any space of its own. The server leaves out the arrival.
_LINE = re.compile(r"\s*(?:(\d{1,15}\.\d+)[ \t]+)?(-?\d{1,15})[ \t]+(-?\d{1,15})(?:[ \t](.*))?")
"""
>>> _LINE.fullmatch("2400.0000 0 1200  And so").groups(), _LINE.fullmatch("0 1200 12 men").groups()
(('2400.0000', '0', '1200', ' And so'), (None, '0', '1200', '12 men'))
"""
_SURE_LINE = re.compile(r"\s*\d+\.\d{4}(?:[ \t]+-?\d+){2}(?:\s|$)")
"""
>>> [bool(_SURE_LINE.match(text)) for text in ("2691.4399 300 1380 Thank you.", "3.5 4 5 are sizes")]
[True, False]
"""
_MESSAGE = re.compile(
    r"(?:DEBUG|INFO|WARNING|ERROR)[\t:]|whisper\S* (?:DEBUG|INFO)|Audio duration is|## last processed"
)
"""
>>> [bool(_MESSAGE.match(text)) for text in ("INFO\\tAudio duration is: 11.00 seconds", "INFO is what we need")]
[True, False]
"""
_CLOSING_MARK = re.compile(r"[,.;:!?…](?!\w)")
"""
>>> [bool(_CLOSING_MARK.match(text)) for text in (", and", ".5 grams")]
[True, False]
"""
_ONLY_OUTPUT = "Save the program's standard output alone, with > and without 2>&1."
# How many characters are looked at.
_SAMPLE = 50_000


def is_whisper_streaming(source: Source) -> bool:
    """Also true if the program's messages are mixed in, so that the file is refused, not scored as speech."""
    lines = [line for line in source.text[:_SAMPLE].split("\n") if line.strip()]
    pieces = sum(bool(_SURE_LINE.match(line)) for line in lines)
    return pieces > 0 and (2 * pieces >= len(lines) or any(map(_MESSAGE.match, lines)))


def may_be_from_server(lines: Sequence[str]) -> bool:
    """Whether each line begins with two numbers that may be its start and end in milliseconds. So may speech."""
    found = list(map(_LINE.fullmatch, lines))
    times = [(int(line[2]), int(line[3])) for line in found if line and not line[1] and line[4]]
    is_in_order = times == sorted(times) and all(start <= end for start, end in times)
    return len(times) == len(lines) > 1 and is_in_order and times[-1][1] >= _MILLISECONDS


def read_whisper_streaming(source: Source) -> list[Row]:
    return [_row(source, list(_pieces(source)))]


def _pieces(source: Source) -> Iterator[tuple[str, Update]]:
    for number, line in enumerate(source.each_line(), 1):
        place = f"line {number}"
        if not line.strip():
            continue
        if not (found := _LINE.fullmatch(line)):
            cause = f"expected whisper_streaming's times in milliseconds and then text, not {line!r:.80}."
            raise source.error(f"{cause} {_ONLY_OUTPUT}", place)
        time, start, end = (None if own is None else round(float(own) / _MILLISECONDS, 7) for own in found.groups()[:3])
        yield place, Update(found[4] or "", True, time, start, end)


def is_json_line(line: dict[str, Any]) -> bool:
    """SimulStreaming's JSON. Its "is_final" ends a stretch of speech, and no text is ever taken back."""
    return "emission_time" in line and "final" not in line and (line.keys() >= {"start", "end"} or "text" not in line)


def read_json_lines(source: Source, lines: Sequence[tuple[str, dict[str, Any], object]]) -> Row:
    pieces = []
    for place, line, _ in lines:
        try:
            time, start, end = (time_in(line, [name]) for name in ("emissiontime", "start", "end"))
            if time is None or not isinstance(text := line.get("text", ""), str):
                raise InputError(f'expected SimulStreaming\'s "text" and "emission_time", not {line!r:.80}.')
        except InputError as error:
            raise source.error(error.cause, place) from None
        if text:
            pieces.append((place, Update(text, True, time, start, end)))
    return _row(source, pieces)


def _row(source: Source, pieces: list[tuple[str, Update]]) -> Row:
    """A piece that begins a word has a space first, if any has. Some of the program's backends write none."""
    # A command that reads only plain text should not wait for it.
    from asrscore.metrics.readers.vendors.passages import Passage, space_between, transcript_of

    _check_order(source, pieces)
    keeps_spaces = any(piece.text.startswith(" ") and piece.text.strip() for _, piece in pieces)
    passages, before = [], " "
    for _, piece in pieces:
        touches = not before[-1].isspace() and not piece.text[:1].isspace()
        needs_no_space = keeps_spaces or _CLOSING_MARK.match(piece.text) or not space_between(before, piece.text)
        passages.append(Passage(piece.text, piece.start, piece.end, continues=touches and bool(needs_no_space)))
        before = piece.text or before
    updates = tuple(replace(piece, text=piece.text.strip()) for _, piece in pieces)
    return whole_file_row(source, replace(transcript_of(source, passages), updates=updates))


def _check_order(source: Source, pieces: list[tuple[str, Update]]) -> None:
    for (_, earlier), (place, later) in pairwise(pieces):
        if later == earlier and later.time is not None:  # It writes each piece to both of its outputs.
            raise source.error(f"it repeats the line before it. {_ONLY_OUTPUT}", place)
        if (later.time is None) != (earlier.time is None):
            raise source.error(f"only one of this line and the one before it has an arrival. {_ONLY_OUTPUT}", place)
        if (later.time or 0) < (earlier.time or 0):
            raise source.error("it arrives before the line above it. Save each run in a file of its own.", place)
