"""Passages, which every service's reader gives, and how they are made into one transcript.

The transcript has a segment for each turn, and all channels in order of time.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from msgspec import Struct, field

from asrscore.metrics.corpus.transcript import Confidence, Segment, TimedWord, Transcript, in_time_order
from asrscore.metrics.readers.json_types import (
    JsonObject,
    Label,
    Probability,
    Time,
    first_given,
    label,
    probability,
    seconds,
)
from asrscore.metrics.readers.segments import Times, finite_time, mended_times, with_channels
from asrscore.metrics.readers.source import Source
from asrscore.normalizers.engine import long_pairs
from asrscore.normalizers.engine.writing import is_mostly_unspaced

SOUNDS_LEFT_OUT = "sounds that the service marks as no words, such as laughter, are not scored."

# Seconds of silence that end a segment.
_PAUSE = 1.0
# This many equal tokens in a row are surely the same words in a list and in a text.
_SURE_RUN = 4


class Word(NamedTuple):
    """A word as the service lists it, which may differ from its spelling in the service's text."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class Passage:
    """A stretch of text, with what the service says about it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    words: Sequence[Word] = ()
    channel: str | None = None
    # Whether it follows the passage before it with no space.
    continues: bool = False
    # What the result's notes must say of how it was read.
    note: str | None = None
    is_final: bool = True
    # Whether it adds to the partial result before it, where others take its place.
    is_delta: bool = False
    # In a stream, the number of the message that brought it.
    message: int = 0


# What a service's reader gives. None if the result is not that service's.
Passages = list[Passage] | None
# The messages of a stream, each with the passages that it holds.
Log = list[tuple[JsonObject, list[Passage]]]
# Which of a list's tokens stand for which of a text's.
_Block = tuple[range, range]


class ListedWord(Struct):
    """A word as most services write it in JSON."""

    word: Any = None
    start: Time = None
    end: Time = None
    speaker: Label = None
    speaker_id: Label = None
    confidence: Probability = None
    # The names that Whisper and Vosk have for it.
    probability: Probability = None
    conf: Probability = None


class ListedText(ListedWord):
    """The same, with the word under "text"."""

    word: Any = field(default=None, name="text")


def words_of(listed: Iterable[ListedWord], per_second: int = 1) -> list[Word]:
    """An item without text is left out, since the list only adds detail to the transcript's words."""
    return [
        Word(
            item.word,
            seconds(item.start, per_second),
            seconds(item.end, per_second),
            label(first_given(item.speaker, item.speaker_id)),
            probability(first_given(item.confidence, item.probability, item.conf)),
        )
        for item in listed
        if isinstance(item.word, str)
    ]


def words_of_pieces(pieces: Iterable[Word]) -> list[Word]:
    """Joins a model's tokens, of which one that begins a word has a space first. A mark's confidence does not count.

    >>> [(word.text, word.confidence) for word in words_of_pieces([Word(" fer", confidence=0.9), Word("ry")])]
    [('ferry', 0.9)]
    """
    groups: list[list[Word]] = []
    before = " "
    for piece in pieces:
        if not is_inside_word(before, piece.text):
            groups.append([])
        groups[-1].append(piece)
        before = piece.text
    return [
        own[0]._replace(
            text="".join(piece.text for piece in own).strip(),
            end=own[-1].end,
            confidence=least(piece.confidence for piece in own if is_spoken(piece)),
        )
        for own in groups
    ]


def is_inside_word(before: str, after: str) -> bool:
    """Whether two pieces of a text meet inside a word."""
    return not any(letter.isspace() or is_unspaced(letter) for letter in (before[-1:], after[:1]))


def is_spoken(word: Word) -> bool:
    """Services also list punctuation marks, with times and confidences that mean nothing."""
    return any(map(str.isalnum, word.text))


def least(confidences: Iterable[float | None]) -> float | None:
    """The least of those that are given. One that is no number is never hidden by another."""
    given = [value for value in confidences if value is not None]
    return math.nan if any(map(math.isnan, given)) else min(given, default=None)


def is_unspaced(text: str) -> bool:
    return not text.isascii() and is_mostly_unspaced(text)


def space_between(before: str, after: str) -> str:
    """
    >>> space_between("to", "be"), space_between("今天", "很好")
    (' ', '')
    """
    return "" if is_unspaced(before[-1:]) and is_unspaced(after[:1]) else " "


def divided(whole: Passage, parts: Iterable[Passage]) -> list[Passage]:
    """Cuts a whole text into the service's parts of it. If they differ, the text stays whole and takes their times.

    >>> [(part.text, part.continues) for part in divided(Passage("a ferry"), [Passage("a fer"), Passage("ry")])]
    [('a fer', False), ('ry', True)]
    """
    parts = [part for part in parts if part.text.strip()]
    if not parts:
        return [whole]
    if "".join(whole.text.split()) != "".join("".join(part.text.split()) for part in parts):
        return [replace(whole, words=[word for part in parts for word in _as_words(part)] or whole.words)]
    places = [place for place, character in enumerate(whole.text) if not character.isspace()]
    passages, first = [], 0
    for part in parts:
        last = first + len("".join(part.text.split())) - 1
        continues = first > 0 and places[first] == places[first - 1] + 1
        text = whole.text[places[first] : places[last] + 1]
        passages.append(replace(part, text=text, continues=continues, channel=whole.channel))
        first = last + 1
    return passages


