"""Rev's .nlp files, in which Earnings-21 and Earnings-22 are published: a token a line, with bars between fields."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from asrscore.metrics.transcripts.transcript import Row, Segment, TimedWord, Transcript
from asrscore.scripts.readers.bad_times import mended_times
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.rev_tags import Tag, Tagger
from asrscore.scripts.readers.source import Source


class _Token(NamedTuple):
    # With its punctuation.
    text: str
    speaker: str | None
    word: TimedWord | None
    tag: Tag | None
    # Where it stands in `text`, without its punctuation.
    span: tuple[int, int]


def is_nlp(source: Source) -> bool:
    return _names(source)[:2] == ["token", "speaker"]


def read_nlp(source: Source) -> list[Row]:
    """One recording, with a segment for each turn."""
    if not is_nlp(source):
        raise source.error("an nlp file begins with a header such as token|speaker|ts|endTs|punctuation.")
    tagger = Tagger.of(source) if source.side == "reference" else Tagger({})
    tokens = list(_tokens(source, tagger))
    turns = [list(own) for _, own in groupby(tokens, lambda token: token.speaker)]
    segments = list(map(_turn, turns))
    if any(token.tag for token in tokens):
        tags = (tagger.tags(segment.text, _tagged(turn)) for segment, turn in zip(segments, turns, strict=True))
        segments = [replace(segment, tags=own) for segment, own in zip(segments, tags, strict=True)]
    return [document(source, Transcript.of(segments))]


def _names(source: Source) -> list[str]:
    header = next((line for line in source.lines if line.strip()), "")
    return [name.strip() for name in header[:1000].lower().split("|")]


def _tokens(source: Source, tagger: Tagger) -> Iterator[_Token]:
    names = _names(source)
    for number, line in enumerate(source.lines, 1):
        cells = [cell.strip() for cell in line.split("|")]
        if not any(cells) or line.lower().replace(" ", "").startswith("token|speaker|"):
            continue
        if len(cells) != len(names):
            raise source.error(f"it has {len(cells)} fields, and the header has {len(names)}.", f"line {number}")
        fields = dict(zip(names, cells, strict=True))
        start, end = (_seconds(fields.get(name), source, number) for name in ("ts", "endts"))
        start, end = mended_times(source, start, end, f"line {number}")
        word = None if start is None else TimedWord(fields["token"], start, start if end is None else end)
        before = fields.get("prepunctuation", "")
        text = before + fields["token"] + fields.get("punctuation", "")
        span = len(before), len(before) + len(fields["token"])
        yield _Token(text, fields["speaker"] or None, word, tagger.tag(fields) if fields["token"] else None, span)


def _seconds(field: str | None, source: Source, line: int) -> float | None:
    if not field:
        return None
    try:
        seconds = float(field)
    except ValueError:
        seconds = math.nan
    if not math.isfinite(seconds):
        raise source.error(f"{field!r:.30} is not a time in seconds.", f"line {line}")
    return seconds


def _tagged(tokens: list[_Token]) -> Iterator[tuple[int, int, Tag]]:
    """With their spans in the text of their turn."""
    offset = 0
    for token in filter(lambda token: token.text, tokens):
        if token.tag:
            yield offset + token.span[0], offset + token.span[1], token.tag
        offset += len(token.text) + 1


def _turn(tokens: list[_Token]) -> Segment:
    speaker = tokens[0].speaker
    text = " ".join(token.text for token in tokens if token.text)
    words = tuple(token.word for token in tokens if token.word and token.word.text)
    if not words:
        return Segment(text, speaker)
    return Segment(text, speaker, min(word.start for word in words), max(word.end for word in words), words)
