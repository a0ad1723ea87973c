"""Gladia: a job with its result, the result alone, and live messages."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import Result, label, member, objects, seconds
from asrscore.metrics.readers.vendors.passages import Passage, Passages, divided, words_of


def read(result: Result) -> Passages:
    transcription = member(result, "result", "transcription") or result.get("transcription") or result
    if not isinstance(transcription, dict) or "full_transcript" not in transcription:
        return None
    utterances = [_utterance(utterance) for utterance in objects(transcription, "utterances") or []]
    if len({utterance.channel for utterance in utterances}) > 1:
        return utterances
    return divided(Passage(transcription["full_transcript"]), utterances)


def read_message(message: Result) -> Passages:
    if message.get("type") != "transcript" or member(message, "data", "utterance") is None:
        return None
    return [replace(_utterance(message["data"]["utterance"]), is_final=bool(message["data"]["is_final"]))]


def _utterance(item: Result) -> Passage:
    start, end = seconds(item.get("start")), seconds(item.get("end"))
    words = words_of(item, "words", "word")
    return Passage(item["text"], start, end, label(item.get("speaker")), words, label(item.get("channel")))
