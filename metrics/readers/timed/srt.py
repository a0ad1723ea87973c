"""Parses SRT, WebVTT and SBV, in which each cue is a timing line and the lines of text below it."""

import re
from collections.abc import Callable

from asrscore.metrics.corpus.seconds import seconds_of
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.cues import CUE_TIME, Cue, plain, voice_tag

_TIMING = re.compile(rf"({CUE_TIME})\s*-{{1,3}}>\s*({CUE_TIME})")
"""
>>> _TIMING.match("00:00:01,000 --> 2.5 align:start").groups()
('00:00:01,000', '2.5')
"""
_SBV_TIMING = re.compile(r"(\d{1,4}:\d\d:\d\d\.\d{1,6}) ?, ?(\d{1,4}:\d\d:\d\d\.\d{1,6})$")
"""
>>> _SBV_TIMING.match("0:00:01.000,0:00:02.500").groups()
('0:00:01.000', '0:00:02.500')
"""
_BROKEN_TIMING = re.compile(
    r"-?\d[\d:.,]*\s*-->|(?![\[(])\S{0,30}\s*-->\s*\d+:\d\d|\d+:[\d:]{2,5}[.,]\d{3}\W+\d+:\d\d[:.,]"
)
"""
>>> [bool(_BROKEN_TIMING.match(text)) for text in ('00:00:01,000 00:00:02,000', '1.5 --> x', '2:01:09.5 in Berlin')]
[True, True, False]
"""
_CLOCK = re.compile(r"\d+:\d\d[:.,]\d")
_SETTINGS = re.compile(r"\S*(?:\s+(?:(?:align|line|position|region|size|vertical|[XY][12]): |[A-Za-z]+\d?:)\S+)*")
"""
>>> [_SETTINGS.match(text)[0] for text in (' region:r#1 line:5%', ' X1: 1 X2: 2', ' Ann: hello')]
[' region:r#1 line:5%', ' X1: 1 X2: 2', '']
"""
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)|X-TIMESTAMP-MAP=")
_WEBEX_NAME = re.compile(r'\d+ "(.*)" \(\d+\)')
"""
>>> _WEBEX_NAME.fullmatch('7 "Ann Lee" (1234567)')[1]
'Ann Lee'
"""
_TEAMS_TIME = re.compile(r"(?:^|> )\d+:\d:\d\d?\.\d\d0\b", re.MULTILINE)
"""Teams pads no field with zeros. A final zero shows that the last field is a count of milliseconds.

>>> [bool(_TEAMS_TIME.search(text)) for text in ("0:0:2.90 --> 0:0:4.480", "0:0:2.9 --> 0:0:4.48", "0:00:04.480")]
[True, False, False]
"""


def format_of_lines(top: list[str]) -> str | None:
    """Which of the three formats a file's first lines show, if any."""
    if top and top[0].startswith("WEBVTT"):
        return "vtt"
    if any(map(_TIMING.match, top)):
        return "srt"
    return "sbv" if any(map(_SBV_TIMING.match, top)) else None


def parse_cues(source: Source) -> list[Cue]:
    """The cues in the order of the file, without their names and numbers, and without comments."""
    webvtt = source.text.lstrip().startswith("WEBVTT")
    seconds = _teams_seconds if _TEAMS_TIME.search(source.text) else seconds_of
    lines = [(number, line.strip()) for number, line in enumerate(source.lines, 1) if line.strip()]
    padded = [(-1, ""), *lines, (-1, "")]
    cues: list[Cue] = []
    part = 0
    speaker = ""
    in_comment = False
    # Whether a blank line has ended the cue, so that a timing is due.
    is_closed = False
    for (before, previous), (number, line), (after, following) in zip(padded, lines, padded[2:], strict=False):
        opens_block = before != number - 1
        is_closed |= opens_block and not _timing(previous)
        if timing := _timing(line):
            has_text_below = after == number + 1 and not _timing(following)
            cues.append(_cue(timing, seconds, part, only_settings=webvtt and has_text_below))
            # This only records a bad time. The end stays as written, since it helps to find repeated cues.
            mended_times(source, cues[-1].start, cues[-1].end, f"line {number}")
            speaker = found[1] if (found := _WEBEX_NAME.fullmatch(previous)) else ""
            in_comment = is_closed = False
        elif line == "WEBVTT" or (webvtt and opens_block and _NOT_A_CUE.match(line)):
            part += line.startswith("WEBVTT")
            in_comment = True
        elif in_comment and not opens_block:
            continue
        elif _timing(following) and _names_cue(line, webvtt, opens_block, after == number + 1):
            if _SBV_TIMING.match(following) and cues and (_timing(previous) or not opens_block):
                cues[-1].lines.append(line)  # SBV does not number its cues.
            else:
                part += line == "1"
        elif _BROKEN_TIMING.match(line) or (_CLOCK.match(line) and (is_closed or previous == str(len(cues) + 1))):
            raise source.error("expected a timing such as 00:00:01,000 --> 00:00:02,500.", f"line {number}")
        elif not cues or (opens_block and line.isdigit() and not _timing(previous)):
            raise source.error(f"{line!r:.40} is in no cue: a timing line is missing or broken.", f"line {number}")
        else:
            cues[-1].is_lowered |= opens_block and not cues[-1].lines
            if plain(line).strip():
                cues[-1].lines.append(voice_tag(speaker) + line.removeprefix(f"{speaker}: ") if speaker else line)
    return cues


def _timing(line: str) -> re.Match[str] | None:
    return _TIMING.match(line) or _SBV_TIMING.match(line)


def _teams_seconds(time: str) -> float:
    """
    >>> _teams_seconds("0:1:2.90")
    62.09
    """
    clock, point, milliseconds = time.partition(".")
    return seconds_of(f"{clock}.{milliseconds:0>3}" if point else time)


def _cue(timing: re.Match[str], seconds: Callable[[str], float], part: int, only_settings: bool) -> Cue:
    """Starts a cue from its timing line, on which some scripts write its text too."""
    text = "" if only_settings else _SETTINGS.sub("", timing.string[timing.end() :], count=1).strip()
    return Cue(seconds(timing[1]), seconds(timing[2]), [text] if text else [], part)


def _names_cue(line: str, webvtt: bool, opens_block: bool, touches_timing: bool) -> bool:
    """Whether the line before a timing is the cue's number or name."""
    if touches_timing:
        return line.isdigit() or (webvtt and opens_block)
    return line.isdigit() and opens_block
