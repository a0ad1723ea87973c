"""Amazon Transcribe: a job's transcript file, and the events of a stream."""

from collections.abc import Iterable
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from asrscore.metrics.readers.json_types import (
    Details,
    First,
    JsonObject,
    Label,
    Probability,
    Time,
    decode,
    label,
    objects_at,
    probability,
    seconds,
    value_at,
)
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, space_between


class _Transcript(Struct):
    transcript: str


class _Alternative(Struct):
    content: str
    confidence: Probability = None


class _Item(Struct):
    """A word, or a punctuation mark, which has no times."""

    type: Any = None
    alternatives: Any = None
    start_time: Time = None
    end_time: Time = None
    speaker_label: Label = None

    @property
    def best(self) -> _Alternative:
        return decode(self.alternatives, First[_Alternative], "alternatives").first


class _Items(Struct):
    items: Details[_Item] = Details()


class _Channel(Struct):
    channel_label: Label
    items: list[_Item] = []


class _StreamedItem(Struct, rename="pascal"):
    content: str | UnsetType = UNSET
    start_time: Time = None
    end_time: Time = None
    speaker: Label = None
    confidence: Probability = None


class _StreamedAlternative(Struct, rename="pascal"):
    transcript: str
    items: Details[_StreamedItem] = Details()


class _StreamedResult(Struct, rename="pascal"):
    alternatives: First[_StreamedAlternative]
    is_partial: Any = False
    start_time: Time = None
    end_time: Time = None
    channel_id: Label = None


# Who speaks the word that starts at each time.
_Speakers = dict[float | None, str | None]


def read(result: JsonObject) -> Passages:
    if objects_at(result, "results", "transcripts") is None:
        return None
    results = result["results"]
    # Older files name the speakers only in a list of their own.
    turns = decode(objects_at(results, "speaker_labels", "segments"), Details[_Items])
    speakers = {seconds(item.start_time): label(item.speaker_label) for turn in turns for item in turn.items}
    channels = objects_at(results, "channel_labels", "channels") or []
    if sum(bool(channel.get("items")) for channel in channels) > 1:
        return [_channel(channel, speakers) for channel in decode(channels, list[_Channel], "channels")]
    text = decode(results["transcripts"], First[_Transcript], "transcripts").first.transcript
    return [Passage(text, words=_words(decode(results, _Items).items, speakers))]


def read_message(message: JsonObject) -> Passages:
    if "IsPartial" in message:  # A result that was saved without its event.
        return [] if message.get("Alternatives") == [] else [_streamed(decode(message, _StreamedResult))]
    transcript = value_at(message.get("TranscriptEvent", message), "Transcript")
    if (results := [] if transcript == {} else objects_at(transcript, "Results")) is None:
        return None
    return [_streamed(decode(result, _StreamedResult)) for result in results if result.get("Alternatives")]


def _channel(channel: _Channel, speakers: _Speakers) -> Passage:
    text = ""
    for item in channel.items:
        if not item.alternatives:
            continue
        content = item.best.content
        text += content if item.type == "punctuation" else space_between(text, content) + content
    return Passage(text, words=_words(channel.items, speakers), channel=label(channel.channel_label))


def _words(items: Iterable[_Item], speakers: _Speakers) -> list[Word]:
    words = []
    for item in items:
        start = seconds(item.start_time)
        if item.alternatives and (start is not None or item.type == "pronunciation"):
            best, speaker = item.best, label(item.speaker_label) or speakers.get(start)
            words.append(Word(best.content, start, seconds(item.end_time), speaker, probability(best.confidence)))
    return words


def _streamed(result: _StreamedResult) -> Passage:
    best = result.alternatives.first
    words = [
        Word(
            item.content,
            seconds(item.start_time),
            seconds(item.end_time),
            label(item.speaker),
            probability(item.confidence),
        )
        for item in best.items
        if item.content is not UNSET
    ]
    start, end, channel = seconds(result.start_time), seconds(result.end_time), label(result.channel_id)
    return Passage(best.transcript, start, end, words=words, channel=channel, is_final=not result.is_partial)
