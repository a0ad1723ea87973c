"""Makes one transcript of a vendor's passages: a segment for each turn, and all channels in order of time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from asrscore.metrics.transcripts.seglst import in_time_order
from asrscore.metrics.transcripts.transcript import Segment, TimedWord, Transcript
from asrscore.scripts.readers.bad_times import Times, known, mended_times
from asrscore.scripts.readers.channels import with_channels
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.vendors.passages import Passage, Word, is_unspaced
from asrscore.scripts.readers.vendors.word_places import place_words

# Seconds of silence that end a segment.
_PAUSE = 1.0


def transcript_of(source: Source, passages: list[Passage], place: str = "") -> Transcript:
    prefix = f"{place}, " if place else ""
    passages = [_mended(source, own, f"{prefix}segment {number}") for number, own in enumerate(passages, 1)]
    for note in dict.fromkeys(passage.note for passage in passages if passage.note):
        source.note(note)
    channels: dict[str | None, list[Passage]] = {}
    for passage in passages:
        if passage.text.strip():
            _add(channels.setdefault(passage.channel, []), passage)
    if len(channels) > 1:
        return _merged(source, channels)
    spoken = next(iter(channels.values()), [])
    text = "".join(passage.text if passage.continues else f" {passage.text}" for passage in spoken).strip()
    segments = tuple(segment for passage in spoken for segment in _segments(passage, []))
    if spoken and len({passage.channel for passage in passages} - {None}) > 1:  # The other channels are silent.
        segments = tuple(replace(own, speaker=own.speaker or spoken[0].channel) for own in segments)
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
    """A reversed end stays until the segments are cut, since it bears on the order of channels."""
    mended_times(source, part.start, part.end, f"{place} ({part.text.strip()!r:.40})")
    return known(part.start), known(part.end)


def _add(passages: list[Passage], passage: Passage) -> None:
    """No segment begins inside a word."""
    passage = replace(passage, text=passage.text.strip())
    if not (passages and passage.continues) or is_unspaced(passage.text[0]):
        passages.append(passage)
        return
    last = passages[-1]
    passages[-1] = replace(last, text=last.text + passage.text, end=passage.end, words=[*last.words, *passage.words])


def _merged(source: Source, channels: dict[str | None, list[Passage]]) -> Transcript:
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
    """`middles` are the times of every channel's words, in order."""
    text = passage.text
    placed = place_words(text, passage.words)
    cuts = [0]
    groups = [[word for _, word in placed[:1]]]
    for (offset, word), (next_offset, next_word) in pairwise(placed):
        if _ends_turn(word, next_word, middles) and (cut := _cut(text, offset + len(word.text), next_offset)):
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
        yield Segment(text[first:last].strip(), speaker, start, end, timed)


def _ends_turn(word: Word, next_word: Word, middles: list[float]) -> bool:
    if next_word.speaker and next_word.speaker != word.speaker:
        return True
    if word.end is None or next_word.start is None:
        return False
    is_answered = bisect_right(middles, word.end) < bisect_left(middles, next_word.start)
    return is_answered or next_word.start - word.end >= _PAUSE


def _cut(text: str, word_end: int, next_start: int) -> int | None:
    """A place between two words where the text can be cut without making two words of one."""
    for place in range(next_start, word_end, -1):
        if text[place - 1].isspace():
            return place
    return next_start if is_unspaced(text[next_start]) else None
