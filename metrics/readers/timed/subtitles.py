"""SRT, WebVTT and SBV subtitles. A file is one recording, with a segment for each line of a cue.

The cues are parsed, text that several cues show is kept once, and then the markup is taken off.
"""

import html
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from asrscore.metrics.corpus.seconds import TIME, seconds_of
from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Row, Segment, TimedWord, Transcript
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.dialogue import turns_of_cues


def read_subtitles(source: Source) -> list[Row]:
    cues = [list(_segments(cue)) for cue in _without_repeats(source, _parse_cues(source))]
    return [whole_file_row(source, Transcript.of(turns_of_cues(source, cues)))]


def subtitle_format(source: Source) -> str | None:
    """Which of the three formats the file's first lines show, if any."""
    top = list(filter(None, map(str.strip, source.lines[:20])))
    if top and top[0].startswith("WEBVTT"):
        return "vtt"
    if any(map(_TIMING.match, top)):
        return "srt"
    return "sbv" if any(map(_SBV_TIMING.match, top)) else None


# Parsing the cues.

_TIMING = re.compile(rf"({TIME})\s*-{{1,3}}>\s*({TIME})")
"""
>>> _TIMING.match("00:00:01,000 --> 00:02.5 align:start").groups()
('00:00:01,000', '00:02.5')
"""
_SBV_TIMING = re.compile(r"(\d{1,4}:\d\d:\d\d\.\d{1,6}) ?, ?(\d{1,4}:\d\d:\d\d\.\d{1,6})$")
"""
>>> _SBV_TIMING.match("0:00:01.000,0:00:02.500").groups()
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
class _Cue:
    start: float
    end: float
    # In a file made by concatenating several, this counts which of them the cue is from.
    part: int = 0
    # The lines keep their markup. `texts` and `text` are without it.
    lines: list[str] = field(default_factory=list)
    # Whether its top line is empty, as in rolling captions that start afresh.
    is_lowered: bool = False
    # The words that were highlighted one by one.
    words: list[TimedWord] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return [" ".join(_plain(line).split()) for line in self.lines]

    @cached_property
    def text(self) -> str:
        return " ".join(self.texts)


def _parse_cues(source: Source) -> list[_Cue]:
    """The cues in the order of the file, without their names and numbers, and without comments."""
    webvtt = source.text.lstrip().startswith("WEBVTT")
    lines = [(number, line.strip()) for number, line in enumerate(source.lines, 1) if line.strip()]
    padded = [(-1, ""), *lines, (-1, "")]
    cues: list[_Cue] = []
    part = 0
    in_comment = False
    for (before, previous), (number, line), (after, following) in zip(padded, lines, padded[2:], strict=False):
        opens_block = before != number - 1
        if timing := _timing(line):
            cues.append(_cue(timing, part))
            # This only records a bad time. The end stays as written, since it helps to find repeated cues.
            mended_times(source, cues[-1].start, cues[-1].end, f"line {number}")
            in_comment = False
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
        elif _BROKEN_TIMING.match(line):
            raise source.error("expected a timing such as 00:00:01,000 --> 00:00:02,500.", f"line {number}")
        elif not cues or (opens_block and line.isdigit() and not _timing(previous)):
            raise source.error(f"{line!r:.40} is in no cue: a timing line is missing or broken.", f"line {number}")
        else:
            cues[-1].is_lowered |= opens_block and not cues[-1].lines
            if _plain(line).strip():
                cues[-1].lines.append(line)
    return cues


def _timing(line: str) -> re.Match[str] | None:
    return _TIMING.match(line) or _SBV_TIMING.match(line)


def _cue(timing: re.Match[str], part: int) -> _Cue:
    """Starts a cue from its timing line, on which some scripts write its text too."""
    text = _SETTINGS.sub("", timing.string[timing.end() :], count=1).strip()
    return _Cue(seconds_of(timing[1]), seconds_of(timing[2]), part, [text] if text else [])


def _names_cue(line: str, webvtt: bool, opens_block: bool, touches_timing: bool) -> bool:
    """Whether the line before a timing is the cue's number or name."""
    if touches_timing:
        return line.isdigit() or (webvtt and opens_block)
    return line.isdigit() and opens_block


