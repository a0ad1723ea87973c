"""Vosk: a result, its n-best form, a log with partial results, and the JSON of vosk-transcriber."""

from msgspec import Struct

from asrscore.metrics.readers.json_types import Details, JsonObject, decode, objects_at
from asrscore.metrics.readers.vendors.passages import ListedText, ListedWord, Passage, Passages, words_of


class _Phrase(Struct):
    text: str
    result: Details[ListedWord] = Details()


class _Monologue(Struct):
    terms: Details[ListedText] = Details()


class _TranscriberFile(Struct):
    text: str | list[str]
    monologues: list[_Monologue]


def read(result: JsonObject) -> Passages:
    if "schemaVersion" not in result or objects_at(result, "monologues") is None:
        return read_phrase(result)
    file = decode(result, _TranscriberFile)
    text = file.text if isinstance(file.text, str) else " ".join(file.text)
    return [Passage(text, words=words_of(term for monologue in file.monologues for term in monologue.terms))]


def read_phrase(result: JsonObject) -> Passages:
    alternatives = objects_at(result, "alternatives")
    if alternatives and "text" in alternatives[0] and "text" not in result:
        return [_passage(alternatives[0])]
    words = objects_at(result, "result")
    return [_passage(result)] if words and "word" in words[0] and "text" in result else None


def read_message(message: JsonObject) -> Passages:
    if not isinstance(message.get("partial"), str) or "text" in message:
        return None
    words = words_of(decode(message.get("partial_result"), Details[ListedWord]))
    return [Passage(message["partial"], words=words, is_final=False)]


def read_final(message: JsonObject) -> Passages:
    """A final result in a log. Without word times, only the partial results around it show that it is Vosk's."""
    return [_passage(message)] if "text" in message else read_phrase(message)


def _passage(result: JsonObject) -> Passage:
    phrase = decode(result, _Phrase)
    return Passage(phrase.text, words=words_of(phrase.result))
