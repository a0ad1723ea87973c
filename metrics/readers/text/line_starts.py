"""Whether the bare numbers that begin a file's lines are its times. One line alone seldom tells."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from asrscore.metrics.corpus.seconds import TIME, seconds_of
from asrscore.metrics.readers.ids import most
from asrscore.metrics.readers.speaker_labels import NUMBERED_SPEAKER, is_name

# --- from scripts.readers.line_openings: What may stand before a line's speech: a time stamp, a turn mark and a speaker's name.

_BLANK = "[\\s\u061c\u200e\u200f\u202a-\u202e]*"
_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,6})?"
_SECONDS = r"\d{1,6}(?:\.\d{1,20})?"
_TO = r" ?(?:-{1,3}>|[-–]) ?"
_SURE_STAMP = re.compile(
    rf"(?:\[ ?({TIME})(?:{_TO}({TIME}))? ?\]|\[ ?({_SECONDS})s? *-{{1,2}}> *({_SECONDS})s? ?\]"
    rf"|[\[(] ?({_SECONDS})s?{_TO}({_SECONDS})s ?[\])]|\[(\d{{1,6}}\.\d{{1,20}}){_TO}(\d{{1,6}}\.\d{{1,20}})\]"
    rf"|\((\d\d:\d\d:\d\d)\)):?{_BLANK}"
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
_MARK = re.compile(rf"(?:>>+|＞＞|\[SPEAKER[_ ]TURN\]){_BLANK}")
_DASH = re.compile(r"[-‐–—](?:\s+|(?=[^\d.,–—-])|(?=\.\.))")
"""
>>> [bool(_DASH.match(text)) for text in ('- Hi', '-Hi', '-5 degrees', '--and')]
[True, True, False, False]
"""
_SURE_LABEL = re.compile(
    rf"(?:[\[(<] ?({NUMBERED_SPEAKER}) ?[\])>] ?[:：]?|\[([^\[\]\d][^\[\]:]{{0,40}})\][:：]"
    rf"|(?!(?i:person|guest))({NUMBERED_SPEAKER})(?:$| [-–] )){_BLANK}"
)
"""
>>> [bool(_SURE_LABEL.match(text)) for text in ('(speaker 0) a', '[Ann]: a', 'Speaker 1', '[noise] a', 'Speaker 1 is')]
[True, True, True, False, False]
"""
_LABEL = re.compile(
    rf"\*{{0,2}}([^\W_][^:：\t!?。，*\[\]\"]{{0,59}}?)\*{{0,2}}\s?"
    rf"(?:：|:(?![\d/\\])|(?<=\D):(?=\d))\*{{0,2}}{_BLANK}"
)
"""
>>> [found and found[1] for found in map(_LABEL.match, ('Ann Lee: a', '**Q:** a', '张三：好', 'at 10:30', 'http://a'))]
['Ann Lee', 'Q', '张三', None, None]
"""
_NAME_AND_TIME = re.compile(
    rf"\[?([^\W\d_][^:：\t\[\]]{{0,59}}?)(\]?:?\s{{1,8}}(?:[-|] )?[\[(]?)({_CLOCK})"
    rf"(?:{_TO}({_CLOCK}))?(?:[\])][:：]?\s*|:\s+|:?$|(?=[A-Z])(?![AP]M\b))"
)
"""
>>> [_NAME_AND_TIME.match(text).group(1, 3) for text in ('Ann Lee  0:03', 'Speaker 1 (00:03): a', '[Ann] 10:00:03')]
[('Ann Lee', '0:03'), ('Speaker 1', '00:03'), ('Ann', '10:00:03')]
"""
_LONGEST_NAME = 5


@dataclass(frozen=True, slots=True)
class Opening:
    """A line, or a part of one, without what is surely not speech."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    # Whether a mark says that the speaker changes.
    is_turn: bool = False

    @property
    def is_marked(self) -> bool:
        return self.is_turn or self.start is not None or self.speaker is not None


def opening_of(line: str, loose_stamps: bool, dashes: bool) -> Opening:
    """`loose_stamps` and `dashes` say whether the file's bare times and its dashes are structure too."""
    opening = Opening(re.sub(f"^{_BLANK}", "", line).rstrip())
    if stamp := _SURE_STAMP.match(opening.text) or (loose_stamps and _LOOSE_STAMP.match(opening.text)):
        opening = _after_stamp(opening, stamp)
    if mark := _MARK.match(opening.text) or (dashes and _DASH.match(opening.text)):
        opening = replace(opening, text=opening.text[mark.end() :], is_turn=True)
    if (header := _header(opening.text)) and (loose_stamps or _is_sure_header(header)):
        start, end = seconds_of(header[3]), seconds_of(header[4]) if header[4] else None
        return replace(opening, text=opening.text[header.end() :], speaker=header[1], start=start, end=end)
    if label := _SURE_LABEL.match(opening.text):
        return with_speaker(opening, next(filter(None, label.groups())), opening.text[label.end() :])
    return opening