def _as_words(part: Passage) -> list[Word]:
    words = part.words or [Word(part.text, part.start, part.end)]
    return [word._replace(speaker=word.speaker or part.speaker) for word in words]


def transcript_of(source: Source, passages: list[Passage], place: str = "") -> Transcript:
    """`place` says where the result stands in its file, for warnings."""
    prefix = f"{place}, " if place else ""
    passages = [_mended(source, passage, f"{prefix}segment {number}") for number, passage in enumerate(passages, 1)]
    for note in dict.fromkeys(passage.note for passage in passages if passage.note):
        source.note(note)
    channels: dict[str | None, list[Passage]] = {}
    for passage in passages:
        if passage.text.strip():
            _append(channels.setdefault(passage.channel, []), passage)
    if len(channels) > 1:
        return _merged_channels(source, channels)
    spoken = next(iter(channels.values()), [])
    text = "".join(passage.text if passage.continues else f" {passage.text}" for passage in spoken).strip()
    segments = tuple(segment for passage in spoken for segment in _segments(passage, []))
    if spoken and len({passage.channel for passage in passages} - {None}) > 1:  # The other channels are silent.
        segments = tuple(replace(segment, speaker=segment.speaker or spoken[0].channel) for segment in segments)
    is_plain = all(segment == Segment(segment.text) for segment in segments)
    return Transcript(text, () if is_plain else segments)


def _mended(source: Source, passage: Passage, place: str) -> Passage:
    start, end = _known_times(source, passage, place)
    words = []
    for number, word in enumerate(passage.words, 1):
        first, last = _known_times(source, word, f"{place}, word {number}")
        words.append(word._replace(start=first, end=last))
    return replace(passage, start=start, end=end, words=words)


def _known_times(source: Source, part: Passage | Word, place: str) -> Times:
    """Reports bad times. An end before its start is mended only later, since it bears on the order of channels."""
    mended_times(source, part.start, part.end, f"{place} ({part.text.strip()!r:.40})")
    return finite_time(part.start), finite_time(part.end)


def _append(passages: list[Passage], passage: Passage) -> None:
    """Appends a passage, or joins it to the last one if it begins inside a word."""
    passage = replace(passage, text=passage.text.strip())
    if not (passages and passage.continues) or is_unspaced(passage.text[0]):
        passages.append(passage)
        return
    last = passages[-1]
    passages[-1] = replace(last, text=last.text + passage.text, end=passage.end, words=[*last.words, *passage.words])


def _merged_channels(source: Source, channels: dict[str | None, list[Passage]]) -> Transcript:
    middles = sorted(
        (word.start + word.end) / 2
        for passages in channels.values()
        for passage in passages
        for word in passage.words
        if word.start is not None and word.end is not None
    )
    placed = [
        (segment, channel)
        for channel, passages in channels.items()
        for passage in passages
        for segment in _segments(passage, middles)
    ]
    segments = with_channels([segment for segment, _ in placed], [channel for _, channel in placed])
    if any(segment.start is None for segment in segments):
        source.warn("it has several channels without times. They are scored one after another, not in order of time.")
    else:
        source.note("it has several channels, which are merged in order of time.")
    return Transcript.of(in_time_order(segments))


def _segments(passage: Passage, middles: list[float]) -> Iterator[Segment]:
    """Cuts a passage into turns. `middles` are the midpoints in time of every channel's words, in order."""
    text = passage.text
    placed, confidences = _aligned_words(text, passage.words)
    starts = [own.start for own in confidences]
    cuts = [0]
    groups = [[word for _, word in placed[:1]]]
    for (offset, word), (next_offset, next_word) in pairwise(placed):
        if _ends_turn(word, next_word, middles) and (cut := _cut_between(text, offset + len(word.text), next_offset)):
            cuts.append(cut)
            groups.append([])
        groups[-1].append(next_word)
    for (first, last), words in zip(pairwise([*cuts, len(text)]), groups, strict=True):
        timed = tuple(
            TimedWord(word.text, word.start, max(word.start, word.end))
            for word in words
            if word.start is not None and word.end is not None
        )
        start, end = passage.start, passage.end
        if timed and (start is None or first > 0):
            start = timed[0].start
        if timed and (end is None or last < len(text)):
            end = timed[-1].end
        if start is not None and end is not None:
            end = max(start, end)
        speaker = next((word.speaker for word in words if word.speaker), passage.speaker)
        inside = confidences[bisect_left(starts, first) : bisect_left(starts, last)]
        moved = tuple(Confidence(own.start - first, own.end - first, own.value) for own in inside)
        yield Segment(text[first:last].strip(), speaker, start, end, timed, confidences=moved)


