"""Azure Speech: batch and fast transcription, short audio, and the SDK's events. The display form is scored."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    Details,
    First,
    JsonObject,
    Label,
    Probability,
    Time,
    decode,
    first_given,
    label,
    objects_at,
    probability,
    start_and_end,
)
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages, Word, divided, least

TICKS = 10_000_000

_NO_SPEECH = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation")
_HYPOTHESIS_KEYS = {"Id", "Text", "Offset", "Duration", "Channel", "SpeakerId", "PrimaryLanguage"}


class _Timed(Struct, rename="camel", kw_only=True):
    """A phrase or a word of batch or fast transcription."""

    offset_in_ticks: Time = UNSET
    duration_in_ticks: Time = None
    offset_milliseconds: Time = None
    duration_milliseconds: Time = None
    speaker: Label = None
    channel: Label = 0

    @property
    def times(self) -> tuple[float | None, float | None]:
        if self.offset_in_ticks is not UNSET:
            return start_and_end(self.offset_in_ticks, self.duration_in_ticks, TICKS)
        return start_and_end(self.offset_milliseconds, self.duration_milliseconds, MILLISECONDS)


class _BatchWord(_Timed):
    display_text: Any = None
    word: Any = None
    confidence: Probability = None


class _BatchAlternative(Struct, rename="camel"):
    display: str
    display_words: Details[_BatchWord] = Details()
    words: Details[_BatchWord] = Details()


class _BatchPhrase(_Timed):
    n_best: First[_BatchAlternative]


class _FastWord(_Timed):
    text: str


class _FastPhrase(_Timed):
    text: str
    words: Details[_FastWord] = Details()


class _FastChannel(Struct):
    text: str
    channel: Label = UNSET


class _BatchChannel(_FastChannel):
    text: str = field(name="display")


class _ShortWord(Struct, rename="pascal"):
    word: str
    offset: Time = None
    duration: Time = None
    confidence: Probability = None


class _ShortResult(Struct, rename="pascal"):
    display_text: str | UnsetType = UNSET
    n_best: Details[JsonObject] = Details()
    offset: Time = None
    duration: Time = None
    speaker_id: Label = None
    channel: Label = None


def read(result: JsonObject) -> Passages:
    if (channels := objects_at(result, "combinedRecognizedPhrases")) is not None:
        recognized = [phrase for phrase in objects_at(result, "recognizedPhrases") or [] if phrase.get("nBest")]
        phrases = [_batch_phrase(decode(phrase, _BatchPhrase)) for phrase in recognized]
        return _by_channel(decode(channels, list[_BatchChannel], "combinedRecognizedPhrases"), phrases)
    if (channels := objects_at(result, "combinedPhrases")) is not None:
        phrases = [_fast_phrase(phrase) for phrase in decode(result.get("phrases"), Details[_FastPhrase], "phrases")]
        return _by_channel(decode(channels, list[_FastChannel], "combinedPhrases"), phrases)
    return read_phrase(result)


def read_phrase(result: JsonObject) -> Passages:
    """The result for short audio, which is also the shape of each final result in a stream."""
    if "RecognitionStatus" not in result:
        return None
    if result["RecognitionStatus"] in _NO_SPEECH:
        return []
    phrase = decode(result, _ShortResult)
    best = phrase.n_best[0] if phrase.n_best else {}
    text = phrase.display_text
    if text is UNSET:
        text = decode(best.get("Display"), str, "NBest[0].Display" if best else "DisplayText")
    words = [
        Word(word.word, *start_and_end(word.offset, word.duration, TICKS), confidence=probability(word.confidence))
        for word in decode(best.get("Words"), Details[_ShortWord], "NBest[0].Words")
    ]
    start, end = start_and_end(phrase.offset, phrase.duration, TICKS)
    speaker = None if phrase.speaker_id == "Unknown" else label(phrase.speaker_id)
    return [Passage(text, start, end, speaker, words, label(phrase.channel or 0))]


def read_message(message: JsonObject) -> Passages:
    """A hypothesis, which is Azure's name for a partial result."""
    if not {"Text", "Offset", "Duration"} <= message.keys() <= _HYPOTHESIS_KEYS:
        return None
    text, times = decode(message["Text"], str, "Text"), start_and_end(message["Offset"], message["Duration"], TICKS)
    return [Passage(text, *times, channel=label(message.get("Channel") or 0), is_final=False)]


def show(log: Log) -> list[Passage]:
    """A phrase's times leave out the silence around it, so they serve where its words are not listed."""
    return [
        replace(own, words=own.words or [Word(own.text, own.start, own.end)]) for _, passages in log for own in passages
    ]


def _batch_phrase(phrase: _BatchPhrase) -> Passage:
    best = phrase.n_best.first
    words = [
        Word(
            decode(first_given(word.display_text, word.word), str, "word"),
            *word.times,
            confidence=probability(word.confidence),
        )
        for word in best.display_words or best.words
    ]
    if best.display_words:
        words = _with_confidences(words, best.words)
    return Passage(best.display, *phrase.times, label(phrase.speaker), words, label(phrase.channel))


def _with_confidences(displayed: list[Word], lexical: Sequence[_BatchWord]) -> list[Word]:
    """Only the lexical words have confidences. A displayed word takes the least of those that were said in its time."""
    starts = [word.start or 0 for word in displayed]
    given = [[word.confidence] for word in displayed]
    for word in lexical:
        start, end = word.times
        if start is not None and end is not None:
            middle = (start + end) / 2
            position = bisect_right(starts, middle) - 1
            if position >= 0 and middle <= (displayed[position].end or 0):
                given[position].append(probability(word.confidence))
    return [word._replace(confidence=least(own)) for word, own in zip(displayed, given, strict=True)]


def _fast_phrase(phrase: _FastPhrase) -> Passage:
    words = [Word(word.text, *word.times) for word in phrase.words]
    return Passage(phrase.text, *phrase.times, label(phrase.speaker), words, label(phrase.channel))


def _by_channel(channels: Sequence[_FastChannel], phrases: list[Passage]) -> list[Passage]:
    if not channels:
        return phrases
    passages = []
    for number, channel in enumerate(channels):
        whole = Passage(channel.text, channel=label(number if channel.channel is UNSET else channel.channel))
        parts = [phrase for phrase in phrases if len(channels) == 1 or phrase.channel == whole.channel]
        passages += divided(whole, parts)
    return passages
