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
from asrscore.metrics.readers.vendors.passages import ListedText, Log, Passage, Passages, divided, words_of

# Each set shows a result. The last is that of the synchronous API.
_RESULT_KEYS = (
    {"status", "audio_url"},
    {"status", "words", "audio_duration"},
    {"words", "audio_duration_ms", "session_id"},
)


class _Speech(Struct, kw_only=True):
    """A whole transcript, one of its utterances, or a message of the older streaming API."""

    text: str
    start: Time = None
    end: Time = None
    speaker: Label = None
    words: Details[ListedText] = Details()


class _ChannelUtterance(_Speech):
    channel: Label = None


class _Turn(_Speech, kw_only=True):
    text: str = field(name="transcript")
    speaker: Label = field(default=None, name="speaker_label")
    end_of_turn: Any


class _Revision(Struct):
    turn_order: Label
    speaker_label: Label = None
    words: Details[ListedText] = Details()


def read(result: JsonObject) -> Passages:
    has_job = any(result.keys() >= keys for keys in _RESULT_KEYS)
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
        return [replace(_passage(turn), is_final=bool(turn.end_of_turn))]
    kind = message.get("message_type")
    if kind in ("PartialTranscript", "FinalTranscript"):
        return [replace(_passage(decode(message, _Speech)), is_final=kind == "FinalTranscript")]
    return None


def settle(log: Log) -> list[Passage]:
    """A turn may come again with its punctuation, and later get other speakers."""
    passages: list[Passage] = []
    # By its number, where each turn that has ended stands among the passages.
    places: dict[str | None, int] = {}
    unformatted: set[str | None] = set()
    for message, own in log:
        turn = label(message.get("turn_order"))
        if turn is None or not own or not own[0].is_final:
            passages += own
        elif message.get("turn_is_formatted") and turn in unformatted:
            passages[places[turn]] = replace(own[0], message=passages[places[turn]].message)
            unformatted.remove(turn)
        else:
            places[turn] = len(passages)
            passages += own
            if not message.get("turn_is_formatted"):
                unformatted.add(turn)
        if message.get("type") == "Begin":  # Each session counts its turns anew.
            places, unformatted = {}, set()
        if message.get("type") == "SpeakerRevision":
            for revision in decode(message.get("revisions"), Details[_Revision], "revisions"):
                if (place := places.get(label(revision.turn_order))) is not None:
                    passages[place] = _revised(passages[place], revision)
    return passages


def _revised(turn: Passage, revision: _Revision) -> Passage:
    words = words_of(revision.words, MILLISECONDS) or [word._replace(speaker=None) for word in turn.words]
    return replace(turn, speaker=label(revision.speaker_label), words=words)


def _has_words_in_milliseconds(result: JsonObject) -> bool:
    words = objects_at(result, "words")
    if not words or not result.keys() & {"status", "utterances", "audio_duration", "audio_url"}:
        return False
    return all("text" in word and "confidence" in word and isinstance(word.get("end"), int) for word in words)


def _passage(speech: _Speech) -> Passage:
    start, end = seconds(speech.start, MILLISECONDS), seconds(speech.end, MILLISECONDS)
    return Passage(speech.text, start, end, label(speech.speaker), words_of(speech.words, MILLISECONDS))
