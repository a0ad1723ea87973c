"""Google Speech-to-Text, v1 and v2. Its JSON leaves out whatever is empty, zero or false."""

from dataclasses import replace
from typing import Any

from asrscore.metrics.readers.json_types import Result, first_of, label, member, objects, seconds, span, text_of
from asrscore.metrics.readers.vendors.passages import Passage, Passages, Word, is_unspaced

_STREAMING_KEYS = {"isFinal", "is_final", "stability"}
_BILLING_KEYS = ("totalBilledTime", "total_billed_time", "totalBilledDuration", "total_billed_duration")


def read(result: Result) -> Passages:
    # A long-running operation wraps the response, and so does a file's entry in a batch.
    for wrapper in ("response", "inlineResult", "inline_result", "transcript"):
        if isinstance(result.get(wrapper), dict):
            result = result[wrapper]
    portions = objects(result, "results") or []
    if not any("alternatives" in portion for portion in portions):
        return [] if _is_silence(result) else None
    channels: dict[str | None, list[Passage]] = {}
    for passage in map(_best, portions):
        # IBM's results have this shape too, and say which are final.
        if passage.is_final:
            channels.setdefault(passage.channel, []).append(passage)
    return [passage for passages in channels.values() for passage in _without_repeat(passages)]


def read_message(message: Result) -> Passages:
    portions = objects(message, "results") or []
    if not any("alternatives" in portion and portion.keys() & _STREAMING_KEYS for portion in portions):
        return None
    return [_streamed(portion) for portion in portions]


def read_interim(message: Result) -> Passages:
    """In a stream, a result that says nothing of being final is not."""
    portions = objects(message, "results")
    return None if portions is None else [_streamed(portion) for portion in portions]


def batch_files(result: Result) -> Result:
    """The entries of a batch response, by the address of their audio. Empty for anything else."""
    files = member(result.get("response", result), "results")
    return files if isinstance(files, dict) and all("://" in address for address in files) else {}


def _is_silence(response: Result) -> bool:
    """Audio was billed, and there is nothing else that could be a transcript."""
    is_billed = any(key in response or member(response, "metadata", key) for key in _BILLING_KEYS)
    portions = response.get("results") or []
    if not is_billed or "done" in response or not isinstance(portions, list):
        return False
    return all(key.startswith(("result", "language", "channel")) for portion in portions for key in portion)


def _best(portion: Result) -> Passage:
    best = (portion.get("alternatives") or [{}])[0]
    if "transcript" not in best and not best.keys() <= {"confidence", "words"}:
        raise LookupError("transcript")
    return Passage(
        best.get("transcript", ""),
        words=[_word(item) for item in objects(best, "words") or []],
        channel=label(first_of(portion, "channelTag", "channel_tag") or None),
        is_final=portion.get("final") is not False,
    )


def _streamed(portion: Result) -> Passage:
    passage = _best(portion)
    words = passage.words
    if not is_unspaced(passage.text):  # With diarization, each result lists all the words so far.
        words = words[-len(passage.text.split()) :]
    return replace(passage, words=words, is_final=bool(first_of(portion, "isFinal", "is_final")))


def _word(item: Result) -> Word:
    start = _seconds(first_of(item, "startTime", "start_time", "startOffset", "start_offset"))
    end = _seconds(first_of(item, "endTime", "end_time", "endOffset", "end_offset"))
    if start is None and end is not None:
        start = 0.0
    speaker = first_of(item, "speakerLabel", "speaker_label") or first_of(item, "speakerTag", "speaker_tag")
    # A Japanese word is followed by its reading.
    return Word(text_of(item.get("word", "")).partition("|")[0], start, end, label(speaker or None))


def _seconds(duration: Any) -> float | None:
    """
    >>> _seconds("1.500s"), _seconds({"seconds": "1", "nanos": 500_000_000})
    (1.5, 1.5)
    """
    if isinstance(duration, dict):
        return span(duration.get("seconds", 0), seconds(duration.get("nanos", 0), 10**9))[1]
    return seconds(duration.removesuffix("s") if isinstance(duration, str) else duration)


def _without_repeat(passages: list[Passage]) -> list[Passage]:
    """With diarization, v1's last result lists every word again, now with its speaker."""
    *earlier, last = passages
    text = " ".join(filter(None, (passage.text.strip() for passage in earlier)))
    if not text or not any(word.speaker for word in last.words) or not _begins_again(earlier, last):
        return passages
    listed = _letters("".join(word.text for word in last.words))
    if _letters(last.text) == listed:
        return [last]
    return [replace(last, text=f"{text} {last.text.strip()}")]


def _begins_again(earlier: list[Passage], last: Passage) -> bool:
    if not last.text.strip():
        return True
    words = [word for passage in earlier for word in passage.words]
    if words and words[0].start is not None and last.words[0].start is not None:
        return last.words[0].start <= words[0].start
    listed = _letters("".join(word.text for word in last.words))
    is_repeat = listed.startswith(_letters("".join(passage.text for passage in earlier)))
    return is_repeat and not any(word.speaker for word in words)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
