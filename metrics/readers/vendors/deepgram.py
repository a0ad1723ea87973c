"""Deepgram: prerecorded results, and the messages of live and Flux streams."""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import (
    Details,
    First,
    JsonObject,
    MalformedError,
    Time,
    decode,
    first_given,
    label,
    objects_at,
    start_and_end,
)
from asrscore.metrics.readers.vendors.passages import ListedWord, Passage, Passages, words_of


class _Word(ListedWord):
    punctuated_word: Any = None

    def __post_init__(self) -> None:
        self.word = first_given(self.punctuated_word, self.word)


class _Alternative(Struct):
    transcript: str | None = None
    words: Details[_Word] = Details()


class _Channel(Struct):
    # A silent channel may have none.
    alternatives: Any = None


class _LiveResult(Struct):
    channel: _Channel
    # The channel's number, and then the number of channels.
    channel_index: Any = None
    start: Time = None
    duration: Time = None
    is_final: Any = True


class _FluxTurn(Struct):
    transcript: str
    event: Any
    words: Details[ListedWord] = Details()


def read(result: JsonObject) -> Passages:
    if (listed := objects_at(result, "results", "channels")) is None:
        return None
    if all(channel.get("alternatives") is None for channel in listed):
        raise MalformedError("`results.channels` has no `alternatives`")
    channels = decode(listed, list[_Channel], "results.channels")
    return [_passage(channel, str(number), f"results.channels[{number}]") for number, channel in enumerate(channels)]


def read_message(message: JsonObject) -> Passages:
    if message.get("type") == "TurnInfo":
        turn = decode(message, _FluxTurn)
        return [Passage(turn.transcript, words=words_of(turn.words), is_final=turn.event == "EndOfTurn")]
    if objects_at(message, "channel", "alternatives") is None and message.get("type") != "Results":
        return None
    result = decode(message, _LiveResult)
    index = result.channel_index or 0
    passage = _passage(result.channel, label(index[0] if isinstance(index, list) else index), "channel")
    if not passage.words:
        start, end = start_and_end(result.start, result.duration)
        passage = replace(passage, start=start, end=end)
    return [replace(passage, is_final=result.is_final is not False)]


def _passage(channel: _Channel, name: str | None, at: str) -> Passage:
    if channel.alternatives in (None, []):
        return Passage("", channel=name)
    best = decode(channel.alternatives, First[_Alternative], f"{at}.alternatives").first
    words = words_of(best.words)
    if best.transcript is None and not words:
        raise MalformedError(f"`{at}.alternatives[0]` has no `transcript`")
    return Passage(first_given(best.transcript, " ".join(word.text for word in words)), words=words, channel=name)
