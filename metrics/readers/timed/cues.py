"""A subtitle cue and its markup. Every format's cues are given in WebVTT's markup, with the tags that SRT borrows."""

import html
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from asrscore.metrics.corpus.seconds import TIME, seconds_of
from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Segment, TimedWord
from asrscore.metrics.readers.text.dialogue import COLOUR_CODE

# A clock time, or seconds with a fraction.
CUE_TIME = rf"(?:{TIME}|\d{{1,9}}[.,]\d{{1,20}})"
WORD_TIME = re.compile(rf"<({CUE_TIME})>")
# <rt> holds a reading aid, which is not said, and <rp> the parentheses around it.
_RUBY_TEXT = re.compile(r"<r[tp](?:[.\s][^<>]*)?>(?:[^<]|<(?!/?(?:r[tpb]|ruby)\b))*", re.IGNORECASE)
"""
>>> _RUBY_TEXT.sub("", "<ruby>ferry<rt.small><i>boat</i></rt></ruby>")
'<ruby>ferry</rt></ruby>'
"""
# Only the formats' own tags are markup. Others, such as <unk> and <laugh>, belong to the transcript.
_MARKUP = re.compile(
    rf"</?(?:[biusvc]|em|strong|font|span|lang|ruby|r[tpb])(?:[.\s][^<>]*)?>|<{CUE_TIME}>"
    rf"|\{{\\[^{{}}]*\}}|\{{/?[biu]\}}|{COLOUR_CODE.pattern}",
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
# Every line of a cue may repeat its speaker's name, so a name's length must be bounded.
_LONGEST_NAME = 200


@dataclass
class Cue:
    start: float
    end: float
    # The lines keep their markup. `texts` and `text` are without it.
    lines: list[str] = field(default_factory=list)
    # In a file made by concatenating several, this counts which of them the cue is from.
    part: int = 0
    # Whether its top line is empty, as in rolling captions that start afresh.
    is_lowered: bool = False
    # The words that were highlighted one by one.
    words: list[TimedWord] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return [" ".join(plain(line).split()) for line in self.lines]

    @cached_property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def voices(self) -> tuple[str, ...]:
        return tuple(name for line in self.lines for name in _VOICE.findall(line))


def voice_tag(name: str) -> str:
    """The markup that names a speaker, or none for an empty name.

    >>> voice_tag(" Ann  <R&D>"), voice_tag(" ")
    ('<v Ann &lt;R&amp;D&gt;>', '')
    """
    name = " ".join(name[:_LONGEST_NAME].split())
    return f"<v {html.escape(name)}>" if name else ""


def segments_of(cue: Cue) -> Iterator[Segment]:
    """Gives a segment for each line of the cue, or for each voice where a line has several."""
    highlighted = deque(cue.words)
    end = max(cue.start, cue.end)
    for line in cue.lines:
        for markup in _BEFORE_VOICE.split(line):
            text = plain(markup).strip()
            voice = _VOICE.search(markup)
            words = _timed_words(markup, cue.start, end) or _take_words(text, highlighted)
            if text or voice:
                yield Segment(text, html.unescape(voice[1].strip()) if voice else None, cue.start, end, words)


def plain(markup: str) -> str:
    """The text without its markup.

    >>> plain("&lrm;<i>R&amp;D</i> ")
    'R&D '
    """
    text = _MARKUP.sub("", _RUBY_TEXT.sub("", _BREAK.sub(" ", markup)))
    return _DIRECTION_MARK.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _timed_words(markup: str, start: float, end: float) -> tuple[TimedWord, ...]:
    """The words of a line that has times inside it. Each lasts from the time before it to the time after it.

    >>> [(word.text, word.start, word.end) for word in _timed_words("go<00:01.500><c> on</c>", 1.0, 2.0)]
    [('go', 1.0, 1.5), ('on', 1.5, 2.0)]
    """
    parts = WORD_TIME.split(markup)
    if len(parts) == 1:
        return ()
    times = [start, *map(seconds_of, parts[1::2]), end]
    return tuple(
        TimedWord(word, since, max(since, until))
        for part, since, until in zip(parts[::2], times, times[1:], strict=False)
        for word in plain(part).split()
    )


def _take_words(text: str, words: deque[TimedWord]) -> tuple[TimedWord, ...]:
    """Takes from the front of the queue the highlighted words that this text has."""
    taken = []
    for _, word in placed_words(Segment(text, words=tuple(words))):
        if word is not words[0]:
            break
        taken.append(words.popleft())
    return tuple(taken)
