"""Rev AI: monologues and streamed hypotheses, which list words, marks and spaces in place of a text."""

from dataclasses import replace
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

from asrscore.metrics.readers.json_types import (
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
)
from asrscore.metrics.readers.vendors.passages import SOUNDS_LEFT_OUT, Passage, Passages, Word, space_between


class _Element(Struct):
    # "text", "punct" for a mark or a space, or "unknown" for such as <inaudible>.
    type: Any
    value: str | UnsetType = UNSET
    ts: Time = None
    end_ts: Time = None
    confidence: Probability = None


class _Monologue(Struct):
    elements: list[_Element]
    speaker: Label = None


class _Hypothesis(_Monologue):
    speaker: Label = field(default=None, name="speaker_id")


def read(result: JsonObject) -> Passages:
    monologues = objects_at(result, "monologues")
    if monologues is None or "schemaVersion" in result:  # Vosk's command writes monologues too.
        return None
    return [_passage(monologue) for monologue in decode(monologues, list[_Monologue], "monologues")]


def read_message(message: JsonObject) -> Passages:
    if message.get("type") not in ("final", "partial") or "elements" not in message:
        return None
    return [replace(_passage(decode(message, _Hypothesis)), is_final=message["type"] == "final")]


def _passage(monologue: _Monologue) -> Passage:
    has_spaces = any(element.value is not UNSET and element.value.isspace() for element in monologue.elements)
    known = [element for element in monologue.elements if element.type != "unknown"]
    pieces, words = [""], []
    follows_word = False
    for element in known:
        if element.value is UNSET:
            raise MalformedError("one of the `elements` has no `value`")
        is_word = element.type != "punct"
        if is_word:
            if follows_word or not has_spaces:
                pieces.append(space_between(pieces[-1], element.value))
            start, end = seconds(element.ts), seconds(element.end_ts)
            words.append(Word(element.value, start, end, confidence=probability(element.confidence)))
        pieces.append(element.value)
        follows_word = is_word
    note = SOUNDS_LEFT_OUT if len(known) < len(monologue.elements) else None
    return Passage(" ".join("".join(pieces).split()), speaker=label(monologue.speaker), words=words, note=note)
