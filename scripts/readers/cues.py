"""The cues of an SRT, WebVTT or SBV file, as it lists them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from asrscore.metrics.transcripts.seconds import TIME, seconds_of
from asrscore.metrics.transcripts.transcript import TimedWord
from asrscore.scripts.readers.bad_times import mended_times
from asrscore.scripts.readers.cue_markup import plain
from asrscore.scripts.readers.source import Source

TIMING = re.compile(rf"({TIME})\s*-{{1,3}}>\s*({TIME})")
"""
>>> TIMING.match("00:00:01,000 --> 00:02.5 align:start").groups()
('00:00:01,000', '00:02.5')
"""
SBV_TIMING = re.compile(r"(\d{1,4}:\d\d:\d\d\.\d{1,6}) ?, ?(\d{1,4}:\d\d:\d\d\.\d{1,6})$")
"""
>>> SBV_TIMING.match("0:00:01.000,0:00:02.500").groups()
('0:00:01.000', '0:00:02.500')
"""
_BROKEN_TIMING = re.compile(r"\d+:\d\d:\d\d[.,]\d|\d[\d:.,]*\s*-->")
"""
>>> [bool(_BROKEN_TIMING.match(text)) for text in ('00:00:01,000 00:00:02,000', '1.5 --> x', '10:30 is fine')]
[True, True, False]
"""
_SETTINGS = re.compile(r"\S*(?:\s+[A-Za-z]+\d?: ?[\w%.,-]+)*")
"""
>>> [_SETTINGS.match(text)[0] for text in (' align:start line:5%', ' X1:1 X2:2', ' hello')]
[' align:start line:5%', ' X1:1 X2:2', '']
"""
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)|X-TIMESTAMP-MAP=")


@dataclass
class Cue:
    start: float
    end: float
    # Which of several files that were concatenated it is from.
    part: int = 0
    # With their markup.
    lines: list[str] = field(default_factory=list)
    # Whether its top line is empty, as in rolling captions that start afresh.
    is_lowered: bool = False
    # Those that were highlighted one by one.
    words: list[TimedWord] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return [" ".join(plain(line).split()) for line in self.lines]

    @cached_property
    def text(self) -> str:
        return " ".join(self.texts)


def read_cues(source: Source) -> list[Cue]:
    webvtt = source.text.lstrip().startswith("WEBVTT")
    lines = [(number, line.strip()) for number, line in enumerate(source.lines, 1) if line.strip()]
    padded = [(-1, ""), *lines, (-1, "")]
    cues: list[Cue] = []
    part = 0
    in_comment = False
    for (before, previous), (number, line), (after, following) in zip(padded, lines, padded[2:], strict=False):
        opens_block = before != number - 1
        if timing := _timing(line):
            cues.append(_cue(timing, part))
            # The end stays as written until repeated cues are found, since it tells them from words said twice.
            mended_times(source, cues[-1].start, cues[-1].end, f"line {number}")
            in_comment = False
        elif line == "WEBVTT" or (webvtt and opens_block and _NOT_A_CUE.match(line)):
            part += line.startswith("WEBVTT")
            in_comment = True
        elif in_comment and not opens_block:
            continue
        elif _timing(following) and _names_cue(line, webvtt, opens_block, after == number + 1):
            if SBV_TIMING.match(following) and cues and (_timing(previous) or not opens_block):
                cues[-1].lines.append(line)  # SBV does not number its cues.
            else:
                part += line == "1"
        elif _BROKEN_TIMING.match(line):
            raise source.error("expected a timing such as 00:00:01,000 --> 00:00:02,500.", f"line {number}")
        elif not cues or (opens_block and line.isdigit() and not _timing(previous)):
            raise source.error(f"{line!r:.40} is in no cue: a timing line is missing or broken.", f"line {number}")
        else:
            cues[-1].is_lowered |= opens_block and not cues[-1].lines
            if plain(line).strip():
                cues[-1].lines.append(line)
    return cues


def _timing(line: str) -> re.Match[str] | None:
    return TIMING.match(line) or SBV_TIMING.match(line)


def _cue(timing: re.Match[str], part: int) -> Cue:
    """Some scripts write a cue's text on the line of its times."""
    text = _SETTINGS.sub("", timing.string[timing.end() :], count=1).strip()
    return Cue(seconds_of(timing[1]), seconds_of(timing[2]), part, [text] if text else [])


def _names_cue(line: str, webvtt: bool, opens_block: bool, touches_timing: bool) -> bool:
    """Whether the line before a timing is the cue's number or name."""
    if touches_timing:
        return line.isdigit() or (webvtt and opens_block)
    return line.isdigit() and opens_block
