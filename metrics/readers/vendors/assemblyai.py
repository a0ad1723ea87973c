"""AssemblyAI: transcripts, and the messages of its streams. Times are in milliseconds."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import MILLISECONDS, Result, label, objects, seconds
from asrscore.metrics.readers.vendors.passages import Passage, Passages, divided, words_of


def read(result: Result) -> Passages:
    has_job = result.keys() >= {"status", "audio_url"} or result.keys() >= {"status", "words", "audio_duration"}
    if "text" not in result or not (has_job or _has_words_in_milliseconds(result)):
        return None
    if result["text"] is None and result.get("status") == "completed" and result.get("words") == []:
        return []
    utterances = objects(result, "utterances") or []
    if len({label(utterance.get("channel")) for utterance in utterances}) > 1:
        return [replace(_passage(utterance, "text"), channel=label(utterance["channel"])) for utterance in utterances]
    whole = _passage(result, "text")
    if any(word.speaker for word in whole.words):
        return [whole]
    return divided(whole, [_passage(utterance, "text") for utterance in utterances])


def read_message(message: Result) -> Passages:
    if "end_of_turn" in message and "turn_order" in message:
        passage = replace(
            _passage(message, "transcript"),
            speaker=label(message.get("speaker_label")),
            is_final=bool(message["end_of_turn"]),
            turn=message["turn_order"],
            is_revision=bool(message.get("turn_is_formatted")),
        )
        return [passage]
    if message.get("message_type") in ("PartialTranscript", "FinalTranscript"):
        return [replace(_passage(message, "text"), is_final=message["message_type"] == "FinalTranscript")]
    return None


def _has_words_in_milliseconds(result: Result) -> bool:
    words = objects(result, "words")
    if not words or not result.keys() & {"status", "utterances", "audio_duration", "audio_url"}:
        return False
    return all("text" in word and "confidence" in word and isinstance(word.get("end"), int) for word in words)


def _passage(item: Result, key: str) -> Passage:
    start, end = seconds(item.get("start"), MILLISECONDS), seconds(item.get("end"), MILLISECONDS)
    words = words_of(item, "words", "text", per_second=MILLISECONDS)
    return Passage(item[key], start, end, label(item.get("speaker")), words)
