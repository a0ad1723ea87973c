"""The speech services: which one wrote a result or a streaming log, and the transcript that it holds.

Of a result, the best alternative is scored, in the form that is shown to people. A streaming log has each stretch of
speech many times, and its final result is the transcript.

The readers were checked against the types or the source of these packages: faster-whisper 1.2, openai 3.77,
deepgram-sdk 7.17, botocore 1.45 (Amazon's jobs), google-cloud-speech 2.41, speechmatics-batch 1.1, speechmatics-rt 1.2,
assemblyai 1.8, rev_ai 2.21, elevenlabs 2.85, gladiaio-sdk 2.2, vosk 0.3.45, mistralai 3.14, soniox 2.10, funasr 1.4 and
ibm-watson 11.2. Those of Whisper, whisper.cpp, Azure and Amazon's transcripts were checked against samples.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from asrscore.metrics.corpus.streams import in_order_of_arrival
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.json_types import (
    MILLISECONDS,
    JsonObject,
    MalformedError,
    PlacedObjects,
    audio_seconds,
    first_given,
    value_at,
)
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors import (
    amazon,
    assemblyai,
    azure,
    call_analytics,
    deepgram,
    elevenlabs,
    funasr,
    gladia,
    google,
    mistral,
    openai,
    rev_ai,
    soniox,
    speechmatics,
    vosk,
    watson,
    whisper,
)
from asrscore.metrics.readers.vendors.arrivals import Received, arrival_times, received
from asrscore.metrics.readers.vendors.failures import failure_reason, refuse_failure, refuse_pointer
from asrscore.metrics.readers.vendors.passages import Log, Passage, Passages, transcript_of
from asrscore.metrics.readers.vendors.updates import updates_of

Reader = Callable[[JsonObject], Passages]


@dataclass(frozen=True)
class Service:
    name: str
    # Reads a whole result.
    read: Reader | None
    # Reads the messages that only a stream has.
    read_message: Reader | None
    # Reads the other messages of a stream, which outside of one could be whole results.
    read_other: Reader | None = None
    # Reads final results that show a stream only by following each other in time.
    read_phrase: Reader | None = None
    # Gives a log's passages, where a message may correct, continue or overtake an earlier one. Partial results
    # must keep their places, since updates.py takes from that order what the user saw.
    settle: Callable[[Log], list[Passage]] | None = None
    # Gives a log's passages as they were shown, where that is not how they are scored.
    show: Callable[[Log], list[Passage]] | None = None
    # Whether a final result settles only the start of the partial one, and the rest comes again at once.
    leaves_rest: bool = False
    # Whether an error in a stream cost no speech. It is told whether a final result follows.
    is_harmless: Callable[[JsonObject, bool], bool] | None = None


# The first that recognizes a result reads it, so the plainest shapes come last.
SERVICES = (
    Service("Deepgram", deepgram.read, deepgram.read_message),
    Service("Amazon Call Analytics", call_analytics.read, call_analytics.read_message),
    Service("Amazon Transcribe", amazon.read, amazon.read_message),
    Service("Speechmatics", speechmatics.read, speechmatics.read_message, leaves_rest=True),
    Service(
        "IBM Watson",
        watson.read,
        watson.read_message,
        watson.read_other,
        settle=watson.settle,
        is_harmless=watson.is_harmless,
    ),
    Service("Google Speech-to-Text", google.read, google.read_message, google.read_interim, leaves_rest=True),
    Service("Azure Speech", azure.read, azure.read_message, azure.read_phrase, azure.read_phrase, show=azure.show),
    Service("AssemblyAI", assemblyai.read, assemblyai.read_message, settle=assemblyai.settle),
    Service("Rev AI", rev_ai.read, rev_ai.read_message),
    Service(
        "ElevenLabs",
        elevenlabs.read,
        elevenlabs.read_message,
        settle=elevenlabs.settle,
        is_harmless=elevenlabs.is_harmless,
    ),
    Service("Gladia", gladia.read, gladia.read_message, is_harmless=gladia.is_harmless),
    Service(
        "Soniox",
        soniox.read,
        soniox.read_message,
        soniox.read_other,
        settle=soniox.settle,
        show=soniox.show,
        leaves_rest=True,
    ),
    Service("FunASR", funasr.read, funasr.read_message, funasr.read_other, settle=funasr.settle),
    Service("Vosk", vosk.read, vosk.read_message, vosk.read_final, vosk.read_phrase),
    Service("Whisper or OpenAI", whisper.read, None),
    Service(
        "OpenAI", None, openai.read_message, openai.read_segment, settle=openai.settle, is_harmless=openai.is_harmless
    ),
    Service("Mistral", None, mistral.read_message, settle=mistral.settle, is_harmless=mistral.is_harmless),
)

# Where results give the duration of the audio, and how many of its units make a second.
_DURATIONS = (
    (("duration",), 1),
    (("metadata", "duration"), 1),
    (("job", "duration"), 1),
    (("audio_duration",), 1),
    (("audio_duration_secs",), 1),
    (("metadata", "audio_duration"), 1),
    (("result", "metadata", "audio_duration"), 1),
    (("audio_duration_ms",), MILLISECONDS),
    (("durationMilliseconds",), MILLISECONDS),
    (("durationInTicks",), azure.TICKS),
)
# One of these is in every message that shows a stream, and in few rows of a table.
_STREAM_KEYS = {"type", "channel", "message", "message_type", "results", "result", "alternatives", "partial"}
_STREAM_KEYS |= {"turn_order", "Transcript", "TranscriptEvent", "IsPartial", "Offset", "UtteranceEvent"}
_STREAM_KEYS |= {"event", "tokens", "start_ms", "mode", "state", "speaker_labels"}
# A message that opens, keeps up or closes a stream says what it is under one of these.
_EVENT_KEYS = {"type", "message", "message_type", "metadata", "event"}
_EVENT_KEYS |= {"speechEventType", "speech_event_type", "totalBilledTime", "total_billed_time"}


def own_fields(row: JsonObject) -> set[str]:
    """Some results look like a table's row, with an id and a text. These are their fields that are no columns."""
    return soniox.own_fields(row) or funasr.own_fields(row)


