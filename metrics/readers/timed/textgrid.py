"""Praat's TextGrid, in its long and its short text form. Each tier of speech is a speaker."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from asrscore.errors import first_few, unknown
from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Row, Segment, TimedWord, Transcript, in_time_order
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import Source

_VALUE = re.compile(r'"(?P<text>[^"]*(?:""[^"]*)*)"|\[[^\]\n]*\]|!.*|(?P<number>-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)')
'''Praat reads only the strings and the numbers. Labels, indices in brackets and comments are for people.

>>> [match[0] for match in _VALUE.finditer('item [1]: xmin = 0.5 text = "a ""b""" ! 7') if match.lastgroup]
['0.5', '"a ""b"""']
'''
_WORD_TIER = re.compile(r"(?i)(?:(?P<speaker>.+?)\s*[-_:]\s*)?(?:words?|mots?|wörter|ort(?:-mau)?)")
"""The names that forced aligners give to tiers of words.

>>> _WORD_TIER.fullmatch("Ann - words")["speaker"], _WORD_TIER.fullmatch("ORT-MAU")["speaker"]
('Ann', None)
"""
_ANNOTATION_TIER = re.compile(
    r"(?i)(?:.*[-_: ])?(?:phones?|phonemes?|phono|ipa|sampa|mau|kan|syll(?:ables?)?|tones?|breaks|pos|gloss(?:es)?"
    r"|translations?|notes?|comments?|noises?|events?|misc)"
)
"""
>>> [bool(_ANNOTATION_TIER.fullmatch(name)) for name in ("Ann - phones", "Comments", "Doctor", "Antonella")]
[True, True, False, False]
"""
# What forced aligners write between words.
_PAUSES = ("sil", "sp", "<eps>", "<sil>", "<p:>")
# Two speakers never overlap for this share of their time, but two annotations of the same speech do.
_MOST_OVERLAP = 0.8


class _Tier(NamedTuple):
    name: str
    # The intervals that have text. A tier of points has None.
    intervals: list[TimedWord] | None


def is_textgrid(source: Source) -> bool:
    return source.text.lstrip().startswith('File type = "ooText')


def read_textgrid(source: Source) -> list[Row]:
    try:
        tiers = list(_tiers(source))
    except (ValueError, OverflowError):
        raise source.error(
            "it is not a whole TextGrid in text form. Save it again from Praat as a text file."
        ) from None
    chosen = _speech_tiers(source, tiers)
    if left_out := [tier.name for tier in tiers if tier not in chosen and tier.intervals != []]:
        source.note(f"Tiers that were left out: {first_few(left_out)}.")
    segments = [segment for tier in chosen for segment in _segments(tier)]
    return [whole_file_row(source, Transcript.of(_mended(source, own) for own in in_time_order(segments)))]


def _tiers(source: Source) -> Iterator[_Tier]:
    """Parses the file. Raises ValueError where a value is not of the kind that the format has in that place."""
    values = (match for match in _VALUE.finditer(source.text) if match.lastgroup)

    def take(kind: str) -> str:
        match = next(values, None)
        if match is None or match.lastgroup != kind:
            raise ValueError(kind)
        return match[kind].replace('""', '"')

    def skip_times() -> None:
        take("number")
        take("number")

    if not take("text").startswith("ooText") or take("text") != "TextGrid":
        raise ValueError("header")
    skip_times()
    for _ in range(int(take("number"))):
        has_intervals, name = take("text") == "IntervalTier", take("text").strip()
        skip_times()
        intervals = []
        for _ in range(int(take("number"))):
            start = plain_seconds(take("number"))
            end = plain_seconds(take("number")) if has_intervals else start
            if text := " ".join(take("text").split()):
                intervals.append(TimedWord(text, start, end))
        yield _Tier(name, intervals if has_intervals else None)
    if next(values, None):
        raise ValueError("more than its sizes say")


def _speech_tiers(source: Source, tiers: list[_Tier]) -> list[_Tier]:
    """Chooses the tiers to score: the one that the side's column flag names, or else those that hold speech."""
    with_intervals = [tier for tier in tiers if tier.intervals is not None]
    if named := getattr(source.columns, source.side):
        if not (chosen := [tier for tier in with_intervals if tier.name == named]):
            raise source.error(str(unknown("tier", named, (tier.name for tier in with_intervals))))
        return chosen
    # Beside a tier of words, one of sentences would hold the same speech again.
    chosen = [tier for tier in with_intervals if _WORD_TIER.fullmatch(tier.name) and tier.intervals]
    chosen = chosen or [tier for tier in with_intervals if not _ANNOTATION_TIER.fullmatch(tier.name)]
    advice = f"Name the one to score with --{source.side}-column."
    if not chosen:
        raise source.error(f"none of its tiers seems to hold words: {first_few(tier.name for tier in tiers)}. {advice}")
    for a, b in combinations(chosen, 2):
        if _overlap(a.intervals or [], b.intervals or []) > _MOST_OVERLAP:
            raise source.error(f"the tiers {a.name!r} and {b.name!r} seem to describe the same speech. {advice}")
    return chosen


def _overlap(a: list[TimedWord], b: list[TimedWord]) -> float:
    """The time that two tiers share, as a fraction of the longer tier's speech."""
    edges = sorted(edge for interval in (*a, *b) for edge in ((interval.start, 1), (interval.end, -1)))
    shared = last = 0.0
    speaking = 0
    for time, change in edges:
        if speaking > 1:
            shared += time - last
        speaking += change
        last = time
    longer = max(sum(interval.end - interval.start for interval in tier) for tier in (a, b))
    return shared / longer if longer else 0


def _segments(tier: _Tier) -> Iterator[Segment]:
    of_words = _WORD_TIER.fullmatch(tier.name)
    for interval in tier.intervals or ():
        if not of_words:
            yield Segment(interval.text, tier.name or None, interval.start, interval.end)
        elif interval.text not in _PAUSES:
            yield Segment(interval.text, of_words["speaker"], interval.start, interval.end, (interval,))


def _mended(source: Source, segment: Segment) -> Segment:
    start, end = mended_times(source, segment.start, segment.end, f"interval {segment.text!r:.40}")
    if start is None or end is None:
        return Segment(segment.text, segment.speaker, start, end)
    return replace(segment, end=end, words=tuple(replace(word, end=end) for word in segment.words))
