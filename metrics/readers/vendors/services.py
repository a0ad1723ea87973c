"""Logs of streaming recognition. Each stretch of speech is there many times, and only its final result counts."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.json_types import MILLISECONDS, Result, length, member
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors import (
    amazon,
    assemblyai,
    azure,
    deepgram,
    elevenlabs,
    gladia,
    google,
    rev_ai,
    speechmatics,
    vosk,
    whisper,
)
from asrscore.metrics.readers.vendors.failures import refuse_failure, refuse_pointer
from asrscore.metrics.readers.vendors.passages import Passage, Passages, transcript_of

# --- from scripts.readers.vendors.results: Which vendor wrote a result, and its transcript: the best alternative, as it is shown to people.

Reader = Callable[[Result], Passages]

# The first that knows a result reads it, so the plainest shapes come last.
VENDORS: dict[str, Reader] = {
    "Deepgram": deepgram.read,
    "Amazon Transcribe": amazon.read,
    "Speechmatics": speechmatics.read,
    "Google Speech-to-Text": google.read,
    "Azure Speech": azure.read,
    "AssemblyAI": assemblyai.read,
    "Rev AI": rev_ai.read,
    "ElevenLabs": elevenlabs.read,
    "Gladia": gladia.read,
    "Vosk": vosk.read,
    "Whisper or OpenAI": whisper.read,
}

_DURATIONS = (
    (("duration",), 1),
    (("metadata", "duration"), 1),
    (("job", "duration"), 1),
    (("audio_duration",), 1),
    (("audio_duration_secs",), 1),
    (("metadata", "audio_duration"), 1),
    (("result", "metadata", "audio_duration"), 1),
    (("durationMilliseconds",), MILLISECONDS),
    (("durationInTicks",), azure.TICKS),
)


def read_result(source: Source, result: Result, place: str = "") -> Row | None:
    """None if it is no vendor's result."""
    for vendor, reader in VENDORS.items():
        if (passages := passages_of(source, vendor, reader, result, place)) is not None:
            refuse_failure(source, result, place)
            transcript = transcript_of(source, passages, place)
            if not transcript.text:
                refuse_pointer(source, result, place)
                if any(word.text.strip() for passage in passages for word in passage.words):
                    raise source.error(f"this result of {vendor} lists words, but its transcript is empty.", place)
            return whole_file_row(source, transcript, _duration(result))
    return None


def passages_of(source: Source, vendor: str, reader: Callable[[Any], Passages], result: Any, place: str) -> Passages:
    try:
        return reader(result)
    except (LookupError, TypeError, AttributeError):
        if isinstance(result, dict):
            refuse_failure(source, result, place)
        raise source.error(
            f"it looks like a result of {vendor}, but its transcript is missing or not text.", place
        ) from None


def _duration(result: Result) -> float | None:
    for path, per_second in _DURATIONS:
        if (duration := length(member(result, *path), per_second)) is not None:
            return duration
    return None


# --- from scripts.readers.vendors.streams: Logs of streaming recognition. Each stretch of speech is there many times, and only its final result counts.

# Each with its place in the file.
Messages = list[tuple[str, Result]]


@dataclass(frozen=True)
class Stream:
    vendor: str
    # For the messages that only a stream has.
    read_message: Reader
    # For those that could be results of their own, outside a stream.
    read_other: Reader | None = None
    # For final results that show a stream by following each other in time.
    read_phrase: Reader | None = None


STREAMS = (
    Stream("Deepgram", deepgram.read_message),
    Stream("Amazon Transcribe", amazon.read_message),
    Stream("Speechmatics", speechmatics.read_message),
    Stream("Google Speech-to-Text", google.read_message, google.read_interim),
    Stream("Azure Speech", azure.read_message, azure.read_phrase, azure.read_phrase),
    Stream("AssemblyAI", assemblyai.read_message),
    Stream("Rev AI", rev_ai.read_message),
    Stream("ElevenLabs", elevenlabs.read_message),
    Stream("Gladia", gladia.read_message),
    Stream("Vosk", vosk.read_message, vosk.read_final, vosk.read_phrase),
    Stream("OpenAI", whisper.read_message),
)

# One of these is in every message that shows a stream, and in few rows of a table.
_STREAM_KEYS = {"type", "channel", "message", "message_type", "results", "result", "alternatives", "partial"}
_STREAM_KEYS |= {"turn_order", "Transcript", "TranscriptEvent", "IsPartial", "Offset"}
# A message that opens, keeps up or closes a stream says what it is under one of these.
_EVENT_KEYS = {"type", "message", "message_type", "metadata"}
_EVENT_KEYS |= {"speechEventType", "speech_event_type", "totalBilledTime", "total_billed_time"}


def stream_of(source: Source, messages: Messages) -> Stream | None:
    """The service whose log this is."""
    for place, message in messages:
        if not _STREAM_KEYS.isdisjoint(message):
            for stream in STREAMS:
                if passages_of(source, stream.vendor, stream.read_message, message, place) is not None:
                    return stream
    return None


def stream_of_phrases(source: Source, messages: Messages) -> Stream | None:
    """The service whose final results these are, if each begins after the one before it."""
    for stream in STREAMS:
        if stream.read_phrase is None:
            continue
        times = [
            (passage.words[0].start, passage.words[-1].end) if passage.words else (passage.start, passage.end)
            for place, message in messages
            if not _STREAM_KEYS.isdisjoint(message)
            for passage in passages_of(source, stream.vendor, stream.read_phrase, message, place) or []
        ]
        if len(times) > 1 and all(end and start and end <= start for (_, end), (start, _) in pairwise(times)):
            return stream
    return None


def read_log(source: Source, stream: Stream, messages: Messages) -> Row:
    finals: list[Passage] = []
    # By channel, the partial result that no final one has followed.
    pending: dict[str | None, str] = {}
    for place, message in messages:
        for passage in _passages(source, stream, message, place):
            if not passage.is_final:
                pending[passage.channel] = passage.text.strip() or pending.get(passage.channel, "")
                continue
            pending.pop(passage.channel, None)
            if finals and passage.is_revision and not finals[-1].is_revision and finals[-1].turn == passage.turn:
                finals.pop()
            finals.append(passage)
    transcript = transcript_of(source, finals)
    if any(pending.values()):
        if not transcript.text:
            raise source.error(
                f"it is a streaming log of {stream.vendor} with partial results but no final one. "
                "Save the messages until the stream has closed."
            )
        source.warn("the log ends on a partial result that never became final. Its words are not scored.")
    source.note(f"read as a streaming log of {stream.vendor}. Only its final results are scored.")
    return whole_file_row(source, transcript)


def _passages(source: Source, stream: Stream, message: Result, place: str) -> list[Passage]:
    refuse_failure(source, message, place)
    for reader in filter(None, (stream.read_message, stream.read_other)):
        if (passages := passages_of(source, stream.vendor, reader, message, place)) is not None:
            return passages
    is_whole_result = "metadata" in message and "results" in message and "message" not in message
    if is_whole_result or (message and _EVENT_KEYS.isdisjoint(message)):
        raise source.error(
            f"this is no message of {stream.vendor}, though the file is its streaming log: {message!s:.200}.", place
        )
    return []