def read_result(source: Source, result: JsonObject, place: str = "") -> Row | None:
    """None if it is the result of no known service."""
    for service in SERVICES:
        passages = passages_of(source, service.name, service.read, result, place)
        if passages is None:
            continue
        refuse_failure(source, result, place)
        transcript = transcript_of(source, passages, place)
        if not transcript.text:
            refuse_pointer(source, result, place)
            if any(word.text.strip() for passage in passages for word in passage.words):
                raise source.error(f"this result of {service.name} lists words, but its transcript is empty.", place)
        return whole_file_row(source, transcript, _duration(result))
    return None


def passages_of(
    source: Source, service: str, reader: Callable[[Any], Passages] | None, result: Any, place: str = ""
) -> Passages:
    """Runs a service's reader, if it has one. A malformed result becomes an error that names the file."""
    try:
        return reader(result) if reader else None
    except MalformedError as error:
        if isinstance(result, dict):  # A failed job has no transcript, and its own reason says more.
            refuse_failure(source, result, place)
        raise source.error(f"it looks like a result of {service}, but is malformed: {error}.", place) from None


def _duration(result: JsonObject) -> float | None:
    for path, per_second in _DURATIONS:
        if (duration := audio_seconds(value_at(result, *path), per_second)) is not None:
            return duration
    return None


def messages_in(entries: PlacedObjects) -> list[Received]:
    """The entries as a stream's messages. Empty if none can be one, so that a large table costs no more time."""
    may_be_log = any("data" in entry or not _STREAM_KEYS.isdisjoint(entry) for _, entry in entries)
    return received(entries) if may_be_log else []


def service_of_log(source: Source, messages: list[Received]) -> Service | None:
    """The service whose streaming log this is, if a message shows it."""
    for place, message, _ in messages:
        if not _STREAM_KEYS.isdisjoint(message):
            for service in SERVICES:
                if passages_of(source, service.name, service.read_message, message, place) is not None:
                    return service
    return None


