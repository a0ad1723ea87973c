"""Logs of streaming recognition. Each stretch of speech is there many times, and only its final result counts."""

from dataclasses import dataclass
from itertools import pairwise

from asrscore.metrics.transcripts.transcript import Row
from asrscore.scripts.readers.lines import document
from asrscore.scripts.readers.source import Source
from asrscore.scripts.readers.vendors import (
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
from asrscore.scripts.readers.vendors.failures import refuse_failure
from asrscore.scripts.readers.vendors.fields import Result
from asrscore.scripts.readers.vendors.passages import Passage
from asrscore.scripts.readers.vendors.results import Reader, passages_of
from asrscore.scripts.readers.vendors.segments import transcript_of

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
    return document(source, transcript)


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
