"""When each message of a stream arrived. No service says so: the user adds it to the message, or wraps the message."""

from collections.abc import Sequence
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.streams import ARRIVAL, AUDIO_START, is_clock_time, time_in
from asrscore.metrics.readers.json_types import JsonObject, PlacedObjects, decoded
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors.failures import failure_reason


class Received(NamedTuple):
    place: str
    # As the service sent it. Empty for a line that has only the user's times.
    message: JsonObject
    # The user's times, and all else that a wrapper has.
    added: JsonObject


def received(entries: PlacedObjects) -> list[Received]:
    """Takes the user's times off each message, since some services are known by having no other fields."""
    keys = {key for _, entry in entries for key in entry}
    names = {key for key in keys if time_in({key: 0}, (*ARRIVAL, *AUDIO_START)) is not None}
    return [Received(place, *(_parts(entry, names) if names else (entry, {}))) for place, entry in entries]


def _parts(entry: JsonObject, names: set[str]) -> tuple[JsonObject, JsonObject]:
    # Gladia and Mistral have a "data" of their own, beside the kind of event. A WebSocket's event is "message".
    is_event = entry.get("type", entry.get("event", "message")) != "message"
    for key in ["message"] if is_event else ["message", "data"]:
        if isinstance(message := decoded(entry.get(key)), dict) and "text" not in entry and not failure_reason(entry):
            return message, {name: value for name, value in entry.items() if name != key}
    added = {name: entry[name] for name in names & entry.keys() if not _is_own(entry, name)}
    return {name: value for name, value in entry.items() if name not in added}, added


def _is_own(message: JsonObject, name: str) -> bool:
    """Deepgram and AssemblyAI say so when speech started, and FunASR when each word was said."""
    return name == "timestamp" and (message.get("type") == "SpeechStarted" or str(message[name]).startswith("["))


def arrival_times(source: Source, log: Sequence[Received]) -> tuple[list[float | None], float | None]:
    """When each message arrived, and when the audio began."""
    times: list[float | None] = []
    audio_start = first = None
    for place, _, added in log:
        try:
            time = time_in(added, ARRIVAL)
            audio_start = audio_start or time_in(added, AUDIO_START)
        except InputError as error:
            raise source.error(error.cause, place) from None
        first = time if first is None else first
        if time is not None and first is not None and is_clock_time(time) != is_clock_time(first):
            raise source.error("some arrivals are clock times and some are seconds. Write them all alike.", place)
        times.append(time)
    return times, audio_start
