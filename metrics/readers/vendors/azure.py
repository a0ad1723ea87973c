"""Azure Speech: batch and fast transcription, short audio, and the SDK's events. The display form counts."""

from asrscore.metrics.readers.json_types import MILLISECONDS, Result, first_of, label, objects, span, text_of
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, divided

TICKS = 10_000_000

_NO_SPEECH = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation")


def read(result: Result) -> Passages:
    if (channels := objects(result, "combinedRecognizedPhrases")) is not None:
        phrases = [
            _batch_phrase(phrase) for phrase in objects(result, "recognizedPhrases") or [] if phrase.get("nBest")
        ]
        return _by_channel(channels, "display", phrases)
    if (channels := objects(result, "combinedPhrases")) is not None:
        return _by_channel(channels, "text", [_fast_phrase(phrase) for phrase in objects(result, "phrases") or []])
    return read_phrase(result)


def read_phrase(result: Result) -> Passages:
    """The result for short audio, which is also each final result of a stream."""
    if "RecognitionStatus" not in result:
        return None
    if result["RecognitionStatus"] in _NO_SPEECH:
        return []
    best = (objects(result, "NBest") or [{}])[0]
    words = [
        Word(text_of(word["Word"]), *span(word.get("Offset"), word.get("Duration"), TICKS))
        for word in objects(best, "Words") or []
    ]
    speaker = label(result.get("SpeakerId"))
    passage = Passage(
        result["DisplayText"] if "DisplayText" in result else best["Display"],
        *span(result.get("Offset"), result.get("Duration"), TICKS),
        speaker=None if speaker == "Unknown" else speaker,
        words=words,
        channel=label(result.get("Channel") or 0),
    )
    return [passage]


def read_message(message: Result) -> Passages:
    """A hypothesis."""
    if "RecognitionStatus" in message or not message.keys() >= {"Text", "Offset", "Duration"}:
        return None
    if not message.keys() <= {"Id", "Text", "Offset", "Duration", "Channel", "SpeakerId", "PrimaryLanguage"}:
        return None
    return [Passage(message["Text"], channel=label(message.get("Channel") or 0), is_final=False)]


def _by_channel(channels: list[Result], key: str, phrases: list[Passage]) -> list[Passage]:
    if not channels:
        return phrases
    passages = []
    for number, channel in enumerate(channels):
        whole = Passage(channel[key], channel=label(channel.get("channel", number)))
        own = [phrase for phrase in phrases if len(channels) == 1 or phrase.channel == whole.channel]
        passages += divided(whole, own)
    return passages


def _batch_phrase(phrase: Result) -> Passage:
    best = phrase["nBest"][0]
    words = [
        Word(text_of(first_of(word, "displayText", "word")), *_times(word))
        for word in objects(best, "displayWords") or objects(best, "words") or []
    ]
    return _phrase(phrase, best["display"], words)


def _fast_phrase(phrase: Result) -> Passage:
    words = [Word(text_of(word["text"]), *_times(word)) for word in objects(phrase, "words") or []]
    return _phrase(phrase, phrase["text"], words)


def _phrase(phrase: Result, text: str, words: list[Word]) -> Passage:
    return Passage(text, *_times(phrase), label(phrase.get("speaker")), words, label(phrase.get("channel", 0)))


def _times(item: Result) -> tuple[float | None, float | None]:
    if "offsetInTicks" in item:
        return span(item["offsetInTicks"], item.get("durationInTicks"), TICKS)
    return span(item.get("offsetMilliseconds"), item.get("durationMilliseconds"), MILLISECONDS)
