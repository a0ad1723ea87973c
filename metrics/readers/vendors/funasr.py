"""FunASR: the results of `generate`, and the messages of its two-pass server. Times are in milliseconds."""

import re
from dataclasses import replace
from typing import Any

from msgspec import Struct

from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    Details,
    JsonObject,
    Label,
    MalformedError,
    Time,
    decode,
    first_given,
    label,
    seconds,
)
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages, Word, divided, is_unspaced

# SenseVoice's language, emotion and sound.
_TAG = re.compile(r"<\|[\w/]+\|>")
_TAGS_LEFT_OUT = "tags such as <|en|> are not scored."
# Times, and the text as it was at other stages.
_DETAILS = {"sentence_info", "timestamp", "timestamps", "raw_text", "text_tn", "ctc_text", "ctc_timestamps", "label"}
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


class _Sentence(Struct):
    # Some versions write "sentence", and some a list of words.
    text: Any = None
    sentence: Any = None
    start: Time = None
    end: Time = None
    spk: Label = None
    timestamp: Any = None


class _Result(Struct):
    text: str
    # A start and an end for each of `words`, or else for each word of the text.
    timestamp: Any = None
    words: Any = None
    sentence_info: Details[_Sentence] = Details()


class _StampedSentence(Struct):
    text_seg: str = ""
    ts_list: Any = None


class _Message(Struct):
    text: str
    mode: Any = None
    stamp_sents: Details[_StampedSentence] = Details()


def own_fields(result: JsonObject) -> set[str]:
    """The key is among them where FunASR made it up, as it does for audio that is no file."""
    if not _is_result(result):
        return set()
    return _DETAILS | {"key"} if str(result.get("key")).startswith("rand_key_") else _DETAILS


def _is_result(result: JsonObject) -> bool:
    """Whether it has more than a key and a plain text, which any table's row may have."""
    if "sentence_info" in result:
        return "text" in result
    if "key" not in result or "text" not in result:
        return False
    return isinstance(result.get("timestamp"), list) or _TAG.match(str(result["text"])) is not None


def read(result: JsonObject) -> Passages:
    if not _is_result(result):
        return None
    whole = decode(result, _Result)
    text = _without_tags(whole.text)
    listed = list(map(str, whole.words)) if isinstance(whole.words, list) else _units(text)
    passages = divided(Passage(text, words=_timed(listed, whole.timestamp)), map(_sentence, whole.sentence_info))
    return [replace(passage, note=_TAGS_LEFT_OUT if text != whole.text else None) for passage in passages]


def read_message(message: JsonObject) -> Passages:
    return read_other(message) if message.get("mode") in ("2pass-online", "2pass-offline") else None


def read_other(message: JsonObject) -> Passages:
    """The second pass corrects the first. "is_final" says only that the audio has ended."""
    if "text" not in message:
        return None
    result = decode(message, _Message)
    text = _without_tags(result.text)
    words = [word for part in result.stamp_sents for word in _timed(part.text_seg.split(), part.ts_list)]
    note = _TAGS_LEFT_OUT if text != result.text else None
    # A sentence's closing mark opens the next message.
    continues = text.startswith(tuple(",.?，。？、"))
    is_delta = result.mode == "2pass-online"
    return [Passage(text, words=words, continues=continues, note=note, is_final=not is_delta, is_delta=is_delta)]


def settle(log: Log) -> list[Passage]:
    if len({label(message.get("wav_name")) for message, _ in log} - {None}) > 1:
        raise MalformedError("it names several recordings. To score each by itself, give --id-column wav_name")
    return [passage for _, passages in log for passage in passages]


def _sentence(sentence: _Sentence) -> Passage:
    written = first_given(sentence.text, sentence.sentence, "")
    text = _without_tags(" ".join(map(str, written)) if isinstance(written, list) else str(written))
    start, end = seconds(sentence.start, MILLISECONDS), seconds(sentence.end, MILLISECONDS)
    return Passage(text, start, end, label(sentence.spk), _timed(_units(text), sentence.timestamp))


def _without_tags(text: str) -> str:
    return " ".join(_TAG.sub(" ", text).split()) if _TAG.search(text) else text


def _units(text: str) -> list[str]:
    """What FunASR gives a time to.

    >>> _units("打开wifi，it's on.")
    ['打', '开', 'wifi', "it's", 'on']
    """
    return _WORD.findall("".join(f" {letter} " if is_unspaced(letter) else letter for letter in text))


def _timed(words: list[str], times: Any) -> list[Word]:
    """Only their order pairs words with times, so none has a time unless there are as many of each."""
    pairs = [pair for pair in times if isinstance(pair, list) and len(pair) == 2] if isinstance(times, list) else []
    if len(pairs) != len(words):
        return []
    return [
        Word(word, seconds(start, MILLISECONDS), seconds(end, MILLISECONDS))
        for word, (start, end) in zip(words, pairs, strict=True)
    ]
