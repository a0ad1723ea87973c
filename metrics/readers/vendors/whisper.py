"""Whisper and what writes like it: OpenAI's API, WhisperX, faster-whisper, whisper.cpp and transformers."""

import math
from dataclasses import replace

from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.readers.json_types import MILLISECONDS, Result, label, member, objects, seconds, text_of
from asrscore.metrics.readers.vendors.passages import Passage, Passages, divided, space_between, words_of

_RESULT_KEYS = {"segments", "words", "chunks", "usage", "logprobs", "language", "duration"}
_DECODER_KEYS = {"seek", "tokens", "avg_logprob", "compression_ratio", "no_speech_prob", "temperature"}
_SEGMENT_KEYS = {"id", "type", "start", "end", "timestamp", "text", "speaker", "words", *_DECODER_KEYS}


def read(result: Result) -> Passages:
    if "systeminfo" in result or _is_cpp(result):
        return _cpp(result["transcription"])
    if not result.keys() & {"text", "segments"} or pick_column(result, "prediction"):
        return None
    segments = objects(result, "segments") or objects(result, "chunks") or []
    if not isinstance(result.get("text"), str):  # WhisperX saves only the segments.
        if objects(result, "segments") is None or not _are_segments(segments):
            return None
        return [_segment(segment) for segment in segments]
    if pick_column(result, "reference") != "text" or not (len(result) == 1 or result.keys() & _RESULT_KEYS):
        return None
    parts = [_segment(segment) for segment in segments if isinstance(segment.get("text"), str)]
    if _labels_speakers(result["text"], parts):
        return [replace(part, note="the speakers' labels in its text are not scored.") for part in parts]
    whole = Passage(result["text"], words=words_of(result, "words", "word"))
    return [whole] if whole.words and not any(part.speaker for part in parts) else divided(whole, parts)


def read_message(message: Result) -> Passages:
    """The events of OpenAI's streamed transcription, and of its Realtime API."""
    kind = str(message.get("type"))
    if kind == "transcript.text.delta" or kind.endswith("input_audio_transcription.delta"):
        return [Passage(message["delta"], is_final=False)]
    if kind.endswith("input_audio_transcription.completed"):
        return [Passage(message["transcript"])]
    return [Passage(message["text"])] if kind == "transcript.text.done" else None


def read_segments(values: list[Result]) -> Passages:
    """One recording's segments, with nothing around them. Rows of a table have names, or times that start again."""
    if not all(value.keys() >= {"start", "end"} or "timestamp" in value for value in values):
        return None
    if not all(isinstance(value.get("id"), int | None) or _is_diarized(value) for value in values):
        return None
    is_decoded = "text" in values[0] and len(values[0].keys() & _DECODER_KEYS) > 1
    if not is_decoded and not all("text" in value and value.keys() <= _SEGMENT_KEYS for value in values):
        return None
    if pick_column(values[0].keys() - {"id"}, "id"):
        return None
    starts = [start for value in values if (start := _times(value)[0]) is not None and not math.isnan(start)]
    if len(starts) < len(values):
        return None
    is_in_order = starts == sorted(starts) and (len(starts) == 1 or starts[0] < starts[-1])
    return [_segment(value) for value in values] if is_in_order or is_decoded else None


def _is_diarized(segment: Result) -> bool:
    return segment.get("type") == "transcript.text.segment"


def _are_segments(segments: list[Result]) -> bool:
    return not segments or bool(segments[0].keys() & {"start", "offsets"})


def _segment(segment: Result) -> Passage:
    words = words_of(segment, "words", "word", "text")
    return Passage(segment["text"], *_times(segment), label(segment.get("speaker")), words)


def _times(segment: Result) -> tuple[float | None, float | None]:
    match segment.get("timestamp"):
        case [start, end]:
            return seconds(start), seconds(end)
    return seconds(segment.get("start")), seconds(segment.get("end"))


def _labels_speakers(text: str, parts: list[Passage]) -> bool:
    """OpenAI's diarized text has "A:" before each turn, and its segments do not."""
    names = {f"{part.speaker}:" for part in parts if part.speaker}
    return any(text.count(name) > sum(part.text.count(name) for part in parts) for name in names)


def _is_cpp(result: Result) -> bool:
    segments = objects(result, "transcription")
    return bool(segments and "offsets" in segments[0])


def _cpp(segments: list[Result]) -> list[Passage]:
    """With --max-len it cuts at any token. A segment that begins a word has a space in front, unless none has."""
    if not isinstance(segments, list):
        raise TypeError("no segments")
    keeps_spaces = any(text_of(segment["text"]).startswith(" ") for segment in segments)
    passages, before = [], " "
    for segment in segments:
        text = text_of(segment["text"])
        start, end = (seconds(member(segment, "offsets", key), MILLISECONDS) for key in ("from", "to"))
        touches = not before[-1].isspace() and not text[:1].isspace()
        continues = touches and (keeps_spaces or not space_between(before, text))
        passages.append(Passage(text, start, end, label(segment.get("speaker")), continues=continues))
        before = text or before
    return passages
