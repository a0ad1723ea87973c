"""AssemblyAI: transcripts, and the messages of its streams. Times are in milliseconds."""

from dataclasses import replace
from typing import Any

from msgspec import Struct, field

from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    Details,
    JsonObject,
    Label,
    Time,
    decode,
    label,
    objects_at,
    seconds,
)
from asrscore.metrics.readers.vendors.passages import ListedText, Passage, Passages, divided, words_of


class _Speech(Struct, kw_only=True):
    """A whole transcript, one of its utterances, or a message of the older streaming API."""

    text: str
    start: Time = None
    end: Time = None
    speaker: Label = None
    words: Details[ListedText] = Details()


class _ChannelUtterance(_Speech):
    channel: Label


class _Turn(_Speech, kw_only=True):
    text: str = field(name="transcript")
    speaker: Label = field(default=None, name="speaker_label")
    turn_order: Any
    end_of_turn: Any
    turn_is_formatted: Any = False


def read(result: JsonObject) -> Passages:
    has_job = result.keys() >= {"status", "audio_url"} or result.keys() >= {"status", "words", "audio_duration"}
    if "text" not in result or not (has_job or _has_words_in_milliseconds(result)):
        return None
    if result["text"] is None and result.get("status") == "completed" and result.get("words") == []:
        return []
    utterances = objects_at(result, "utterances") or []
    if len({label(utterance.get("channel")) for utterance in utterances}) > 1:
        return [
            replace(_passage(utterance), channel=label(utterance.channel))
            for utterance in decode(utterances, list[_ChannelUtterance], "utterances")
        ]
    whole = _passage(decode(result, _Speech))
    if any(word.speaker for word in whole.words):
        return [whole]
    return divided(whole, map(_passage, decode(utterances, list[_Speech], "utterances")))


def read_message(message: JsonObject) -> Passages:
    if "end_of_turn" in message and "turn_order" in message:
        turn = decode(message, _Turn)
        is_final, is_revision = bool(turn.end_of_turn), bool(turn.turn_is_formatted)
        return [replace(_passage(turn), is_final=is_final, turn=turn.turn_order, is_revision=is_revision)]
    kind = message.get("message_type")
    if kind in ("PartialTranscript", "FinalTranscript"):
        return [replace(_passage(decode(message, _Speech)), is_final=kind == "FinalTranscript")]
    return None


def _has_words_in_milliseconds(result: JsonObject) -> bool:
    words = objects_at(result, "words")
    if not words or not result.keys() & {"status", "utterances", "audio_duration", "audio_url"}:
        return False
    return all("text" in word and "confidence" in word and isinstance(word.get("end"), int) for word in words)


def _passage(speech: _Speech) -> Passage:
    start, end = seconds(speech.start, MILLISECONDS), seconds(speech.end, MILLISECONDS)
    return Passage(speech.text, start, end, label(speech.speaker), words_of(speech.words, MILLISECONDS))
