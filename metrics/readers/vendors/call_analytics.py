"""Amazon Transcribe Call Analytics: a call's transcript file, and the events of a stream. Times are in milliseconds."""

from dataclasses import replace
from typing import Any

from msgspec import Struct, field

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
)
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word


class _Timed(Struct, rename="pascal", kw_only=True):
    begin_offset_millis: Time = None
    end_offset_millis: Time = None

    @property
    def times(self) -> tuple[float | None, float | None]:
        return seconds(self.begin_offset_millis, MILLISECONDS), seconds(self.end_offset_millis, MILLISECONDS)


class _Item(_Timed):
    content: Any = None
    confidence: Probability = None


class _Turn(_Timed, kw_only=True):
    content: str
    participant_role: Label = None
    # Amazon Connect's files name the speaker so.
    participant_id: Label = None
    items: Details[_Item] = Details()


class _Utterance(_Turn, kw_only=True):
    content: str = field(default="", name="Transcript")
    is_partial: Any = False


def read(result: JsonObject) -> Passages:
    turns = objects_at(result, "Transcript")
    if turns is None or not ("JobStatus" in result or any("BeginOffsetMillis" in turn for turn in turns)):
        return None
    passages = [_passage(turn) for turn in decode(turns, list[_Turn], "Transcript")]
    if any(passage.start is None for passage in passages):
        return passages
    return sorted(passages, key=lambda passage: passage.start or 0)


def read_message(message: JsonObject) -> Passages:
    event = message if {"UtteranceId", "Transcript"} <= message.keys() else message.get("UtteranceEvent")
    if event is None:
        return [] if "CategoryEvent" in message else None
    utterance = decode(event, _Utterance, "UtteranceEvent")
    passage = _passage(utterance)
    # Each participant has a channel, whose results do not wait for the other's.
    return [replace(passage, channel=passage.speaker, is_final=not utterance.is_partial)]


def _passage(turn: _Turn) -> Passage:
    words = [
        Word(item.content, *item.times, confidence=probability(item.confidence))
        for item in turn.items
        if isinstance(item.content, str)
    ]
    return Passage(turn.content, *turn.times, label(first_given(turn.participant_id, turn.participant_role)), words)
