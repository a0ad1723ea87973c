"""IBM Watson: a recognition's results, a job that holds them, and the messages of a stream."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from msgspec import Struct, field

from asrscore.metrics.readers.json_types import (
    Details,
    First,
    JsonObject,
    Label,
    Time,
    decode,
    label,
    objects_at,
    probability,
    seconds,
)
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages, Word

_HESITATION = "%HESITATION"


class _Alternative(Struct):
    transcript: str
    # For each word, a list of its text, its start and its end.
    timestamps: Any = None
    # For each word, a list of its text and its confidence.
    word_confidence: Any = None


class _Result(Struct):
    alternatives: First[_Alternative]
    final: Any = True


class _SpeakerLabel(Struct):
    start: Time = field(default=None, name="from")
    speaker: Label = None


def read(result: JsonObject) -> Passages:
    inner = objects_at(result, "results") or []
    responses = [result] if _is_response(result) else inner  # A job has a list of responses.
    if not any(map(_is_response, responses)):
        return None
    passages = _with_speakers([(response, _passages(response)) for response in responses])
    return [passage for passage in passages if passage.is_final]


def read_message(message: JsonObject) -> Passages:
    """A message that no whole result is like: an interim result, a later one, or speakers without their words."""
    if _is_listening(message) or (objects_at(message, "speaker_labels") and message.keys() == {"speaker_labels"}):
        return []
    if not _is_response(message):
        return None
    passages = _passages(message)
    return passages if message.get("result_index") or not all(passage.is_final for passage in passages) else None


def read_other(message: JsonObject) -> Passages:
    is_message = message.keys() & {"results", "speaker_labels", "processing_metrics", "audio_metrics", "warnings"}
    return _passages(message) if is_message else None


def is_harmless(error: JsonObject, goes_on: bool) -> bool:
    """The service closes a stream after a long silence, which its SDK does not take for an error."""
    return str(error.get("error")).startswith("No speech detected for")


def settle(log: Log) -> list[Passage]:
    """The service says that it is listening between requests, and each request's times start anew."""
    requests = groupby(log, lambda entry: _is_listening(entry[0]))
    return [passage for _, responses in requests for passage in _with_speakers(list(responses))]


def _is_listening(message: JsonObject) -> bool:
    return message.get("state") == "listening" and message.keys() <= {"state", "warnings"}


def _is_response(value: JsonObject) -> bool:
    results = objects_at(value, "results")
    if results is None:
        return False
    return "result_index" in value or any("final" in result and "alternatives" in result for result in results)


def _passages(response: JsonObject) -> list[Passage]:
    results = decode(response.get("results") or [], list[JsonObject], "results")
    return [
        _passage(decode(result, _Result, f"results[{number}]"))
        for number, result in enumerate(results)
        if result.get("alternatives") != []
    ]


def _passage(result: _Result) -> Passage:
    best = result.alternatives.first
    words = [Word(word, seconds(start), seconds(end)) for word, start, end in _listed(best.timestamps, 3)]
    rated = [Word(word, confidence=probability(value)) for word, value in _listed(best.word_confidence, 2)]
    if [word.text for word in words] == [word.text for word in rated]:
        words = [word._replace(confidence=own.confidence) for word, own in zip(words, rated, strict=True)]
    text = " ".join(best.transcript.replace(_HESITATION, "").split())
    note = f"the marker {_HESITATION} is not scored." if _HESITATION in best.transcript else None
    return Passage(text, words=words or rated, note=note, is_final=result.final is not False)


def _listed(entries: Any, length: int) -> list[list[Any]]:
    """The entries that are lists of this length, with a word first."""
    lists = (
        [own for own in entries if isinstance(own, list) and len(own) == length] if isinstance(entries, list) else []
    )
    return [own for own in lists if isinstance(own[0], str) and own[0] != _HESITATION]


def _with_speakers(responses: Log) -> list[Passage]:
    """A label names the speaker of the word that starts at its time. A later one corrects an earlier one."""
    speakers = {
        seconds(given.start): label(given.speaker)
        for response, _ in responses
        for given in decode(response.get("speaker_labels"), Details[_SpeakerLabel])
    }
    return [
        replace(passage, words=[word._replace(speaker=speakers.get(word.start)) for word in passage.words])
        for _, passages in responses
        for passage in passages
    ]
