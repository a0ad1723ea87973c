"""The streams of Mistral's Voxtral. Its whole results are like Whisper's, and `whisper.py` reads them."""

from dataclasses import replace

from asrscore.metrics.readers.json_types import JsonObject, decode, objects_at
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages
from asrscore.metrics.readers.vendors.whisper import in_segments, segment_passages

_DONE = "transcription.done"
# The field that holds the new text, at Mistral and where vLLM serves the model.
_DELTAS = {"transcription.text.delta": "text", "transcription.delta": "delta"}


def read_message(message: JsonObject) -> Passages:
    event = _event(message)
    kind = str(event.get("type"))
    if key := _DELTAS.get(kind):
        return [Passage(decode(event.get(key), str, key), is_final=False, is_delta=True)]
    if kind == "transcription.segment":
        return segment_passages([event])
    if kind == _DONE:
        return [Passage(decode(event.get("text") or "", str, "text"))]
    return [] if kind == "transcription.language" else None


def is_harmless(error: JsonObject, goes_on: bool) -> bool:
    """A setting that is refused gives an error, and leaves the session open."""
    return goes_on


def settle(log: Log) -> list[Passage]:
    """The closing text ends the deltas, and takes the speakers and times of the segments."""
    done: list[Passage] = []
    since: list[Passage] = []
    for message, passages in log:
        event = _event(message)
        if event.get("type") != _DONE:
            since += passages
            continue
        segments = segment_passages(objects_at(event, "segments") or [])
        # No delta is ever corrected, so they serve where the closing event has no text.
        closing, deltas = passages[0], [passage for passage in since if passage.is_delta]
        text = closing.text or "".join(delta.text for delta in deltas)
        finals = in_segments(
            replace(closing, text=text), segments or [passage for passage in since if passage.is_final]
        )
        if deltas or segments:  # The deltas may run ahead of a segment, which then takes none of them back.
            finals = [replace(final, message=closing.message) for final in finals]
        done += deltas + finals
        since = []
    return done + since


def _event(message: JsonObject) -> JsonObject:
    """The SDK gives a server-sent event as its name and its data."""
    data = message.get("data")
    return {"type": message["event"], **data} if "event" in message and isinstance(data, dict) else message
