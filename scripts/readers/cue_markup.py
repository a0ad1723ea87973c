"""What a line of a cue says, without its markup."""

import html
import re

from asrscore.metrics.transcripts.seconds import TIME, seconds_of
from asrscore.metrics.transcripts.transcript import TimedWord

WORD_TIME = re.compile(rf"<({TIME})>")
# <rt> holds a reading aid, which is not said, and <rp> the parentheses around it.
_RUBY_TEXT = re.compile(r"<r[tp](?:[.\s][^<>]*)?>(?:[^<]|<(?!/?(?:r[tpb]|ruby)\b))*", re.IGNORECASE)
"""
>>> _RUBY_TEXT.sub("", "<ruby>ferry<rt.small><i>boat</i></rt></ruby>")
'<ruby>ferry</rt></ruby>'
"""
# Only the formats' own tags: <unk> and <laugh> are the transcript's.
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
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
"""
>>> VOICE.search("<v.loud Ann Lee>Hello")[1]
'Ann Lee'
"""


def plain(markup: str) -> str:
    """
    >>> plain("&lrm;<i>R&amp;D</i> ")
    'R&D '
    """
    text = _MARKUP.sub("", _RUBY_TEXT.sub("", _BREAK.sub(" ", markup)))
    return _DIRECTION_MARK.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def timed_words(markup: str, start: float, end: float) -> tuple[TimedWord, ...]:
    """Each word lasts from the time before it to the time after it.

    >>> [(word.text, word.start, word.end) for word in timed_words("go<00:01.500><c> on</c>", 1.0, 2.0)]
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
