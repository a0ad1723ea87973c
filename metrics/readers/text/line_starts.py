"""Takes a time stamp, a turn mark and a speaker's label off the start of a line.

A sure stamp, such as "[00:03]", cannot be speech. A loose one, such as "10:30", can, so it counts only where
`has_loose_stamps` finds that the file's lines begin with their times.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from asrscore.metrics.corpus.seconds import TIME, seconds_of
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.text.speaker_labels import (
    BLANK,
    LONGEST_NAME,
    is_name,
    is_numbered,
    split_opening,
    split_sure_label,
)

_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,6})?"
_SECONDS = r"\d{1,6}(?:\.\d{1,20})?"
_TO = r" ?(?:-{1,3}>|[-–]) ?"
_SURE_STAMP = re.compile(
    rf"(?:\[ ?({TIME})(?:{_TO}({TIME}))? ?\]|\[ ?({_SECONDS})s? *-{{1,2}}> *({_SECONDS})s? ?\]"
    rf"|[\[(] ?({_SECONDS})s?{_TO}({_SECONDS})s ?[\])]|\[(\d{{1,6}}\.\d{{1,20}}){_TO}(\d{{1,6}}\.\d{{1,20}})\]"
    rf"|\((\d\d:\d\d:\d\d)\)):?{BLANK}"
)
"""
>>> [bool(_SURE_STAMP.match(text)) for text in ('[00:01.0 --> 00:02.5] a', '[0.00s -> 2.50s] a', '[0:01] a', '[1] a')]
[True, True, True, False]
"""
_LOOSE_STAMP = re.compile(rf"\(?({_CLOCK})(?:{_TO}({_CLOCK}))?\)?(?::| [-–|])?(?:\s+|$)")
"""
>>> [bool(_LOOSE_STAMP.match(text)) for text in ('00:01', '(0:01) a', '0:01 - 0:05 a', '10:30 is late', '10:30am')]
[True, True, True, True, False]
"""
TURN_TOKEN = r"\[SPEAKER[_ ]TURN\]"
_TURN_MARK = re.compile(rf"(?:>>+|＞＞|{TURN_TOKEN}){BLANK}")
_DASH = regex.compile(r"[-‐–—](?:\s+|(?=[^\d\p{Sc}.,–—-])|(?=\.\.))")
"""A dash before a number or an amount is its sign.

>>> [bool(_DASH.match(text)) for text in ('- Hi', '-Hi', '-5 degrees', '-$5', '--and')]
[True, True, False, False, False]
"""
# The header of a turn. Its groups are the name, what stands between it and the time, the start and the end.
_NAME_AND_TIME = re.compile(
    rf"\[?([^\W\d_][^:：\t\[\]]{{0,59}}?)(\]?:?\s{{1,8}}(?:[-|] )?[\[(]?)({_CLOCK})"
    rf"(?:{_TO}({_CLOCK}))?(?:[\])][:：]?\s*|:\s+|:?$|(?=[A-Z])(?![AP]M\b))"
)
"""
>>> [_NAME_AND_TIME.match(text).group(1, 3) for text in ('Ann Lee  0:03', 'Speaker 1 (00:03): a', '[Ann] 10:00:03')]
[('Ann Lee', '0:03'), ('Speaker 1', '00:03'), ('Ann', '10:00:03')]
"""
_SAMPLES = re.compile(r"(0|[1-9]\d{0,8}) ([1-9]\d{2,8}) +(?=[^\d\s])")
"""
>>> [bool(_SAMPLES.match(text)) for text in ('0 46797 She had', '0 800 123 456')]
[True, False]
"""
_TIMIT_SAMPLES_PER_SECOND = 16_000


@dataclass(frozen=True, slots=True)
class Part:
    """The speech of a line or of one turn in it, with what was taken off its start."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    # Whether a mark says that the speaker changes.
    is_turn: bool = False
    # Whether the speaker's label could also have been speech.
    has_bare_label: bool = False

    @property
    def opens_turn(self) -> bool:
        return self.start is not None or self.speaker is not None

    @property
    def is_marked(self) -> bool:
        return self.is_turn or self.opens_turn


# A line has several parts if another turn begins inside it, and none if it is blank.
Line = list[Part]