def service_of_phrases(source: Source, messages: list[Received]) -> Service | None:
    """The service whose final results these are, if each begins after the one before it."""
    for service in SERVICES:
        if service.read_phrase is None:
            continue
        times = [
            (passage.words[0].start, passage.words[-1].end) if passage.words else (passage.start, passage.end)
            for place, message, _ in messages
            if not _STREAM_KEYS.isdisjoint(message)
            for passage in passages_of(source, service.name, service.read_phrase, message, place) or []
        ]
        if len(times) > 1 and all(end and start and end <= start for (_, end), (start, _) in pairwise(times)):
            return service
    return None


def read_log(source: Source, service: Service, messages: list[Received]) -> Row:
    """The final results of a streaming log as one recording, with the updates that led to them."""
    times, audio_start = arrival_times(source, messages)
    log, times = _in_order(_checked_log(source, service, messages), times)
    passages = passages_of(source, service.name, service.settle, log)
    if passages is None:
        passages = [passage for _, own in log for passage in own]
    # By channel, the partial result that no final one has followed.
    pending: dict[str | None, str] = {}
    for passage in passages:
        pending[passage.channel] = "" if passage.is_final else passage.text.strip() or pending.get(passage.channel, "")
    finals = [passage for passage in passages if passage.is_final]
    transcript = transcript_of(source, finals)
    if any(pending.values()):
        if not transcript.text:
            raise source.error(
                f"it is a streaming log of {service.name} with partial results but no final one. "
                "Save the messages until the stream has closed."
            )
        source.warn("the log ends on a partial result that never became final. Its words are not scored.")
    source.note(f"read as a streaming log of {service.name}. Its final results are the transcript.")
    if len(pending.keys() - {None}) < 2 and len({final.channel for final in finals if final.text.strip()}) < 2:
        updates = updates_of(service.show(log) if service.show else passages, times)
        if service.leaves_rest:
            updates = [replace(update, leaves_rest=update.is_final) for update in updates]
        transcript = replace(transcript, updates=in_order_of_arrival(updates, audio_start))
    return whole_file_row(source, transcript)


def _in_order(log: Log, times: list[float | None]) -> tuple[Log, list[float | None]]:
    """Sorts the messages by arrival, if every result has one, and gives each passage the number of its message."""
    order = list(range(len(log)))
    if all(time is not None for (_, passages), time in zip(log, times, strict=True) if passages):
        # Any other message without a time stays behind the one before it.
        known = list(accumulate(times, lambda before, time: first_given(time, before), initial=-math.inf))
        order.sort(key=lambda position: known[position + 1])
    numbered = [
        (log[position][0], [replace(passage, message=number) for passage in log[position][1]])
        for number, position in enumerate(order)
    ]
    return numbered, [times[position] for position in order]


def _checked_log(source: Source, service: Service, messages: list[Received]) -> Log:
    """Refuses a log that may lack speech: one with an error, or with a message of some other kind."""
    found = [_message_passages(source, service, message, place) for place, message, _ in messages]
    last_final = max((n for n, own in enumerate(found) if any(passage.is_final for passage in own or [])), default=-1)
    harmless = []
    for number, (place, message, _) in enumerate(messages):
        reason = failure_reason(message)
        if reason and service.is_harmless and service.is_harmless(message, number < last_final):
            harmless.append(reason)
            continue
        refuse_failure(source, message, place)
        is_whole_result = "metadata" in message and "results" in message and "message" not in message
        if found[number] is None and (is_whole_result or (message and _EVENT_KEYS.isdisjoint(message))):
            raise source.error(
                f"this is no message of {service.name}, though the file is its streaming log: {message!s:.200}.", place
            )
    if harmless:
        source.warn(f"the log has errors that are not fatal, and is scored. The first: {harmless[0]!r:.200}.")
    return [(message, own or []) for (_, message, _), own in zip(messages, found, strict=True)]


def _message_passages(source: Source, service: Service, message: JsonObject, place: str) -> Passages:
    for reader in (service.read_message, service.read_other):
        if (passages := passages_of(source, service.name, reader, message, place)) is not None:
            return passages
    return None