# Text that was said once, but that several cues show.

# Whisper underlines the word that is being said, and stable-ts colours it.
_HIGHLIGHT = re.compile(r"<(u|b|font)(?:\s[^<>]*)?>([^<>]*)</\1>")
"""
>>> _HIGHLIGHT.search("the <u>ferry</u> leaves")[2]
'ferry'
"""
# In seconds. YouTube shows each finished line alone for 10 ms, which is too short to say it again.
_FLASH = 0.05
# In seconds. Over a gap this short between two cues, the text seems to stay on the screen.
_NO_GAP = 0.15
# The most lines that rolling captions keep on the screen.
_WINDOW = 4
# A phrase of this many words is seldom said twice running.
_PHRASE = 3


def _without_repeats(source: Source, cues: list[_Cue]) -> list[_Cue]:
    """Puts the cues in order of time, and leaves each only the lines that it adds.

    A repeat is removed only where the file shows a habit of highlighting, growing or rolling its captions. Anywhere
    else the words may have been said twice.
    """
    cues = _in_order(source, _distinct(source, [cue for cue in cues if cue.lines]))
    same_text = ((old, new) for old, new in pairwise(cues) if old.text == new.text)
    if any(0 <= _highlight_offset(old) < _highlight_offset(new) for old, new in same_text):
        source.note("Cues that highlight one word after another were read once, with the words' times.")
        return _without_highlights(cues)
    flashes = any(_is_flash(old, new) for old, new in pairwise(cues))
    grows = not flashes and _is_growing(cues)
    if grows:
        source.note("Cues that grow word by word were read once.")
        cues = _full_grown(cues)
    if _is_rolling(cues, flashes, grows):
        source.note("Its captions roll, so lines that a cue shows again were read once.")
        return _new_lines(cues, flashes)
    if any(_extends(old, new) and len(old.text.split()) >= _PHRASE for old, new in pairwise(cues)):
        source.note("A cue begins with the text of the one before it. Both were scored, as said twice.")
    return cues


def _distinct(source: Source, cues: list[_Cue]) -> list[_Cue]:
    """Drops the cues that repeat another with the same times.

    A stream is saved in pieces, and a cue that spans a boundary is in both. Cues of no length all stay, since their
    times are not real.
    """
    kept: dict[object, _Cue] = {}
    for position, cue in enumerate(cues):
        kept.setdefault((cue.start, cue.end, *cue.lines) if cue.start < cue.end else position, cue)
    if len(kept) < len(cues):
        source.note("Cues that are repeated with the same times were read once.")
    return list(kept.values())


def _in_order(source: Source, cues: list[_Cue]) -> list[_Cue]:
    """Sorts the cues by time. Files that were concatenated, each starting its times again, are not interleaved."""
    if all(old.start <= new.start for old, new in pairwise(cues)):
        return cues
    ordered = sorted(cues, key=lambda cue: cue.start)
    alternates = sum(old.part != new.part for old, new in pairwise(ordered)) >= len({cue.part for cue in cues})
    if alternates or any(old.part != new.part and new.start < old.end - _NO_GAP for old, new in pairwise(ordered)):
        source.warn("Its times start again, as in files that were concatenated. The parts were read one after another.")
        return sorted(cues, key=lambda cue: (cue.part, cue.start))
    source.note("Its cues were put in order of time.")
    return ordered


def _touch(old: _Cue, new: _Cue) -> bool:
    return new.start - old.end <= _NO_GAP


