"""The updates of a live recognizer as users log them, and the transcript that they end in."""

import contextlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timezone
from functools import lru_cache
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import bare_name
from asrscore.metrics.corpus.seconds import seconds_in
from asrscore.metrics.corpus.transcript import FIRST_CLOCK_TIME, Transcript, Update, from_seglst

# The usual names of each field, as `bare_name` writes them. A name of a time may also end in its unit.
FINAL = ("final", "isfinal")
ARRIVAL = (
    "receivedat",
    "arrivedat",
    "arrivaltime",
    "arrival",
    "received",
    "recvtime",
    "time",
    "timestamp",
    "elapsed",
    "t",
)
AUDIO_START = ("audiostartedat",)
SPEECH_START = ("startedat", "starttime", "start")
SPEECH_END = ("endedat", "endtime", "end")
_UNITS = {"": 1, "s": 1, "sec": 1, "seconds": 1, "ms": 1000}
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False)


def is_clock_time(seconds: float) -> bool:
    return seconds >= FIRST_CLOCK_TIME


def is_blank(value: Any) -> bool:
    """JSON has null for what is not given, a CSV file an empty cell, and pandas NaN."""
    return not value.strip() if isinstance(value, str) else value is None or value != value


def flag_in(value: Any) -> bool | None:
    """
    >>> flag_in(True), flag_in("FALSE"), flag_in(1), flag_in("draft")
    (True, False, True, None)
    """
    return _FLAGS.get(str(value).strip().lower())


@lru_cache(maxsize=1024)
def keys_named(keys: tuple[Any, ...], names: tuple[str, ...]) -> dict[str, int]:
    """The keys that have one of these names, best first, each with how many of its units make a second.

    The lines of a log have the same keys, and comparing names is slow.
    """
    by_name = {bare_name(str(key)): key for key in keys}
    return {by_name[name + unit]: size for name in names for unit, size in _UNITS.items() if name + unit in by_name}


def time_in(entry: Mapping[str, Any], names: Iterable[str]) -> float | None:
    """The seconds under the first of these names that has a value. A clock time counts from 1970.

    >>> time_in({"time_ms": 1500}, ARRIVAL), time_in({"receivedAt": "2001-09-09T01:46:40.5Z"}, ARRIVAL)
    (1.5, 1000000000.5)
    """
    for key, per_second in keys_named(tuple(entry), tuple(names)).items():
        if not is_blank(value := entry[key]):
            seconds = seconds_or_clock(value, per_second)
            if not math.isfinite(seconds):
                example = "2025-10-02T13:18:43.507Z"
                raise InputError(f"{key} must be seconds, or a clock time such as {example}, not {value!r:.60}.")
            return seconds
    return None


def seconds_or_clock(value: Any, per_second: int = 1) -> float:
    """The seconds of a number or of a clock time, or NaN. A clock time with no offset is in UTC.

    >>> seconds_or_clock("2001-09-09 03:46:40.250000000+02"), seconds_or_clock(1000000000250), seconds_or_clock("soon")
    (1000000000.25, 1000000000.25, nan)
    """
    seconds = value if type(value) is float else seconds_in(value)
    if math.isfinite(seconds):
        # Programs also count nanoseconds, microseconds or milliseconds from 1970.
        return seconds / next((unit for unit in (1e9, 1e6, 1e3) if is_clock_time(seconds / unit)), per_second)
    if ":" in (text := str(value).strip()):  # A date alone is no time.
        from dateutil.parser import isoparse

        with contextlib.suppress(ValueError, OverflowError):
            moment = isoparse(text)
            return float(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp())
    return math.nan


def update_of(entry: Any, text: str = "text", final: str = "final") -> Update:
    """`text` and `final` are the keys of those two fields."""
    if not isinstance(entry, Mapping) or not isinstance(entry.get(text), str):
        raise InputError(f'expected its text under "{text}", got {entry!r:.120}. An empty text is "".')
    if is_blank(entry.get(final)):
        raise InputError(f'"{final}" must be true or false on every update. Write false for a partial result.')
    if (is_final := flag_in(entry.get(final))) is None:
        raise InputError(f'"{final}" must be true or false, not {entry.get(final)!r:.40}.')
    start, end = time_in(entry, SPEECH_START), time_in(entry, SPEECH_END)
    return Update(entry[text].strip(), is_final, time_in(entry, ARRIVAL), start, end)


def audio_start_in(entry: Mapping[str, Any]) -> float | None:
    start = time_in(entry, AUDIO_START)
    if start and not is_clock_time(start):
        raise InputError(f"the start of the audio must be a clock time, not {start:.10g}. Subtract it from the times.")
    return start


def check_arrival(update: Update, first: Update, audio_start: float | None) -> None:
    """Refuses an arrival that cannot be put in order with that of its stream's first update."""
    if update.time is None or first.time is None:
        if update.time != first.time:
            own, other = ("no", "one") if update.time is None else ("a", "none")
            raise InputError(f"it has {own} time of arrival, but its stream's first has {other}. Give all a time.")
    elif is_clock_time(update.time) != is_clock_time(first.time):
        raise InputError("its stream mixes clock times with seconds. Give all its arrivals in one way.")
    elif (late := update.time - (audio_start or 0) * is_clock_time(update.time)) < 0:
        raise InputError(f"it arrives {-late:.6g} s before the audio starts. Count the times from the audio's start.")


def from_entries(entries: Sequence[Any]) -> Transcript:
    """A list of a stream's updates, if any says whether it is final, and otherwise of SegLST's segments."""
    is_log = any(isinstance(entry, Mapping) and "text" in entry and _final_key(entry) in entry for entry in entries)
    return from_log(entries) if is_log else from_seglst(entries)


def _final_key(entry: Any) -> str:
    return "is_final" if isinstance(entry, Mapping) and "is_final" in entry else "final"


def from_log(entries: Iterable[Mapping[str, Any]]) -> Transcript:
    """The final results of one stream, with all its updates.

    >>> from_log([{"text": "go on", "final": True, "time": 2}, {"text": "no", "final": False, "time": 1}]).text
    'go on'
    """
    updates, audio_start = [], None
    for number, entry in enumerate(entries):
        try:
            updates.append(update_of(entry, final=_final_key(entry)))
            audio_start = audio_start or audio_start_in(entry)
            check_arrival(updates[-1], updates[0], audio_start)
        except InputError as error:
            raise InputError(f"update {number}: {error}") from None
    ordered = in_order_of_arrival(updates, audio_start)
    return Transcript(" ".join(own.text for own in ordered if own.is_final and own.text), updates=ordered)


def in_order_of_arrival(updates: list[Update], audio_start: float | None = None) -> tuple[Update, ...]:
    """Updates keep their given order if any has no time. Clock times count from `audio_start`, if that is known."""

    def in_audio(time: float | None) -> float | None:
        return round(time - audio_start, 6) if time and audio_start and is_clock_time(time) else time

    if audio_start:
        updates = [replace(u, time=in_audio(u.time), start=in_audio(u.start), end=in_audio(u.end)) for u in updates]
    if any(update.time is None for update in updates):
        return tuple(updates)
    return tuple(sorted(updates, key=lambda update: update.time or 0))


def to_log(updates: Iterable[Update]) -> list[dict[str, Any]]:
    return [
        {"text": own.text, "final": own.is_final, "time": own.time, "start": own.start, "end": own.end}
        for own in updates
    ]
