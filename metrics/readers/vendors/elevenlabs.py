"""ElevenLabs Scribe: one channel or several, and real-time messages. Its text also names sounds, such as (laughter)."""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import Details, JsonObject, decode, label, objects_at
from asrscore.metrics.readers.vendors.passages import (
    SOUNDS_LEFT_OUT,
    ListedText,
    Passage,
    Passages,
    space_between,
    words_of,
)

_REVISED = "committed_transcript_with_timestamps"
_FINAL = ("committed_transcript", _REVISED)


class _Item(ListedText):
    # "word", "spacing" or "audio_event".
    type: Any = None


class _Transcript(Struct):
    text: str
    words: Details[_Item] = Details()


def read(result: JsonObject) -> Passages:
    channels = objects_at(result, "transcripts") or [result]
    if not all(map(_is_transcript, channels)):
        return None
    return [
        replace(_passage(decode(channel, _Transcript)), channel=label(channel.get("channel_index", number)))
        for number, channel in enumerate(channels)
    ]


def read_message(message: JsonObject) -> Passages:
    kind = message.get("message_type")
    if kind == "committed_transcript_entities":
        return []
    if kind != "partial_transcript" and kind not in _FINAL:
        return None
    transcript = decode(message, _Transcript)
    return [replace(_passage(transcript), is_final=kind in _FINAL, turn=transcript.text, is_revision=kind == _REVISED)]


def _is_transcript(result: JsonObject) -> bool:
    if "text" not in result or (items := objects_at(result, "words")) is None:
        return False
    has_language = "language_code" in result and "language_probability" in result
    return has_language or any(item.get("type") in ("word", "spacing", "audio_event") for item in items)


def _passage(transcript: _Transcript) -> Passage:
    text = transcript.text
    sounds = [decode(item.word, str, "words[].text") for item in transcript.words if item.type == "audio_event"]
    for sound in sounds:
        before, _, after = text.partition(sound or "\0")
        text = before.rstrip() + space_between(before, after) + after.lstrip()
    spoken = [item for item in transcript.words if item.type not in ("spacing", "audio_event")]
    return Passage(text, words=words_of(spoken), note=SOUNDS_LEFT_OUT if sounds else None)