def _highlight_offset(cue: _Cue) -> int:
    """Where in the cue's text the highlight begins, or -1 if it has none."""
    markup = " ".join(cue.lines)
    found = _HIGHLIGHT.search(markup)
    return len(_plain(markup[: found.start()])) if found else -1


def _without_highlights(cues: list[_Cue]) -> list[_Cue]:
    """Merges the cues that show one text with a moving highlight, and keeps the time of each word.

    In a pause between two words, such a text is shown with no highlight.
    """
    kept: list[_Cue] = []
    reached = -1
    for cue in cues:
        position = _highlight_offset(cue)
        same = bool(kept) and kept[-1].text == cue.text
        is_pause = same and position < 0 <= reached and _touch(kept[-1], cue)
        if is_pause or (same and position > reached):
            kept[-1].end = cue.end
        else:
            kept.append(cue)
            reached = -1
        if found := _HIGHLIGHT.search(" ".join(cue.lines)):
            kept[-1].words += [TimedWord(word, cue.start, cue.end) for word in _plain(found[2]).split()]
            reached = position
    return kept


def _extends(old: _Cue, new: _Cue) -> bool:
    return _touch(old, new) and new.text != old.text and new.text.startswith(old.text)


def _is_growing(cues: list[_Cue]) -> bool:
    """Whether the file builds its captions up word by word, with a cue for each step."""
    steps = [(old, new) for old, new in pairwise(cues) if _extends(old, new) and len(old.lines) == len(new.lines)]
    if steps and all(old.start == new.start < new.end for old, new in steps):
        return True
    return len(steps) > 1 and 3 * len(steps) >= len(cues)


def _full_grown(cues: list[_Cue]) -> list[_Cue]:
    """Keeps the last cue of each caption that grows, with the start of its first."""
    kept = cues[:1]
    has_grown = False
    for cue in cues[1:]:
        last = kept[-1]
        has_grown = _extends(last, cue) or (has_grown and last.text == cue.text and _touch(last, cue))
        if has_grown:
            kept[-1] = replace(cue, start=last.start)
        else:
            kept.append(cue)
    return kept


def _shows_again(old: _Cue, new: _Cue) -> bool:
    """Whether the new cue has only the old one's last lines."""
    return _touch(old, new) and old.texts[-len(new.texts) :] == new.texts


def _is_flash(old: _Cue, new: _Cue) -> bool:
    return 0 < new.end - new.start <= _FLASH and _shows_again(old, new)


def _carried_lines(old: _Cue, new: _Cue) -> int:
    """How many of the old cue's last lines the new cue shows again, above a line of its own."""
    for count in range(min(len(old.lines), len(new.lines) - 1, _WINDOW), 0, -1):
        is_timed_anew = new.lines[:count] != old.lines[-count:] and any(map(_WORD_TIME.search, new.lines[:count]))
        if old.texts[-count:] == new.texts[:count] and not is_timed_anew:
            return count
    return 0


def _is_rolling(cues: list[_Cue], flashes: bool, grows: bool) -> bool:
    """Whether the captions roll, so that each cue shows the lines before it above a new one."""
    rolled = [new for old, new in pairwise(cues) if _carried_lines(old, new) and old.texts != new.texts]
    if flashes and (rolled or any(cue.is_lowered for cue in cues)):
        return True
    if any(_WORD_TIME.search(line) for cue in cues for line in cue.lines):
        return flashes or bool(rolled)
    has_phrase = any(len(cue.texts[0].split()) >= _PHRASE for cue in rolled)
    return (len(rolled) > 1 or grows or has_phrase) and half_or_more(rolled, cues[1:])


def _new_lines(cues: list[_Cue], flashes: bool) -> list[_Cue]:
    """Leaves each cue of rolling captions only the lines that it adds."""
    kept = cues[:1]
    for old, new in pairwise(cues):
        if _is_flash(old, new):
            continue
        carried = _carried_lines(old, new)
        starts_afresh = new.is_lowered or any(map(_WORD_TIME.search, new.lines))
        if carried or not _shows_again(old, new) or starts_afresh or not (flashes or len(old.lines) > 1):
            kept.append(replace(new, lines=new.lines[carried:]))
    return kept


