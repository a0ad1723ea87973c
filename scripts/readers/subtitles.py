"""SRT and WebVTT, as one recording with a segment for each line of a cue."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from asrscore.metrics.transcripts.transcript import Row, Segment, Transcript
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.source import Source

_TIME = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,:]\d{1,6})?"
TIMING = re.compile(rf"({_TIME})\s*-{{1,3}}>\s*({_TIME})")
"""
>>> TIMING.match("00:00:01,000 --> 00:02.5 align:start").groups()
('00:00:01,000', '00:02.5')
"""
_BROKEN_TIMING = re.compile(r"\d+:\d\d:\d\d[.,]\d|\d[\d:.,]*\s*-->")
"""
>>> [bool(_BROKEN_TIMING.match(text)) for text in ('00:00:01,000 00:00:02,000', '1.5 --> x', '10:30 is fine')]
[True, True, False]
"""
_WORD_TIME = re.compile(rf"<{_TIME}>")
# Only the formats' own tags: <unk> and <laugh> are the transcript's. <rt> holds a reading aid, which is not said.
_MARKUP = re.compile(
    rf"<rt>[^<]*|</?(?:[biusvc]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?>|<{_TIME}>|\{{\\[^{{}}]*\}}|\{{/?[biu]\}}",
    re.IGNORECASE,
)
r"""
>>> _MARKUP.sub("", r"{\an8}<i>Hi</i> <00:01.5><c.red>you</c> <unk>")
'Hi you <unk>'
"""
_BREAK = re.compile(r"<br\s*/?>|\\N")
_ENTITY = re.compile(r"&#?\w{1,30};")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
"""
>>> _VOICE.search("<v.loud Ann Lee>Hello")[1]
'Ann Lee'
"""


class _CueLine(NamedTuple):
    text: str
    # The line with the cue's times.
    timing: re.Match[str]
    opens_cue: bool


def read_subtitles(source: Source) -> list[Row]:
    rolling = bool(_WORD_TIME.search(source.text))
    segments: list[Segment] = []
    speaker = None
    for line, timing, opens_cue in _cue_lines(source):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", _BREAK.sub(" ", line))).strip()
        if voice := _VOICE.search(line):
            speaker = voice[1].strip()
        elif opens_cue:
            speaker = None
        # Captions that are timed word by word scroll: each cue first shows the last line again, untimed.
        repeats = opens_cue and bool(segments) and segments[-1].text == text
        if not (rolling and repeats and not _WORD_TIME.search(line)):
            segments.append(Segment(text, speaker, seconds_of(timing[1]), seconds_of(timing[2])))
    return [document(source, Transcript.of(segments))]


def seconds_of(time: str) -> float:
    """
    >>> seconds_of("01:02:03,5"), seconds_of("02:03.250"), seconds_of("00:00:01:500")
    (3723.5, 123.25, 1.5)
    """
    parts = re.split("[:.,]", time)
    fraction = parts.pop() if len(parts) == 4 or not time.replace(":", "").isdigit() else "0"
    seconds = 0
    for part in parts:
        seconds = 60 * seconds + int(part)
    return float(f"{seconds}.{fraction}")


def _cue_lines(source: Source) -> Iterator[_CueLine]:
    webvtt = source.text.lstrip().startswith("WEBVTT")
    lines = [(number, line.strip()) for number, line in enumerate(source.lines, 1) if line.strip()]
    padded = [(-1, ""), *lines, (-1, "")]
    timing = None
    in_comment = False
    for (before, previous), (number, line), (after, following) in zip(padded, lines, padded[2:], strict=False):
        opens_block, timing_follows = before != number - 1, TIMING.match(following)
        if found := TIMING.match(line):
            timing, in_comment = found, False
        elif webvtt and (bool(_NOT_A_CUE.match(line)) if opens_block else in_comment):
            in_comment = True
        elif timing_follows and (
            (line.isdigit() or (webvtt and opens_block)) if after == number + 1 else line.isdigit() and opens_block
        ):
            continue  # The cue's number or name.
        elif _BROKEN_TIMING.match(line):
            raise source.error("expected a timing such as 00:00:01,000 --> 00:00:02,500.", f"line {number}")
        elif not timing or (opens_block and line.isdigit() and not TIMING.match(previous)):
            raise source.error(f"{line!r:.40} is in no cue: a timing line is missing or broken.", f"line {number}")
        else:
            yield _CueLine(line, timing, bool(TIMING.match(previous)))
