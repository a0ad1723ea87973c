"""Speechmatics: json-v2 transcripts and real-time messages, which list words and marks in place of a text."""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import (
    First,
    JsonObject,
    Label,
    MalformedError,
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


class _Alternative(Struct):
    # For an entity, this is its written form.
    content: str
    speaker: Label = None
    language: Any = None
    confidence: Probability = None


class _Item(Struct):
    """A word, a punctuation mark or an entity."""

    alternatives: First[_Alternative]
    type: Any = None
    attaches_to: Any = None
    start_time: Time = None
    end_time: Time = None

    @property
    def joins_previous(self) -> bool:
        if not self.attaches_to:
            return bool(self.type == "punctuation")
        return self.attaches_to in ("previous", "both")


def read(result: JsonObject) -> Passages:
    items = objects_at(result, "results")
    if items is None:
        return None
    has_header = "format" in result and ("job" in result or "metadata" in result)
    if not has_header and not any("type" in item and "start_time" in item and "alternatives" in item for item in items):
        return None
    passages = _by_channel(items, value_at(result, "metadata", "language_pack_info"))
    if not passages and any(item.get("type") == "word" for item in items):
        raise MalformedError("none of its words has `alternatives`")
    return passages


def read_message(message: JsonObject) -> Passages:
    if message.get("message") not in ("AddTranscript", "AddPartialTranscript"):
        return None
    items = objects_at(message, "results")
    if not (passages := _by_channel(items or [], None)):
        text = value_at(message, "metadata", "transcript")
        passages = [Passage("" if text is None and items is not None else decode(text, str, "metadata.transcript"))]
    channel = label(message.get("channel"))
    is_final = message["message"] == "AddTranscript"
    return [replace(passage, channel=passage.channel or channel, is_final=is_final) for passage in passages]


def _by_channel(results: list[JsonObject], language_pack: Any) -> list[Passage]:
    channels: dict[str | None, list[_Item]] = {}
    for number, result in enumerate(results):
        # An item without alternatives has no text, unless it is an entity that lists its written words.
        for part in [result] if result.get("alternatives") else objects_at(result, "written_form") or []:
            if part.get("alternatives") and part.get("type") != "speaker_change":
                item = decode(part, _Item, f"results[{number}]")
                channels.setdefault(label(result.get("channel")), []).append(item)
    return [_passage(items, channel, language_pack) for channel, items in channels.items()]


def _passage(items: list[_Item], channel: str | None, language_pack: Any) -> Passage:
    pieces: list[str] = []
    words = []
    joins_next = True
    for item in items:
        best = item.alternatives.first
        if not joins_next and not item.joins_previous:
            pieces.append(_delimiter(language_pack, pieces[-1], best))
        pieces.append(best.content)
        joins_next = item.attaches_to in ("next", "both")
        speaker = None if best.speaker == "UU" else label(best.speaker)
        start, end = seconds(item.start_time), seconds(item.end_time)
        words.append(Word(best.content, start, end, speaker, probability(best.confidence)))
    # In a stream, a sentence's full stop often opens the next message.
    return Passage("".join(pieces), words=words, channel=channel, continues=items[0].joins_previous)


def _delimiter(language_pack: Any, before: str, word: _Alternative) -> str:
    """What stands between a word and the text before it."""
    delimiter = value_at(language_pack, "per_language_word_delimiters", str(word.language))
    if delimiter is None:
        delimiter = value_at(language_pack, "word_delimiter")
    if delimiter is None:
        return space_between(before, word.content)
    # English words keep their spaces inside a language that has none.
    if before[-1:].isascii() and before[-1:].isalpha() and word.content.isascii():
        return " "
    return decode(delimiter, str, "word_delimiter")