# The markup inside a cue.

_WORD_TIME = re.compile(rf"<({TIME})>")
# <rt> holds a reading aid, which is not said, and <rp> the parentheses around it.
_RUBY_TEXT = re.compile(r"<r[tp](?:[.\s][^<>]*)?>(?:[^<]|<(?!/?(?:r[tpb]|ruby)\b))*", re.IGNORECASE)
"""
>>> _RUBY_TEXT.sub("", "<ruby>ferry<rt.small><i>boat</i></rt></ruby>")
'<ruby>ferry</rt></ruby>'
"""
# Only the formats' own tags are markup. Others, such as <unk> and <laugh>, belong to the transcript.
_MARKUP = re.compile(
    rf"</?(?:[biusvc]|em|strong|font|span|lang|ruby|r[tpb])(?:[.\s][^<>]*)?>|<{TIME}>|\{{\\[^{{}}]*\}}|\{{/?[biu]\}}",
    re.IGNORECASE,
)
r"""
>>> _MARKUP.sub("", r"{\an8}<i>Hi</i> <00:01.5><c.red>you</c> <unk>")
'Hi you <unk>'
"""
_BREAK = re.compile(r"<br\s*/?>|\[br\]|\\[Nh]")
_ENTITY = re.compile(r"&#?\w{1,30};")
_DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
"""
>>> _VOICE.search("<v.loud Ann Lee>Hello")[1]
'Ann Lee'
"""
_BEFORE_VOICE = re.compile(r"(?<=[\s>])(?=<v[.\s])")
"""
>>> _BEFORE_VOICE.split("<v Ann>Hi</v> <v Bob>Hello")
['<v Ann>Hi</v> ', '<v Bob>Hello']
"""


def _segments(cue: _Cue) -> Iterator[Segment]:
    """Gives a segment for each line of the cue, or for each voice where a line has several."""
    highlighted = deque(cue.words)
    end = max(cue.start, cue.end)
    for line in cue.lines:
        for markup in _BEFORE_VOICE.split(line):
            text = _plain(markup).strip()
            voice = _VOICE.search(markup)
            words = _timed_words(markup, cue.start, end) or _take_words(text, highlighted)
            if text or voice:
                yield Segment(text, html.unescape(voice[1].strip()) if voice else None, cue.start, end, words)


def _plain(markup: str) -> str:
    """The text without its markup.

    >>> _plain("&lrm;<i>R&amp;D</i> ")
    'R&D '
    """
    text = _MARKUP.sub("", _RUBY_TEXT.sub("", _BREAK.sub(" ", markup)))
    return _DIRECTION_MARK.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _timed_words(markup: str, start: float, end: float) -> tuple[TimedWord, ...]:
    """The words of a line that has times inside it. Each lasts from the time before it to the time after it.

    >>> [(word.text, word.start, word.end) for word in _timed_words("go<00:01.500><c> on</c>", 1.0, 2.0)]
    [('go', 1.0, 1.5), ('on', 1.5, 2.0)]
    """
    parts = _WORD_TIME.split(markup)
    if len(parts) == 1:
        return ()
    times = [start, *map(seconds_of, parts[1::2]), end]
    return tuple(
        TimedWord(word, since, max(since, until))
        for part, since, until in zip(parts[::2], times, times[1:], strict=False)
        for word in _plain(part).split()
    )


def _take_words(text: str, words: deque[TimedWord]) -> tuple[TimedWord, ...]:
    """Takes from the front of the queue the highlighted words that this text has."""
    taken = []
    for _, word in placed_words(Segment(text, words=tuple(words))):
        if word is not words[0]:
            break
        taken.append(words.popleft())
    return tuple(taken)
