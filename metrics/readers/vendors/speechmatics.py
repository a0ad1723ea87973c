"""Speechmatics: json-v2 transcripts and real-time messages, which list words and marks in place of a text."""

from dataclasses import replace
from typing import Any

from asrscore.metrics.readers.json_types import Result, label, member, objects, seconds, text_of
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, space_between


def read(result: Result) -> Passages:
    items = objects(result, "results")
    if items is None:
        return None
    has_header = "format" in result and ("job" in result or "metadata" in result)
    if not has_header and not any("type" in item and "start_time" in item and "alternatives" in item for item in items):
        return None
    return _passages(items, member(result, "metadata", "language_pack_info"))


def read_message(message: Result) -> Passages:
    if message.get("message") not in ("AddTranscript", "AddPartialTranscript"):
        return None
    channel = label(message.get("channel"))
    if items := objects(message, "results"):
        passages = _passages(items, None)
    else:
        passages = [Passage(message["metadata"]["transcript"])]
    is_final = message["message"] == "AddTranscript"
    return [replace(passage, channel=passage.channel or channel, is_final=is_final) for passage in passages]


def _passages(items: list[Result], language_pack: Any) -> list[Passage]:
    channels: dict[str | None, list[Result]] = {}
    for item in items:
        if item.get("type") != "speaker_change":
            channels.setdefault(label(item.get("channel")), []).append(item)
    return [_passage(own, channel, language_pack) for channel, own in channels.items()]


def _passage(items: list[Result], channel: str | None, language_pack: Any) -> Passage:
    pieces: list[str] = []
    words = []
    holds_next = True
    for item in items:
        best = item["alternatives"][0]  # An entity's has its written form.
        content = text_of(best["content"])
        if not holds_next and _attachment(item) not in ("previous", "both"):
            pieces.append(_delimiter(language_pack, best, pieces[-1]))
        pieces.append(content)
        holds_next = _attachment(item) in ("next", "both")
        speaker = None if best.get("speaker") == "UU" else label(best.get("speaker"))
        words.append(Word(content, seconds(item.get("start_time")), seconds(item.get("end_time")), speaker))
    # In a stream, a sentence's full stop often opens the next message.
    is_attached = _attachment(items[0]) in ("previous", "both")
    return Passage("".join(pieces), words=words, channel=channel, continues=is_attached)


def _attachment(item: Result) -> Any:
    return item.get("attaches_to") or ("previous" if item.get("type") == "punctuation" else "none")


def _delimiter(language_pack: Any, word: Result, before: str) -> str:
    own = member(language_pack, "per_language_word_delimiters", str(word.get("language")))
    delimiter = member(language_pack, "word_delimiter") if own is None else own
    if delimiter is None:
        return space_between(before, word["content"])
    # English words keep their spaces inside a language that has none.
    return " " if before[-1:].isascii() and before[-1:].isalpha() and word["content"].isascii() else text_of(delimiter)
