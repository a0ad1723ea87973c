"""ElevenLabs Scribe: one channel or several, and real-time messages. Its text also names sounds, such as (laughter)."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import Result, label, objects, text_of
from asrscore.metrics.readers.vendors.passages import SOUNDS_LEFT_OUT, Passage, Passages, space_between, words_of

_FINAL = ("committed_transcript", "committed_transcript_with_timestamps")


def read(result: Result) -> Passages:
    channels = objects(result, "transcripts") or [result]
    if not all(map(_is_transcript, channels)):
        return None
    return [
        replace(_passage(channel), channel=label(channel.get("channel_index", number)))
        for number, channel in enumerate(channels)
    ]


def read_message(message: Result) -> Passages:
    kind = message.get("message_type")
    if kind == "committed_transcript_entities":
        return []
    if kind != "partial_transcript" and kind not in _FINAL:
        return None
    return [replace(_passage(message), is_final=kind in _FINAL, turn=message["text"], is_revision=kind == _FINAL[1])]


def _is_transcript(result: Result) -> bool:
    if "text" not in result or (items := objects(result, "words")) is None:
        return False
    has_language = "language_code" in result and "language_probability" in result
    return has_language or any(item.get("type") in ("word", "spacing", "audio_event") for item in items)


def _passage(result: Result) -> Passage:
    text = text_of(result["text"])
    items = objects(result, "words") or []
    events = [item for item in items if item.get("type") == "audio_event"]
    for event in events:
        before, _, after = text.partition(text_of(event["text"]) or "\0")
        text = before.rstrip() + space_between(before, after) + after.lstrip()
    spoken = [item for item in items if item.get("type") not in ("spacing", "audio_event")]
    return Passage(text, words=words_of({"words": spoken}, "words", "text"), note=SOUNDS_LEFT_OUT if events else None)
