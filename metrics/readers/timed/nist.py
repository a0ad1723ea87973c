"""NIST sclite's trn, stm and ctm files. Alternations stay in the text, for the scorer to resolve.

sclite ignores case in ids. They are kept as written here, so join them without regard to it.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row, Segment, Side, TimedWord, Transcript
from asrscore.metrics.readers.segments import with_channels_by_recording

# NIST's own files have it with underscores and without.
_IGNORED = "IGNORETIMESEGMENTINSCORING"
_ALTERNATION_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
# sclite scores "word;tag1;tag2" and "word*" as "word", and a backslash protects a semicolon.
_NOT_SCORED = re.compile(r"\\(;)|;(?:\\;|[^\s{}/])*|(?<=\S)\*(?![^\s;])")
"""
>>> _NOT_SCORED.sub(r"\\1", "one;tag two* a*b")
'one two a*b'
"""


class _Line(NamedTuple):
    place: str
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}, in {self.text!r:.80}")


@dataclass(frozen=True)
class _Word:
    """A ctm word, or a whole alternation."""

    recording: str
    channel: str
    start: float
    middle: float
    end: float
    text: str
    speaker: str | None = None


def read_trn(text: str, name: str, side: Side = "reference") -> list[Row]:
    """Lines of `words (id)`. The speaker is the id up to its first hyphen, or else its first underscore."""
    rows = []
    for line in _lines(text, name):
        words, bracket, rest = line.text.rpartition("(")
        utterance = rest[:-1].strip()
        if not (bracket and rest.endswith(")") and utterance):
            raise line.error("a trn line must end with its id in parentheses")
        speaker, separator, _ = utterance.partition("-" if "-" in utterance else "_")
        metadata = {"speaker": speaker} if separator else {}
        rows.append(Row.of_side(side, Transcript(_scored(words)), utterance, metadata))
    return rows


def read_stm(text: str, name: str, side: Side = "reference") -> list[Row]:
    """Lines of `recording channel speaker start end [<labels>] words`, without the ignored segments."""
    rows = [row for row in _segments(text, name, side) if not _is_ignored(row.transcript(side))]
    segments = with_channels_by_recording(
        [row.transcript(side).segments[0] for row in rows],
        [row.metadata["channel"] for row in rows],
        [row.metadata["recording"] for row in rows],
    )
    return [
        Row.of_side(side, Transcript.of([own]), row.id, row.metadata) for row, own in zip(rows, segments, strict=True)
    ]


def ignored_stretches(text: str, name: str) -> Iterator[tuple[str, tuple[float, float]]]:
    """The recording, start and end of each segment of an stm that is not to be scored."""
    for segment in _segments(text, name, "reference"):
        if _is_ignored(segment.reference):
            yield segment.metadata["recording"], (segment.metadata["start"], segment.metadata["end"])


def read_ctm(text: str, name: str, side: Side = "prediction") -> list[Row]:
    """Lines of `recording channel start duration word [confidence]`, as a document for each recording."""
    recordings = defaultdict[str, list[_Word]](list)
    for word in _with_speakers(list(_words(text, name))):
        recordings[word.recording].append(word)
    rows = (Row.of_side(side, _transcript(_in_time(words)), recording) for recording, words in recordings.items())
    return [replace(row, is_recording=True) for row in rows]


def reversed_words(text: str, name: str) -> Iterator[tuple[float, float, str]]:
    """The start, the end and the line of each ctm word that has a negative duration."""
    for line in _lines(text, name):
        _, _, start, duration, *_ = line.text.split()
        if duration.startswith("-"):
            seconds = _seconds(start, line)
            yield seconds, seconds + _seconds(duration, line), line.place.removeprefix(f"{name}, ")


def ctm_by_segment(ctm: str, ctm_name: str, stm: str, stm_name: str) -> list[Row]:
    """A ctm's words as predictions with the ids of `read_stm`.

    A channel that only one of the files has gives ids on that side only, for the join to report.
    """
    segments, words = defaultdict[str, list[Row]](list), defaultdict[str, list[_Word]](list)
    for segment in _segments(stm, stm_name, "reference"):
        segments[f"{segment.metadata['recording']} {segment.metadata['channel']}".casefold()].append(segment)
    for word in _with_speakers(list(_words(ctm, ctm_name))):
        words[f"{word.recording} {word.channel}".casefold()].append(word)
    rows: list[Row] = []
    for channel, predicted in words.items():
        if channel in segments:
            rows += _distribute(_in_time(predicted), segments[channel])
        else:
            rows.append(Row(channel, prediction=_transcript(_in_time(predicted))))
    return rows


def _distribute(words: list[_Word], segments: list[Row]) -> Iterator[Row]:
    """Each segment takes the next words whose middles come before its end, and the last takes the rest."""
    segments = sorted(segments, key=lambda segment: segment.metadata["start"])
    taken = 0
    for segment in segments:
        # sclite holds a segment's times in single precision, which decides for a word centred on the end.
        end = math.inf if segment is segments[-1] else float(np.float32(segment.metadata["end"]))
        first = taken
        while taken < len(words) and words[taken].middle < end:
            taken += 1
        if not _is_ignored(segment.reference):
            yield Row(segment.id, prediction=_transcript(words[first:taken]))


def _segments(text: str, name: str, side: Side) -> Iterator[Row]:
    for line in _lines(text, name):
        fields = line.text.split()
        if len(fields) < 5:
            raise line.error("an stm line needs a recording, a channel, a speaker, a start and an end")
        recording, channel, speaker = fields[:3]
        start, end = _seconds(fields[3], line), _seconds(fields[4], line)
        if end < start:
            raise line.error("the segment ends before it starts")
        metadata = {"speaker": speaker, "recording": recording, "channel": channel, "start": start, "end": end}
        words = fields[5:]
        if words and words[0].startswith("<") and words[0].endswith(">"):
            metadata["labels"] = words.pop(0)[1:-1]
        segment = f"{recording}_{channel}_{speaker}_{start}_{end}"
        transcript = Transcript.of([Segment(_scored(" ".join(words)), speaker, start, end)])
        yield Row.of_side(side, transcript, segment, metadata | {"duration": round(end - start, 6)})


def _is_ignored(segment: Transcript) -> bool:
    return _IGNORED in segment.text.upper().replace("_", "")


def _words(text: str, name: str) -> Iterator[_Word]:
    parts: list[_Word] = []
    depth = 0
    for line in _lines(text, name):
        word = _word(line)
        if not depth:
            first_line = line
        if word.start == math.inf:
            if not depth and word.text != "{":
                raise line.error("no <ALT_BEGIN> comes before this")
            depth += (word.text == "{") - (word.text == "}")
        parts.append(word)
        if (word.recording, word.channel) != (parts[0].recording, parts[0].channel):
            break
        if not depth:
            yield word if len(parts) == 1 else _alternation(parts)
            parts = []
    if parts:
        raise first_line.error("this alternation has no <ALT_END> in its channel")


def _with_speakers(words: list[_Word]) -> list[_Word]:
    """Channels stand for speakers, unless no recording has more than one. Then they say nothing of who speaks."""
    channels = {(word.recording.casefold(), word.channel.casefold()): word.channel for word in words}
    if len({recording for recording, _ in channels}) == len(channels):
        return words
    return [replace(word, speaker=channels[word.recording.casefold(), word.channel.casefold()]) for word in words]


def _word(line: _Line) -> _Word:
    fields = line.text.split()
    if len(fields) < 5:
        raise line.error("a ctm line needs a recording, a channel, a start, a duration and a word")
    recording, channel, start, duration, word = fields[:5]
    if mark := _ALTERNATION_MARKS.get(word.upper()):
        return _Word(recording, channel, math.inf, -math.inf, -math.inf, mark)  # A mark has no time of its own.
    if len(fields) > 5 and fields[5].upper() not in ("NA", "<NA>") and _number(fields[5]) is None:
        raise line.error("a ctm line has one word, and then at most a confidence")
    seconds, length = _seconds(start, line), _seconds(duration, line)
    return _Word(recording, channel, seconds, seconds + length / 2, seconds + max(length, 0), _scored(word))


def _alternation(parts: list[_Word]) -> _Word:
    """As in sclite, it goes whole to the segment of its latest word."""
    start, middle = min(part.start for part in parts), max(part.middle for part in parts)
    return replace(parts[0], start=start, middle=middle, end=max(part.end for part in parts), text=_spoken(parts))


def _in_time(words: list[_Word]) -> list[_Word]:
    return sorted(words, key=lambda word: word.start)


def _transcript(words: list[_Word]) -> Transcript:
    if not any(word.start < math.inf for word in words):
        return Transcript(_spoken(words))
    return Transcript.of(_turn(list(own)) for _, own in groupby(words, lambda word: word.speaker))


def _turn(words: list[_Word]) -> Segment:
    timed = tuple(TimedWord(word.text, word.start, word.end) for word in words if word.start < math.inf)
    if not timed:
        return Segment(_spoken(words), words[0].speaker)
    return Segment(_spoken(words), words[0].speaker, timed[0].start, max(word.end for word in timed), timed)


def _spoken(words: list[_Word]) -> str:
    return " ".join(word.text for word in words)


def _scored(words: str) -> str:
    return _NOT_SCORED.sub(r"\1", words).strip()


def _seconds(field: str, line: _Line) -> float:
    seconds = _number(field)
    if seconds is None or not abs(seconds) < 1e12:
        raise line.error(f"{field!r:.30} is not a time in seconds")
    return seconds


def _number(field: str) -> float | None:
    try:
        return float(field)
    except ValueError:
        return None


def _lines(text: str, name: str) -> Iterator[_Line]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if (stripped := line.strip()) and not stripped.startswith(";;"):
            yield _Line(f"{name}, line {number}", stripped)
