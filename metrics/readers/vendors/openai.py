"""OpenAI's streams: a file's transcription, and the Realtime API. `whisper.py` reads its whole results."""

from collections import defaultdict
from dataclasses import replace

from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    JsonObject,
    MalformedError,
    decode,
    label,
    seconds,
    value_at,
)
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages
from asrscore.metrics.readers.vendors.whisper import in_segments, segment_passages

_REALTIME = "conversation.item.input_audio_transcription."
_COMMITTED = "input_audio_buffer.committed"
# The types of the events that end a text, each with the field that holds it.
_WHOLE_TEXTS = {"transcript.text.done": "text", f"{_REALTIME}completed": "transcript"}
# The client asked for something that there was no need of. Such an error often closes a log.
_NEEDLESS_REQUESTS = ("input_audio_buffer_commit_empty", "response_cancel_not_active")
# Where the server heard an item's speech start and stop.
_TIMES = ("audio_start_ms", "audio_end_ms")
_UNANSWERED = "the log has no transcript of some audio that was committed. Its words count as deletions."
_UNORDERED = "its turns are in order of arrival. Only `input_audio_buffer.committed` events tell the order of speech."


def read_message(message: JsonObject) -> Passages:
    kind = str(message.get("type"))
    if kind in ("transcript.text.delta", f"{_REALTIME}delta"):
        return [Passage(decode(message.get("delta") or "", str, "delta"), is_final=False, is_delta=True)]
    if key := _WHOLE_TEXTS.get(kind):
        return [Passage(decode(message.get(key), str, key))]
    return segment_passages([message]) if kind == f"{_REALTIME}segment" else None


def read_segment(message: JsonObject) -> Passages:
    return segment_passages([message]) if message.get("type") == "transcript.text.segment" else None


def is_harmless(error: JsonObject, goes_on: bool) -> bool:
    """Most errors leave the session open. A turn that could not be transcribed has an event of another type."""
    return error.get("type") == "error" and (goes_on or value_at(error, "error", "code") in _NEEDLESS_REQUESTS)


def settle(log: Log) -> list[Passage]:
    """Each turn is an item, which is transcribed by itself, so a short one may overtake the one before it."""
    items = defaultdict[str | None, Log](list)
    previous: dict[str | None, str | None] = {}
    for message, passages in log:
        item = label(message.get("item_id") or value_at(message, "item", "id"))
        items[item].append((message, passages))
        if "previous_item_id" in message or message.get("type") == _COMMITTED:
            previous.setdefault(item, label(message.get("previous_item_id")))
    turns = [turn for item in _in_order(list(items), previous) if (turn := _turn(items[item]))]
    note = _UNORDERED if len(turns) > 1 and not previous else None
    # A turn that never ended is not made good by a later one.
    ended: list[Passage] = []
    unended: list[Passage] = []
    for turn in turns:
        length = max((number for number, passage in enumerate(turn, 1) if passage.is_final), default=0)
        ended += turn[:length]
        unended += turn[length:]
    return [replace(passage, note=passage.note or note) for passage in ended + unended]


def _in_order(items: list[str | None], previous: dict[str | None, str | None]) -> list[str | None]:
    """Puts each item after the one that it names, and otherwise keeps their order."""
    known = set(items) - {None}
    following = defaultdict[str | None, list[str | None]](list)
    for item in items:
        following[previous[item] if previous.get(item) in known else None].append(item)
    ordered = []
    waiting = following.pop(None, [])[::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += following.pop(ordered[-1], [])[::-1]
    if following:
        raise MalformedError("its items follow one another in a circle, by `previous_item_id`")
    return ordered


def _turn(events: Log) -> list[Passage]:
    """A whole text ends its deltas, and takes the speakers and times of its segments."""
    times = {name: seconds(message[name], MILLISECONDS) for message, _ in events for name in _TIMES if name in message}
    start, end = map(times.get, _TIMES)
    if any("item_id" in message for message, _ in events):  # An item has one text, which need not come last.
        events = sorted(events, key=lambda event: _is_whole(event[0]))
    done: list[Passage] = []
    since: list[Passage] = []
    for message, passages in events:
        if _is_whole(message):
            whole = replace(passages[0], start=start, end=end)
            finals = in_segments(whole, [part for part in since if part.is_final])
            # What comes after the whole text shows nothing new.
            finals = [replace(final, message=min(final.message, whole.message)) for final in finals]
            deltas = [part for part in since if part.is_delta and part.message < finals[-1].message]
            done += sorted(deltas + finals, key=lambda passage: passage.message)
            since = []
        else:
            since += passages
    if not done and not since and any(message.get("type") == _COMMITTED for message, _ in events):
        return [Passage("", note=_UNANSWERED)]
    return done + since


def _is_whole(message: JsonObject) -> bool:
    return str(message.get("type")) in _WHOLE_TEXTS