def _ends_turn(word: Word, next_word: Word, middles: list[float]) -> bool:
    """A turn ends at a new speaker, at a pause, or where another channel has a word in between."""
    if next_word.speaker and next_word.speaker != word.speaker:
        return True
    if word.end is None or next_word.start is None:
        return False
    is_answered = bisect_right(middles, word.end) < bisect_left(middles, next_word.start)
    return is_answered or next_word.start - word.end >= _PAUSE


def _cut_between(text: str, word_end: int, next_start: int) -> int | None:
    """A place between two words where the text can be cut without making two words of one."""
    for place in range(next_start, word_end, -1):
        if text[place - 1].isspace():
            return place
    return next_start if is_unspaced(text[next_start]) else None


def _aligned_words(text: str, words: Sequence[Word]) -> tuple[list[tuple[int, Word]], list[Confidence]]:
    """Aligns a service's list of words with its text, which may have other case, punctuation and numbers.

    Each word that is found comes with its offset, and is respelled as the text has it. From then on,
    `timeline.placed_words` finds it like a timed word of any other format. The text's confidences come second.

    >>> [(offset, word.text) for offset, word in _aligned_words("Gate 21, now.", [Word("gate"), Word("now.")])[0]]
    [(0, 'Gate'), (9, 'now.')]
    """
    if not words:
        return [], []
    spans = list(_tokens(text))
    listed = [(number, word.text[a:b].casefold()) for number, word in enumerate(words) for a, b in _tokens(word.text)]
    found: dict[int, list[tuple[int, int]]] = {}
    rated: list[tuple[int, int, float]] = []
    for in_list, in_text in _blocks([token for _, token in listed], [text[a:b].casefold() for a, b in spans]):
        numbers = [listed[position][0] for position in in_list]
        # Where the two differ, as "twenty one" and "21" do, they are paired from the first on.
        for number, position in zip(numbers, in_text, strict=False):
            found.setdefault(number, []).append(spans[position])
        if (value := least(words[number].confidence for number in numbers)) is not None:
            rated += [(spans[position][0], numbers[0], value) for position in in_text]
    placed = []
    for number, tokens in found.items():
        word, start, end = words[number], tokens[0][0], tokens[-1][1]
        spelling = word.text.strip()
        is_as_listed = text.startswith(spelling, start) and len(tokens) == len(list(_tokens(spelling)))
        placed.append((start, word._replace(text=spelling if is_as_listed else text[start:end])))
    return placed, _confidences(text, rated)


def _confidences(text: str, rated: list[tuple[int, int, float]]) -> list[Confidence]:
    """One for each written word with its marks. `rated` has each token's offset, listed word and confidence.

    >>> [(own.start, own.end, own.value) for own in _confidences("$2.50 今天", [(1, 0, 1), (3, 1, 0), (6, 2, 1)])]
    [(0, 5, 0), (6, 7, 1)]
    """
    spans = list(_tokens(text, r"\S+")) if rated else []
    starts = [start for start, _ in spans]
    found: list[Confidence] = []
    previous = None
    for offset, number, value in rated:
        start, end = spans[bisect_right(starts, offset) - 1]
        # In a script without spaces, only the list says which characters make a word.
        if found and (start < found[-1].end or (start == found[-1].end and number == previous)):
            last = found.pop()
            start, value = last.start, least([last.value, value]) or 0
        found.append(Confidence(start, end, value))
        previous = number
    return found


def _tokens(text: str, word: str = r"\w+") -> Iterator[tuple[int, int]]:
    """The span of each word or, in scripts without spaces, of each character."""
    for run in re.finditer(word, text):
        if run[0].isascii():
            yield run.span()
            continue
        start = run.start()
        for is_apart, letters in groupby(run[0], is_unspaced):  # An English word may stand inside Chinese.
            end = start + len(list(letters))
            yield from ((place, place + 1) for place in range(start, end)) if is_apart else [(start, end)]
            start = end


def _blocks(listed: list[str], written: list[str]) -> Iterator[_Block]:
    """Pairs the tokens one to one, except where a stretch has more of them on one side.

    difflib is quadratic, so it gets only what lies between long runs of matches.
    """
    done_i = done_j = 0
    for i, j, size in long_pairs.opcodes(listed, written, score_hint=64).as_matching_blocks():
        if 0 < size < _SURE_RUN:  # The last block is empty.
            continue
        for _, a, b, c, d in SequenceMatcher(None, listed[done_i:i], written[done_j:j]).get_opcodes():
            in_list, in_text = range(done_i + a, done_i + b), range(done_j + c, done_j + d)
            yield from _one_to_one(in_list, in_text) if len(in_list) == len(in_text) else [(in_list, in_text)]
        done_i, done_j = i + size, j + size
        yield from _one_to_one(range(i, done_i), range(j, done_j))


def _one_to_one(in_list: range, in_text: range) -> Iterator[_Block]:
    return ((range(i, i + 1), range(j, j + 1)) for i, j in zip(in_list, in_text, strict=True))
