"""The updates of a live recogniser as users log them, and the transcript that they end in."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import bare_name
from asrscore.metrics.corpus.seconds import seconds_in
from asrscore.metrics.corpus.transcript import Transcript, Update

# The usual names of each field, as `bare_name` writes them. A name of a time may also end in its unit.
ARRIVAL = ("receivedat", "arrivedat", "arrivaltime", "arrival", "received", "time", "timestamp")
AUDIO_START = ("audiostartedat",)
_SPEECH_START = ("startedat", "starttime", "start")
_SPEECH_END = ("endedat", "endtime", "end")
_UNITS = {"": 1, "s": 1, "ms": 1000}
# No audio lasts thirty years, so a larger time counts from 1970. A thousand times that is in milliseconds.
_CLOCK = 1e9


def is_clock_time(seconds: float) -> bool:
    return seconds >= _CLOCK


def time_in(entry: Mapping[str, Any], names: Iterable[str]) -> float | None:
    """The seconds under the first of these names that has a value. A clock time counts from 1970.

    >>> time_in({"time_ms": 1500}, ARRIVAL), time_in({"receivedAt": "2001-09-09T01:46:40.5Z"}, ARRIVAL)
    (1.5, 1000000000.5)
    """
    keys = {bare_name(str(key)): key for key, value in entry.items() if value not in (None, "")}
    for name in names:
        for unit, per_second in _UNITS.items():
            if key := keys.get(name + unit):
                return _seconds(key, entry[key], per_second)
    return None


def _seconds(key: str, value: Any, per_second: int) -> float:
    seconds = seconds_in(value)
    if math.isfinite(seconds):
        return seconds / (1000 if is_clock_time(seconds / 1000) else per_second)
    try:
        moment = datetime.fromisoformat(str(value).strip().replace("Z", "+00:00"))
    except ValueError:
        cause = f"{key} must be seconds, or a clock time such as 2025-10-02T13:18:43.507Z, not {value!r:.40}."
        raise InputError(cause) from None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def update_of(entry: Any) -> Update:
    if not isinstance(entry, Mapping) or not isinstance(entry.get("text"), str):
        raise InputError(f'expected its text under "text", got {entry!r:.80}.')
    if entry.get("final") not in (True, False):
        raise InputError(f'"final" must be true or false, not {entry.get("final")!r:.40}.')
    start, end = time_in(entry, _SPEECH_START), time_in(entry, _SPEECH_END)
    return Update(entry["text"].strip(), bool(entry["final"]), time_in(entry, ARRIVAL), start, end)


def from_log(entries: Iterable[Mapping[str, Any]]) -> Transcript:
    """The final results of one stream, with all its updates.

    >>> from_log([{"text": "go on", "final": True, "time": 2}, {"text": "no", "final": False, "time": 1}]).text
    'go on'
    """
    updates, audio_start = [], None
    for number, entry in enumerate(entries):
        try:
            updates.append(update_of(entry))
            audio_start = audio_start or time_in(entry, AUDIO_START)
        except InputError as error:
            raise InputError(f"update {number}: {error}") from None
    ordered = in_order_of_arrival(updates, audio_start)
    return Transcript(" ".join(own.text for own in ordered if own.is_final and own.text), updates=ordered)


def in_order_of_arrival(updates: list[Update], audio_start: float | None = None) -> tuple[Update, ...]:
    """Updates keep their given order if any has no time. Clock times count from `audio_start`, if that is known."""

    def in_audio(time: float | None) -> float | None:
        return round(time - audio_start, 6) if time and audio_start and is_clock_time(time) else time

    moved = [replace(own, time=in_audio(own.time), start=in_audio(own.start), end=in_audio(own.end)) for own in updates]
    if all(update.time is not None for update in moved):
        moved.sort(key=lambda update: update.time or 0)
    return tuple(moved)


def to_log(updates: Iterable[Update]) -> list[dict[str, Any]]:
    return [
        {"text": own.text, "final": own.is_final, "time": own.time, "start": own.start, "end": own.end}
        for own in updates
    ]
