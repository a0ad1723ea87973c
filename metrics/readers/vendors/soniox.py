"""Soniox: transcripts and real-time responses. Their tokens are pieces of words, and times are in milliseconds."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    JsonObject,
    Label,
    Probability,
    Time,
    decode,
    label,
    objects_at,
    probability,
    seconds,
)
from asrscore.metrics.readers.vendors.passages import (
    SOUNDS_LEFT_OUT,
    Log,
    Passage,
    Passages,
    Word,
    is_inside_word,
    space_between,
    words_of_pieces,
)

# The end of an utterance, and the answer to a request to finalize.
_MARKERS = ("<end>", "<fin>")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PROGRESS_KEYS = {"final_audio_proc_ms", "total_audio_proc_ms", "finished"}


class _Token(Struct):
    text: str
    start_ms: Time = None
    end_ms: Time = None
    speaker: Label = None
    confidence: Probability = None
    is_final: Any = None
    translation_status: Any = None
    is_audio_event: Any = None

    @property
    def is_translation(self) -> bool:
        return bool(self.translation_status == "translation")

    @property
    def is_speech(self) -> bool:
        return not (self.is_translation or self.is_audio_event or self.text.strip() in _MARKERS)


_TOKEN_KEYS = {*_Token.__struct_fields__, "language", "source_language"}


def own_fields(result: JsonObject) -> set[str]:
    """The id is Soniox's own if it is a UUID, and then names only the job."""
    if not _is_result(result):
        return set()
    return {"tokens", "id"} if _UUID.fullmatch(str(result.get("id"))) else {"tokens"}


def _is_result(result: JsonObject) -> bool:
    tokens = objects_at(result, "tokens")
    if tokens is None or "text" not in result:
        return False
    return any("start_ms" in token for token in tokens) if tokens else result.keys() == {"id", "text", "tokens"}


def read(result: JsonObject) -> Passages:
    if not _is_result(result):
        return None
    tokens = decode(result["tokens"], list[_Token], "tokens")
    passage = _passage(tokens)
    if all(token.is_speech for token in tokens):
        return [replace(passage, text=decode(result["text"], str, "text"))]
    return [passage]


def read_message(message: JsonObject) -> Passages:
    """A response of a stream or, in a saved list of tokens, one that begins a word."""
    tokens = objects_at(message, "tokens")
    if tokens is None:
        is_token = {"text", "start_ms", "confidence"} <= message.keys() <= _TOKEN_KEYS
        shows_stream = is_token and str(message["text"]).startswith(" ")
    else:
        is_live = message.keys() & _PROGRESS_KEYS or any("is_final" in token for token in tokens)
        shows_stream = bool(is_live) and "text" not in message
    return read_other(message) if shows_stream else None


def read_other(message: JsonObject) -> Passages:
    """Only checks the tokens, since a word may run on into the next message."""
    return None if _tokens(message) is None else []


def settle(log: Log) -> list[Passage]:
    """A final token is sent once. The others are sent again in each response, until they are final."""
    finals: list[_Token] = []
    unsettled: list[_Token] = []
    for message, _ in log:
        tokens = _tokens(message) or []
        finals += [token for token in tokens if token.is_final is not False]
        if tokens or not message.get("finished"):
            unsettled = [token for token in tokens if token.is_final is False]
    return [_passage(finals), replace(_passage(unsettled), is_final=False)]


def show(log: Log) -> list[Passage]:
    """The final tokens of a word that goes on in a later response are partial until then."""
    responses = [[token for token in _tokens(message) or [] if not token.is_translation] for message, _ in log]
    finals = [token for tokens in responses for token in tokens if token.is_final is not False]
    passages: list[Passage] = []
    shown = sent = 0
    for number, ((message, _), tokens) in enumerate(zip(log, responses, strict=True)):
        if not tokens and ("tokens" not in message or message.get("finished")):
            continue
        unsettled = [token for token in tokens if token.is_final is False]
        whole = sent = sent + len(tokens) - len(unsettled)
        while shown < whole < len(finals) and _are_one_word(finals[whole - 1], finals[whole]):
            whole -= 1
        if any(token.is_speech for token in finals[shown:whole]):
            passages.append(replace(_passage(finals[shown:whole]), message=number))
        passages.append(replace(_passage(finals[whole:sent] + unsettled), is_final=False, message=number))
        shown = whole
    return passages


def _are_one_word(token: _Token, following: _Token) -> bool:
    return token.is_speech and following.is_speech and is_inside_word(token.text, following.text)


def _tokens(message: JsonObject) -> list[_Token] | None:
    if "text" in message:
        return [decode(message, _Token)] if message.keys() <= _TOKEN_KEYS else None
    if "tokens" in message or message.keys() & _PROGRESS_KEYS:
        return decode(message.get("tokens", []), list[_Token], "tokens")
    return None


def _passage(tokens: list[_Token]) -> Passage:
    pieces = _spoken(tokens)
    note = SOUNDS_LEFT_OUT if any(token.is_audio_event for token in tokens) else None
    if any(token.is_translation for token in tokens):
        note = "its translations are not scored."
    return Passage("".join(piece.text for piece in pieces), words=words_of_pieces(pieces), note=note)


def _spoken(tokens: Iterable[_Token]) -> list[Word]:
    """The pieces of speech. The first of an utterance may lack its space, and gets it here."""
    pieces: list[Word] = []
    has_ended = False
    for token in tokens:
        follows_sentence = bool(pieces) and pieces[-1].text.endswith((".", "?", "!"))
        if not token.is_speech:
            has_ended |= follows_sentence or not token.is_translation
        elif token.text:
            text, speaker = token.text, label(token.speaker)
            has_ended |= follows_sentence and speaker != pieces[-1].speaker
            if has_ended and pieces and text[0].isalnum():
                text = space_between(pieces[-1].text, text) + text
            start, end = seconds(token.start_ms, MILLISECONDS), seconds(token.end_ms, MILLISECONDS)
            pieces.append(Word(text, start, end, speaker, probability(token.confidence)))
            has_ended = False
    return pieces
