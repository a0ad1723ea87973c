"""SRT, WebVTT and SBV, as one recording with a segment for each line of a cue."""

import html
import re
from collections import deque
from collections.abc import Iterator

from asrscore.metrics.transcripts.transcript import Row, Segment, TimedWord, Transcript
from asrscore.scripts.readers.cue_markup import VOICE, plain, timed_words
from asrscore.scripts.readers.cue_repeats import said_once
from asrscore.scripts.readers.cues import Cue, read_cues
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.turns import turns_of_cues

_BEFORE_VOICE = re.compile(r"(?<=[\s>])(?=<v[.\s])")
"""
>>> _BEFORE_VOICE.split("<v Ann>Hi</v> <v Bob>Hello")
['<v Ann>Hi</v> ', '<v Bob>Hello']
"""


def read_subtitles(source: Source) -> list[Row]:
    cues = [list(_segments(cue)) for cue in said_once(source, read_cues(source))]
    return [document(source, Transcript.of(turns_of_cues(source, cues)))]


def _segments(cue: Cue) -> Iterator[Segment]:
    highlighted = deque(cue.words)
    end = max(cue.start, cue.end)
    for line in cue.lines:
        for markup in _BEFORE_VOICE.split(line):
            text = plain(markup).strip()
            voice = VOICE.search(markup)
            words = timed_words(markup, cue.start, end) or _take_words(text, highlighted)
            if text or voice:
                yield Segment(text, html.unescape(voice[1].strip()) if voice else None, cue.start, end, words)


def _take_words(text: str, words: deque[TimedWord]) -> tuple[TimedWord, ...]:
    taken = []
    position = 0
    while words and (found := text.find(words[0].text, position)) >= 0:
        position = found + len(words[0].text)
        taken.append(words.popleft())
    return tuple(taken)
