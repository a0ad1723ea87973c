"""Rev AI: monologues and streamed hypotheses, which list words, marks and spaces in place of a text."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import Result, label, objects, seconds, text_of
from asrscore.metrics.readers.vendors.passages import SOUNDS_LEFT_OUT, Passage, Passages, Word, space_between


def read(result: Result) -> Passages:
    monologues = objects(result, "monologues")
    if monologues is None or "schemaVersion" in result:  # Vosk's command writes monologues too.
        return None
    return [_passage(monologue["elements"], label(monologue.get("speaker"))) for monologue in monologues]


def read_message(message: Result) -> Passages:
    if message.get("type") not in ("final", "partial") or "elements" not in message:
        return None
    passage = _passage(message["elements"], label(message.get("speaker_id")))
    return [replace(passage, is_final=message["type"] == "final")]


def _passage(elements: list[Result], speaker: str | None) -> Passage:
    has_spaces = any(text_of(element.get("value", "")).isspace() for element in elements)
    pieces, words = [""], []
    follows_word = False
    for element in elements:
        if element["type"] == "unknown":  # Such as <inaudible>.
            continue
        value = text_of(element["value"])
        is_word = element["type"] != "punct"
        if is_word:
            if follows_word or not has_spaces:
                pieces.append(space_between(pieces[-1], value))
            words.append(Word(value, seconds(element.get("ts")), seconds(element.get("end_ts"))))
        pieces.append(value)
        follows_word = is_word
    note = SOUNDS_LEFT_OUT if any(element["type"] == "unknown" for element in elements) else None
    return Passage(" ".join("".join(pieces).split()), speaker=speaker, words=words, note=note)
