"""Vosk: a result, its n-best form, a log with partial results, and the JSON of vosk-transcriber."""

from asrscore.metrics.readers.json_types import Result, objects
from asrscore.metrics.readers.vendors.passages import Passage, Passages, words_of


def read(result: Result) -> Passages:
    if "schemaVersion" in result and (monologues := objects(result, "monologues")) is not None:
        words = [word for monologue in monologues for word in words_of(monologue, "terms", "text")]
        texts = result["text"] if isinstance(result["text"], list) else [result["text"]]
        return [Passage(" ".join(texts), words=words)]
    return read_phrase(result)


def read_phrase(result: Result) -> Passages:
    alternatives = objects(result, "alternatives")
    if alternatives and "text" in alternatives[0] and "text" not in result:
        return [_passage(alternatives[0])]
    words = objects(result, "result")
    return [_passage(result)] if words and "word" in words[0] and "text" in result else None


def read_message(message: Result) -> Passages:
    if not isinstance(message.get("partial"), str) or "text" in message:
        return None
    return [Passage(message["partial"], is_final=False)]


def read_final(message: Result) -> Passages:
    """Without word times, only the partial results around it show that it is Vosk's."""
    return [_passage(message)] if "text" in message else read_phrase(message)


def _passage(result: Result) -> Passage:
    return Passage(result["text"], words=words_of(result, "result", "word"))
