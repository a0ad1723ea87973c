"""Gladia: a job with its result, the result alone, and live messages."""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import Details, JsonObject, Label, Time, decode, label, seconds, value_at
from asrscore.metrics.readers.vendors.passages import ListedWord, Passage, Passages, divided, words_of


class _Utterance(Struct):
    text: str
    start: Time = None
    end: Time = None
    speaker: Label = None
    channel: Label = None
    words: Details[ListedWord] = Details()


class _LiveResult(Struct):
    utterance: _Utterance
    is_final: Any


def read(result: JsonObject) -> Passages:
    transcription = value_at(result, "result", "transcription") or result.get("transcription") or result
    if not isinstance(transcription, dict) or "full_transcript" not in transcription:
        return None
    utterances = list(map(_passage, decode(transcription.get("utterances"), Details[_Utterance], "utterances")))
    if len({utterance.channel for utterance in utterances}) > 1:
        return utterances
    return divided(Passage(decode(transcription["full_transcript"], str, "full_transcript")), utterances)


def read_message(message: JsonObject) -> Passages:
    if message.get("type") != "transcript" or value_at(message, "data", "utterance") is None:
        return None
    result = decode(message["data"], _LiveResult, "data")
    return [replace(_passage(result.utterance), is_final=bool(result.is_final))]


def is_harmless(error: JsonObject, goes_on: bool) -> bool:
    """An analysis of the transcript may fail by itself."""
    return error.get("type") in ("translation", "named_entity_recognition", "sentiment_analysis", "post_summarization")


def _passage(utterance: _Utterance) -> Passage:
    start, end, words = seconds(utterance.start), seconds(utterance.end), words_of(utterance.words)
    return Passage(utterance.text, start, end, label(utterance.speaker), words, label(utterance.channel))
