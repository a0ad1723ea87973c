"""NIST sclite's ctm format: a timed word on each line."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, starmap

import numpy as np

from asrscore.metrics.corpus.transcript import Confidence, Row, Segment, TimedWord, Transcript
from asrscore.metrics.readers.segments import mended_times, with_channels_by_recording
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import NistLine, nist_lines, without_tags
from asrscore.metrics.readers.timed.stm import is_ignored, stm_rows

_ALTERNATION_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
# NIST's types of tokens. Its hubscr.pl scores only "lex", but fragments, fillers and foreign words were said too.
_SPOKEN = {"lex", "frag", "fp", "un-lex", "for-lex"}
_NOT_SPOKEN = {"non-lex", "misc", "noscore"}
# What NIST and NeMo write for a type or a speaker that is not given.
_NOT_GIVEN = {"na", "<na>", "null", "unknown"}


@dataclass(frozen=True)
class _Word:
    """A word, a mark of an alternation, or a whole alternation. A mark has no time, and starts at infinity."""

    recording: str
    channel: str
    start: float
    middle: float
    end: float
    text: str
    speaker: str | None = None
    type: str = "lex"
    # The start and the end of each word in `text` that has a confidence, and its value.
    confidences: tuple[tuple[int, int, float], ...] = ()


def read_ctm(source: Source) -> list[Row]:
    """Gives a row for each recording. A line is `recording channel start duration word [confidence type speaker]`."""
    recordings = defaultdict[str, list[_Word]](list)
    for word in _with_speakers(list(_words(source))):
        recordings[word.recording].append(word)
    rows = (Row.of_side(source.side, _transcript(_in_time(words)), name) for name, words in recordings.items())
    return [replace(row, is_recording=True) for row in rows]


def has_alternations(source: Source) -> bool:
    return "<ALT_BEGIN>" in source.text.upper()


def ctm_by_segment(predictions: Iterable[Source], references: Iterable[Source]) -> list[Row]:
    """Divides the words of ctm files among the segments of stm files, as sclite does. The rows get the segments' ids.

    A channel that only one side has gives ids on that side only, which the join reports.
    """
    segments = defaultdict[str, list[Row]](list)
    for source in references:
        for segment in stm_rows(source):
            segments[f"{segment.metadata['recording']} {segment.metadata['channel']}".casefold()].append(segment)
    words = defaultdict[str, list[_Word]](list)
    for word in _with_speakers([word for source in predictions for word in _words(source)]):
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
        if not is_ignored(segment.reference):
            yield Row(segment.id, prediction=_transcript(words[first:taken]))


def _words(source: Source) -> Iterator[_Word]:
    """Reads the file's words. The lines from <ALT_BEGIN> to its <ALT_END> become one."""
    parts: list[_Word] = []
    depth = 0
    left_out = set[str]()
    for line in nist_lines(source):
        word = _word(line)
        if word.type in _NOT_SPOKEN:  # It stays without its text, since a recording may have nothing else.
            left_out.add(word.type)
            word = replace(word, text="")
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
    if left_out:
        source.note(f"tokens of these types are not words, and were left out: {', '.join(sorted(left_out))}.")


def _word(line: NistLine) -> _Word:
    fields = line.text.split()
    if len(fields) < 5:
        raise line.error("a ctm line needs a recording, a channel, a start, a duration and a word")
    recording, channel, word = fields[0], fields[1], fields[4]
    if mark := _ALTERNATION_MARKS.get(word.upper()):
        return _Word(recording, channel, math.inf, -math.inf, -math.inf, mark)
    confidence = _confidence(line, fields[5]) if len(fields) > 5 else None
    start, duration = line.seconds(fields[2]), line.seconds(fields[3])
    if duration < 0:
        mended_times(line.source, start, start + duration, line.place)
    text = without_tags(word).replace("<space>", " ")  # NeMo's aligner writes a whole segment as one token.
    middle, end = start + duration / 2, start + max(duration, 0)
    kind = fields[6].lower() if len(fields) > 6 else "lex"
    # Other programs, such as Kaldi, have columns of their own here.
    has_speaker = len(fields) > 7 and kind in _SPOKEN | _NOT_SPOKEN | _NOT_GIVEN and fields[7].lower() not in _NOT_GIVEN
    confidences = () if confidence is None else ((0, len(text), confidence),)
    return _Word(recording, channel, start, middle, end, text, fields[7] if has_speaker else None, kind, confidences)


def _confidence(line: NistLine, field: str) -> float | None:
    if field.upper() in ("NA", "<NA>"):
        return None
    try:
        return float(field)
    except ValueError:
        raise line.error("a ctm line has one word, and then at most a confidence, a type and a speaker") from None


def _alternation(parts: list[_Word]) -> _Word:
    """Joins the parts of an alternation. As in sclite, the whole goes to the segment of its latest word."""
    start, middle = min(part.start for part in parts), max(part.middle for part in parts)
    end, speaker = max(part.end for part in parts), next((part.speaker for part in parts if part.speaker), None)
    text, confidences = _text_of(parts), tuple(_confidences_of(parts))
    return replace(parts[0], start=start, middle=middle, end=end, text=text, speaker=speaker, confidences=confidences)


def _with_speakers(words: list[_Word]) -> list[_Word]:
    """Where no word has a speaker, takes the channels for speakers, if some recording has several."""
    if any(word.speaker for word in words):
        voices = with_channels_by_recording(
            [Segment(word.text, word.speaker) for word in words],
            [word.channel.upper() for word in words],
            [word.recording.casefold() for word in words],
        )
        return [replace(word, speaker=voice.speaker) for word, voice in zip(words, voices, strict=True)]
    channels = {(word.recording.casefold(), word.channel.casefold()): word.channel for word in words}
    if len({recording for recording, _ in channels}) == len(channels):
        return words
    return [replace(word, speaker=channels[word.recording.casefold(), word.channel.casefold()]) for word in words]


def _in_time(words: list[_Word]) -> list[_Word]:
    return sorted(words, key=lambda word: word.start)


def _transcript(words: list[_Word]) -> Transcript:
    words = [word for word in words if word.text]
    if not any(word.start < math.inf for word in words):
        return Transcript(_text_of(words))
    return Transcript.of(_turn(list(own)) for _, own in groupby(words, lambda word: word.speaker))


def _turn(words: list[_Word]) -> Segment:
    timed = tuple(TimedWord(word.text, word.start, word.end) for word in words if word.start < math.inf)
    if not timed:
        return Segment(_text_of(words), words[0].speaker)
    start, end = timed[0].start, max(word.end for word in timed)
    confidences = tuple(starmap(Confidence, _confidences_of(words)))
    return Segment(_text_of(words), words[0].speaker, start, end, timed, confidences=confidences)


def _text_of(words: list[_Word]) -> str:
    return " ".join(word.text for word in words if word.text)


def _confidences_of(words: list[_Word]) -> Iterator[tuple[int, int, float]]:
    """The words' confidences, with their places in the text that joins them."""
    offset = 0
    for word in words:
        if word.text:
            for start, end, value in word.confidences:
                yield offset + start, offset + end, value
            offset += len(word.text) + 1