def read_start(line: str, loose_stamps: bool, dashes: bool) -> Part:
    """Reads the start of a line. The two flags say whether this file uses loose stamps and dialogue dashes."""
    part = Part(re.sub(f"^{BLANK}", "", line).rstrip())
    if stamp := _SURE_STAMP.match(part.text) or (loose_stamps and _LOOSE_STAMP.match(part.text)):
        part = _after_stamp(part, stamp)
    if mark := _TURN_MARK.match(part.text) or (dashes and _DASH.match(part.text)):
        part = replace(part, text=part.text[mark.end() :], is_turn=True)
    if (header := _header(part.text)) and (loose_stamps or _is_sure_header(header)):
        start, end = seconds_of(header[3]), seconds_of(header[4]) if header[4] else None
        return replace(part, text=part.text[header.end() :], speaker=header[1], start=start, end=end)
    if label := split_sure_label(part.text):
        return with_speaker(part, *label)
    return part


def with_speaker(part: Part, speaker: str, text: str) -> Part:
    """Gives the part its speaker and the text after the label, which may itself begin with a stamp."""
    part = replace(part, speaker=speaker, text=text)
    stamp = _SURE_STAMP.match(text)
    return _after_stamp(part, stamp) if stamp else part


def has_dash(line: str) -> bool:
    return bool(_DASH.match(line))


def _after_stamp(part: Part, stamp: re.Match[str]) -> Part:
    start, *end = map(seconds_of, filter(None, stamp.groups()))
    return replace(part, text=part.text[stamp.end() :], start=start, end=end[0] if end else None)


def _header(text: str) -> re.Match[str] | None:
    found = _NAME_AND_TIME.match(text)
    if not found or len(found[1].split()) > LONGEST_NAME:
        return None
    if found[2].strip() == ":":  # In "Ann: 10:30", the time is what she said.
        return None
    return found if is_name(found[1]) or found[2].startswith(("  ", "\t", "]")) else None


def _is_sure_header(header: re.Match[str]) -> bool:
    is_set_apart = header[2].startswith(("  ", "\t", "]")) or header[0].rstrip().endswith(("):", "]:"))
    is_zooms = header[2].startswith("]") and header[3].count(":") == 2 and header.end() == len(header.string)
    return is_numbered(header[1]) or is_zooms or (is_set_apart and is_name(header[1]))


def has_loose_stamps(lines: list[str]) -> bool:
    """Whether the bare times that begin the lines are stamps. The lines are stripped, and none is empty."""
    found = list(map(_loose_stamp, lines))
    stamps = list(filter(None, found))
    if not stamps or (len(stamps) == len(lines) and not any(rest for _, rest in stamps)):
        return False
    times = [seconds_of(time) for time, _ in stamps]
    # Speakers overlap, so a stamp may now and then be earlier than the one before it.
    if 10 * sum(later < earlier for earlier, later in pairwise(times)) >= len(times):
        return False
    # Nobody says 10:30:15 for a time of day.
    have_hours = all(re.match(r"\d\d:\d\d:\d\d", time) for time, _ in stamps)
    head_turns = all(not rest or split_opening(rest) for _, rest in stamps)
    are_bare = any(map(_LOOSE_STAMP.match, lines))  # A name before a time may be a day or a book of the Bible.
    if len(stamps) == 1:
        return times[0] < 10 and (have_hours or head_turns) and are_bare
    if have_hours or times[0] < 10 or (times[0] < 60 and (head_turns or len(stamps) > 2)):
        return head_turns or bool(found[0]) or half_or_more(stamps, lines)
    are_listed = any(one and other and not one[1] for one, other in pairwise(found))
    return head_turns and are_bare and len(stamps) > 2 and bool(found[0]) and not are_listed


def _loose_stamp(line: str) -> tuple[str, str] | None:
    """The time at the start of the line, and the text after it."""
    if ":" not in line:
        return None
    if found := _LOOSE_STAMP.match(line):
        return found[1], line[found.end() :]
    header = _header(line)
    return (header[3], line[header.end() :]) if header else None


def timit_parts(lines: list[str]) -> list[Part] | None:
    """Reads lines that begin with their first and last sample, as TIMIT's do. Gives None for any other file."""
    if not lines or not all(map(_SAMPLES.match, lines)):
        return None
    spans = [(int(start), int(end), text) for start, end, text in (line.split(maxsplit=2) for line in lines)]
    if any(start >= end for start, end, _ in spans):
        return None
    if max(end for _, end, _ in spans) < _TIMIT_SAMPLES_PER_SECOND / 2:  # Numbers this small may be years.
        return None
    is_word_list = len(spans) > 2 and all(one[0] < other[0] for one, other in pairwise(spans))
    if not is_word_list and any(start for start, _, _ in spans):
        return None
    return [
        Part(text, start / _TIMIT_SAMPLES_PER_SECOND, end / _TIMIT_SAMPLES_PER_SECOND) for start, end, text in spans
    ]
