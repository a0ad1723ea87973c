"""Google Speech-to-Text, v1 and v2. Its JSON leaves out whatever is empty, zero or false.

The REST API writes names in camelCase, and the Python client in snake_case.
"""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import (
    Details,
    First,
    JsonObject,
    Label,
    MalformedError,
    Probability,
    Time,
    decode,
    first_given,
    label,
    objects_at,
    probability,
    seconds,
    start_and_end,
    value_at,
)
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, is_unspaced

_STREAMING_KEYS = {"isFinal", "is_final", "stability"}
_BILLING_KEYS = ("totalBilledTime", "total_billed_time", "totalBilledDuration", "total_billed_duration")


class _Word(Struct):
    word: str = ""
    # 0 says that it is not given.
    confidence: Probability = None
    # In v1.
    startTime: Time = None
    start_time: Time = None
    endTime: Time = None
    end_time: Time = None
    speakerTag: Label = None
    speaker_tag: Label = None
    # In v2.
    startOffset: Time = None
    start_offset: Time = None
    endOffset: Time = None
    end_offset: Time = None
    speakerLabel: Label = None
    speaker_label: Label = None


class _Alternative(Struct):
    transcript: str = ""
    words: Details[_Word] = Details()


class _Portion(Struct):
    """One of a response's "results", which each cover a portion of the audio."""

    alternatives: Any = None
    channelTag: Label = None
    channel_tag: Label = None
    isFinal: Any = None
    is_final: Any = None


def read(result: JsonObject) -> Passages:
    # A long-running operation wraps the response, and so does a file's entry in a batch.
    for wrapper in ("response", "inlineResult", "inline_result", "transcript"):
        if isinstance(result.get(wrapper), dict):
            result = result[wrapper]
    portions = objects_at(result, "results") or []
    if not any("alternatives" in portion for portion in portions):
        return [] if _is_silence(result) else None
    channels: dict[str | None, list[Passage]] = {}
    for passage in map(_passage, decode(portions, list[_Portion])):
        channels.setdefault(passage.channel, []).append(passage)
    return [passage for passages in channels.values() for passage in _without_repeat(passages)]


def read_message(message: JsonObject) -> Passages:
    portions = objects_at(message, "results") or []
    shows_stream = any("alternatives" in portion and portion.keys() & _STREAMING_KEYS for portion in portions)
    return read_interim(message) if shows_stream else None


def read_interim(message: JsonObject) -> Passages:
    """Any response in a stream, where a result is final only if it says so."""
    portions = objects_at(message, "results")
    return None if portions is None else [_streamed(portion) for portion in decode(portions, list[_Portion])]


def batch_files(result: JsonObject) -> JsonObject:
    """The entries of a batch response, by the address of their audio. Empty for anything else."""
    files = value_at(result.get("response", result), "results")
    return files if isinstance(files, dict) and all("://" in address for address in files) else {}


def _is_silence(response: JsonObject) -> bool:
    """Whether audio was billed, and the response has nothing that could be a transcript."""
    is_billed = any(key in response or value_at(response, "metadata", key) for key in _BILLING_KEYS)
    portions = response.get("results") or []
    if not is_billed or "done" in response or not isinstance(portions, list):
        return False
    keys = (key for portion in decode(portions, list[JsonObject], "results") for key in portion)
    return all(key.startswith(("result", "language", "channel")) for key in keys)


def _passage(portion: _Portion) -> Passage:
    alternatives = portion.alternatives or [{}]
    best = decode(alternatives, First[_Alternative], "alternatives").first
    # An empty transcript is left out. Beside an unknown field, it may instead have been renamed.
    if "transcript" not in alternatives[0] and not alternatives[0].keys() <= {"confidence", "words"}:
        raise MalformedError("`alternatives[0]` has no `transcript`")
    channel = label(first_given(portion.channelTag, portion.channel_tag) or None)
    words = [_word(item) for item in best.words]
    return Passage(best.transcript, words=words, channel=channel)


def _streamed(portion: _Portion) -> Passage:
    passage = _passage(portion)
    words = passage.words
    if not is_unspaced(passage.text):  # With diarization, each result lists all the words so far.
        words = words[-len(passage.text.split()) :]
    return replace(passage, words=words, is_final=bool(first_given(portion.isFinal, portion.is_final)))


def _word(item: _Word) -> Word:
    start = _seconds(first_given(item.startTime, item.start_time, item.startOffset, item.start_offset))
    end = _seconds(first_given(item.endTime, item.end_time, item.endOffset, item.end_offset))
    if start is None and end is not None:
        start = 0.0
    speaker = first_given(item.speakerLabel, item.speaker_label) or first_given(item.speakerTag, item.speaker_tag)
    # A Japanese word is followed by its reading.
    return Word(item.word.partition("|")[0], start, end, label(speaker or None), probability(item.confidence) or None)


def _seconds(duration: Time) -> float | None:
    """
    >>> _seconds("1.500s"), _seconds({"seconds": "1", "nanos": 500_000_000})
    (1.5, 1.5)
    """
    if isinstance(duration, dict):
        return start_and_end(duration.get("seconds", 0), seconds(duration.get("nanos", 0), 10**9))[1]
    return seconds(duration.removesuffix("s") if isinstance(duration, str) else duration)


def _without_repeat(passages: list[Passage]) -> list[Passage]:
    """With diarization, v1's last result lists every word again, now with its speaker."""
    *earlier, last = passages
    text = " ".join(filter(None, (passage.text.strip() for passage in earlier)))
    if not text or not any(word.speaker for word in last.words) or not _begins_again(earlier, last):
        return passages
    listed = _letters("".join(word.text for word in last.words))
    if _letters(last.text) == listed:
        return [last]
    return [replace(last, text=f"{text} {last.text.strip()}")]


def _begins_again(earlier: list[Passage], last: Passage) -> bool:
    if not last.text.strip():
        return True
    words = [word for passage in earlier for word in passage.words]
    if words and words[0].start is not None and last.words[0].start is not None:
        return last.words[0].start <= words[0].start
    listed = _letters("".join(word.text for word in last.words))
    is_repeat = listed.startswith(_letters("".join(passage.text for passage in earlier)))
    return is_repeat and not any(word.speaker for word in words)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
