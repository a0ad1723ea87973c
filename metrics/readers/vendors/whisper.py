"""Whisper and what writes like it: OpenAI's API, Voxtral, WhisperX, faster-whisper, whisper.cpp and transformers."""

import math
import re
from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    Details,
    JsonObject,
    Label,
    Probability,
    Time,
    decode,
    first_given,
    label,
    objects_at,
    probability,
    seconds,
    value_at,
)
from asrscore.metrics.readers.vendors.passages import (
    ListedWord,
    Passage,
    Passages,
    Word,
    divided,
    space_between,
    words_of,
    words_of_pieces,
)

_RESULT_KEYS = {"segments", "words", "chunks", "usage", "logprobs", "language", "duration"}
_DECODER_KEYS = {"seek", "tokens", "avg_logprob", "compression_ratio", "no_speech_prob", "temperature"}
# In seconds. Neighbouring segments may overlap by so much.
_ROUNDING = 0.1
_SEGMENT_KEYS = {"id", "type", "start", "end", "timestamp", "text", "speaker", "words", *_DECODER_KEYS}
# whisper.cpp lists tokens that are no text, such as [_BEG_], [_TT_150] and <|endoftext|>.
_CONTROL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")


class _Word(ListedWord):
    """WhisperX's "score" is no confidence. It says how well another model could align the word with the audio."""

    text: Any = None

    def __post_init__(self) -> None:
        self.word = first_given(self.word, self.text)


class _Timed(Struct, kw_only=True):
    start: Time = None
    end: Time = None
    # transformers gives both times as a pair.
    timestamp: Any = None

    @property
    def times(self) -> tuple[float | None, float | None]:
        match self.timestamp:
            case [start, end]:
                return seconds(start), seconds(end)
        return seconds(self.start), seconds(self.end)


class _Segment(_Timed):
    text: str
    speaker: Label = None
    speaker_id: Label = None
    words: Details[_Word] = Details()


class _Result(Struct):
    text: str
    words: Details[ListedWord] = Details()


class _CppToken(Struct):
    text: Any = None
    p: Probability = None


class _CppSegment(Struct):
    text: str
    # "from" and "to", in milliseconds.
    offsets: Any = None
    speaker: Label = None
    tokens: Details[_CppToken] = Details()


class _CppResult(Struct):
    transcription: list[_CppSegment]


def read(result: JsonObject) -> Passages:
    if _is_cpp(result):
        return _cpp_passages(decode(result, _CppResult).transcription)
    if not result.keys() & {"text", "segments"} or pick_column(result, "prediction"):
        return None
    segments = objects_at(result, "segments") or objects_at(result, "chunks") or []
    if not isinstance(result.get("text"), str):  # WhisperX saves only the segments.
        if objects_at(result, "segments") is None or (segments and not segments[0].keys() & {"start", "offsets"}):
            return None
        return segment_passages(segments)
    if pick_column(result, "reference") != "text" or not (len(result) == 1 or result.keys() & _RESULT_KEYS):
        return None
    whole = decode(result, _Result)
    parts = segment_passages([segment for segment in segments if isinstance(segment.get("text"), str)])
    return in_segments(Passage(whole.text, words=words_of(whole.words)), parts)


def in_segments(whole: Passage, parts: list[Passage]) -> list[Passage]:
    """A whole text, with the speakers and times of its segments."""
    if _labels_speakers(whole.text, parts):
        return [replace(part, note="the speakers' labels in its text are not scored.") for part in parts]
    return [whole] if whole.words and not any(part.speaker for part in parts) else divided(whole, parts)


def read_segments(values: list[JsonObject]) -> Passages:
    """One recording's segments, with nothing around them.

    None for the rows of a table, which have names, or times that start again.
    """
    if not all(value.keys() >= {"start", "end"} or "timestamp" in value for value in values):
        return None
    if not all(isinstance(value.get("id"), int | None) or _is_diarized(value) for value in values):
        return None
    is_decoded = "text" in values[0] and len(values[0].keys() & _DECODER_KEYS) > 1
    if not is_decoded and not all("text" in value and value.keys() <= _SEGMENT_KEYS for value in values):
        return None
    if pick_column(values[0].keys() - {"id"}, "id"):
        return None
    times = [segment.times for segment in decode(values, list[_Timed])]
    starts = [start for start, _ in times if start is not None and not math.isnan(start)]
    if len(starts) < len(values):
        return None
    is_in_order = starts == sorted(starts) and (len(starts) == 1 or starts[0] < starts[-1])
    # Numbered utterances each count from their own zero, and may happen to start later and later.
    overlaps = sum(start < (end or 0) - _ROUNDING for (_, end), start in zip(times, starts[1:], strict=False))
    if "id" in values[0] and "speaker" not in values[0] and 2 * overlaps >= len(values) > 1:
        is_in_order = False
    return segment_passages(values) if is_in_order or is_decoded else None


def _is_diarized(segment: JsonObject) -> bool:
    return segment.get("type") == "transcript.text.segment"


def segment_passages(segments: list[JsonObject]) -> list[Passage]:
    return [
        Passage(part.text, *part.times, label(first_given(part.speaker, part.speaker_id)), words_of(part.words))
        for part in decode(segments, list[_Segment], "segments")
    ]


def _labels_speakers(text: str, parts: list[Passage]) -> bool:
    """OpenAI's diarized text has "A:" before each turn, and its segments do not."""
    names = {f"{part.speaker}:" for part in parts if part.speaker}
    return any(text.count(name) > sum(part.text.count(name) for part in parts) for name in names)


def _is_cpp(result: JsonObject) -> bool:
    segments = objects_at(result, "transcription")
    return "systeminfo" in result or bool(segments and "offsets" in segments[0])


def _cpp_passages(segments: list[_CppSegment]) -> list[Passage]:
    """With --max-len, whisper.cpp cuts at any token. A segment that begins a word has a space first, if any has."""
    keeps_spaces = any(segment.text.startswith(" ") for segment in segments)
    passages, before = [], " "
    for segment in segments:
        text = segment.text
        start, end = (seconds(value_at(segment.offsets, key), MILLISECONDS) for key in ("from", "to"))
        touches = not before[-1].isspace() and not text[:1].isspace()
        continues = touches and (keeps_spaces or not space_between(before, text))
        words = words_of_pieces(
            Word(token.text, confidence=probability(token.p))
            for token in segment.tokens
            if isinstance(token.text, str) and not _CONTROL_TOKEN.fullmatch(token.text)
        )
        passages.append(Passage(text, start, end, label(segment.speaker), words, continues=continues))
        before = text or before
    return passages