def with_speaker(opening: Opening, speaker: str, text: str) -> Opening:
    opening = replace(opening, speaker=speaker, text=text)
    stamp = _SURE_STAMP.match(text)
    return _after_stamp(opening, stamp) if stamp else opening


def name_and_text(text: str) -> tuple[str, str] | None:
    """A few words before a colon, which may be a label, an id or speech."""
    found = _LABEL.match(text)
    return (found[1].strip(), text[found.end() :]) if found and len(found[1].split()) <= _LONGEST_NAME else None


def loose_stamp(line: str) -> tuple[str, bool] | None:
    """A time that may be a stamp or speech, and whether it heads the lines below it."""
    if ":" not in line:
        return None
    if found := _LOOSE_STAMP.match(line):
        return found[1], found.end() == len(line)
    header = _header(line)
    return (header[3], header.end() == len(line)) if header else None


def has_dash(line: str) -> bool:
    return bool(_DASH.match(line))


def _after_stamp(opening: Opening, stamp: re.Match[str]) -> Opening:
    start, *end = map(seconds_of, filter(None, stamp.groups()))
    return replace(opening, text=opening.text[stamp.end() :], start=start, end=end[0] if end else None)


def _header(text: str) -> re.Match[str] | None:
    found = _NAME_AND_TIME.match(text)
    if not found or len(found[1].split()) > _LONGEST_NAME:
        return None
    if found[2].strip() == ":":  # In "Ann: 10:30", the time is what she said.
        return None
    return found if is_name(found[1]) or found[2].startswith(("  ", "\t")) else None


def _is_sure_header(header: re.Match[str]) -> bool:
    is_set_apart = header[2].startswith(("  ", "\t", "]")) or header[0].rstrip().endswith(("):", "]:"))
    return bool(re.fullmatch(NUMBERED_SPEAKER, header[1])) or (is_set_apart and is_name(header[1]))


# --- from scripts.readers.time_stamps: Whether the bare numbers that begin a file's lines are its times. One line alone seldom tells.

_SAMPLES = re.compile(r"(0|[1-9]\d{0,8}) ([1-9]\d{2,8}) +(?=[^\d\s])")
"""
>>> [bool(_SAMPLES.match(text)) for text in ('0 46797 She had', '0 800 123 456')]
[True, False]
"""
# Samples a second, in TIMIT.
_RATE = 16_000


def has_loose_stamps(lines: list[str]) -> bool:
    """`lines` are stripped, and none is empty."""
    found = list(map(loose_stamp, lines))
    stamps = list(filter(None, found))
    if not stamps or (len(stamps) == len(lines) and all(alone for _, alone in stamps)):
        return False
    times = [seconds_of(time) for time, _ in stamps]
    steps = list(pairwise(times))
    # Speakers overlap, so a stamp may now and then be earlier than the one before it.
    if 10 * sum(later < earlier for earlier, later in steps) > len(steps):
        return False
    # Nobody says 0:03 or 10:30:15 for a time of day.
    is_elapsed = times[0] < 60 or all(len(re.findall(r"\d+", time)) > 2 for time, _ in stamps)
    if len(stamps) == 1:
        return is_elapsed and bool(found[0]) and not lines[0][0].isalpha() and (times[0] < 10 or stamps[0][1])
    heads_lines = all(alone for _, alone in stamps) and not any(one and other for one, other in pairwise(found))
    if heads_lines and found[0] and not found[-1] and len(stamps) > 2:
        return True
    return is_elapsed and (most(stamps, lines) or any(found[:5]))


def sample_spans(lines: list[str]) -> list[Opening] | None:
    """TIMIT begins a line with its first and last sample. Years are too small to be those."""
    if not lines or not all(map(_SAMPLES.match, lines)):
        return None
    spans = [(int(start), int(end), text) for start, end, text in (line.split(maxsplit=2) for line in lines)]
    if any(start >= end for start, end, _ in spans) or max(end for _, end, _ in spans) < _RATE / 2:
        return None
    is_word_list = len(spans) > 2 and all(one[0] < other[0] for one, other in pairwise(spans))
    if not is_word_list and any(start for start, _, _ in spans):
        return None
    return [Opening(text, start / _RATE, end / _RATE) for start, end, text in spans]
