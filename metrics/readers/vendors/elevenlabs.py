"""ElevenLabs Scribe: one channel or several, and real-time messages. Its text also names sounds, such as (laughter)."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.corpus.transcript import Segment
from asrscore.metrics.readers.json_types import (
    Details,
    JsonObject,
    Label,
    Probability,
    decode,
    label,
    objects_at,
    probability,
)
from asrscore.metrics.readers.segments import with_channels
from asrscore.metrics.readers.vendors.passages import (
    SOUNDS_LEFT_OUT,
    ListedText,
    Log,
    Passage,
    Passages,
    space_between,
    words_of,
)

_PARTIAL = ("partial_transcript", "final_transcript", "final_transcript_with_timestamps")
# One commit may come as each of these. A later one in the list has more detail.
_COMMITTED = ("committed_transcript", "committed_transcript_with_timestamps", "diarized_transcript")
# Not far above this, `math.exp` overflows.
_GREATEST_EXPONENT = 700


class _Item(ListedText):
    # "word", "spacing" or "audio_event".
    type: Any = None
    channel_index: Label = None
    logprob: Probability = None

    def __post_init__(self) -> None:
        if (logarithm := probability(self.logprob)) is not None:
            self.confidence = math.inf if logarithm > _GREATEST_EXPONENT else math.exp(logarithm)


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
    if kind not in _PARTIAL + _COMMITTED:
        return None
    passage = _passage(decode(message, _Transcript))
    return [replace(passage, channel=label(message.get("channel_index")), is_final=kind in _COMMITTED)]


def is_harmless(error: JsonObject, goes_on: bool) -> bool:
    """The audio of a commit that came too soon goes into the next. A long silence closes the stream."""
    kind = error.get("message_type")
    return kind in ("commit_throttled", "insufficient_audio_activity") or (kind == "rate_limited" and goes_on)


def settle(log: Log) -> list[Passage]:
    """Keeps each commit once, in its most detailed form, and joins speakers who turned out to be one."""
    passages: list[Passage] = []
    # Each commit's place among the passages, and the detail that it has there.
    places: dict[object, int] = {}
    details: dict[int, int] = {}
    seen = Counter[object]()
    for message, own in log:
        if not own or not own[0].is_final:
            passages += own
            continue
        detail = _COMMITTED.index(message["message_type"])
        # The second "yes" with times is the second "yes" that was committed.
        said = (own[0].channel, message["text"].strip())
        seen[detail, said] += 1
        place = places.setdefault((said, seen[detail, said]), len(passages))
        if detail > details.get(place, -1):
            first = passages[place] if place in details else own[0]
            passages[place : place + 1] = [replace(own[0], message=first.message)]
            details[place] = detail
    merged: dict[tuple[str | None, str | None], str | None] = {}
    for message, _ in reversed(log):
        if message.get("message_type") == "speakers_merged":
            channel, old, new = (
                label(message.get(key)) for key in ("channel_index", "from_speaker_id", "to_speaker_id")
            )
            merged[channel, old] = merged.get((channel, new), new)
    return [_renamed(passage, merged) for passage in passages]


def _renamed(passage: Passage, merged: dict[tuple[str | None, str | None], str | None]) -> Passage:
    words = [word._replace(speaker=merged.get((passage.channel, word.speaker), word.speaker)) for word in passage.words]
    return replace(passage, words=words)


def _is_transcript(result: JsonObject) -> bool:
    if "text" not in result or (items := objects_at(result, "words")) is None:
        return False
    has_language = "language_code" in result and "language_probability" in result
    return has_language or any(item.get("type") in ("word", "spacing", "audio_event") for item in items)


def _passage(transcript: _Transcript) -> Passage:
    text = transcript.text
    items = [item for item in transcript.words if isinstance(item.word, str)]
    sounds = [item.word for item in items if item.type == "audio_event"]
    for sound in sounds:
        before, _, after = text.partition(sound or "\0")
        text = before.rstrip() + space_between(before, after) + after.lstrip()
    spoken = [item for item in items if item.type not in ("spacing", "audio_event")]
    words = words_of(spoken)
    # In the combined form of several channels, only the words tell them apart.
    voices = with_channels(
        [Segment(word.text, word.speaker) for word in words], [label(item.channel_index) for item in spoken]
    )
    words = [word._replace(speaker=voice.speaker) for word, voice in zip(words, voices, strict=True)]
    return Passage(text, words=words, note=SOUNDS_LEFT_OUT if sounds else None)
