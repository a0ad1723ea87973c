"""Deepgram: prerecorded results, and the messages of live and Flux streams."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import Result, label, objects, span
from asrscore.metrics.readers.vendors.passages import Passage, Passages, words_of


def read(result: Result) -> Passages:
    channels = objects(result.get("results"), "channels")
    if channels is None:
        return None
    if not channels:
        raise LookupError("no channel")
    return [_best(channel, str(number)) for number, channel in enumerate(channels)]


def read_message(message: Result) -> Passages:
    if message.get("type") == "TurnInfo":
        words = words_of(message, "words", "word")
        return [Passage(message["transcript"], words=words, is_final=message["event"] == "EndOfTurn")]
    if objects(message.get("channel"), "alternatives") is None and message.get("type") != "Results":
        return None
    start, end = span(message.get("start"), message.get("duration"))
    passage = _best(message["channel"], label((message.get("channel_index") or [0])[0]))
    if not passage.words:
        passage = replace(passage, start=start, end=end)
    return [replace(passage, is_final=message.get("is_final") is not False)]


def _best(channel: Result, name: str | None) -> Passage:
    best = channel["alternatives"][0]
    return Passage(best["transcript"], words=words_of(best, "words", "punctuated_word", "word"), channel=name)
