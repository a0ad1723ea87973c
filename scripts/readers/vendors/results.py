"""Which vendor wrote a result, and its transcript: the best alternative, as it is shown to people."""

from collections.abc import Callable
from typing import Any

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
from asrscore.scripts.readers.vendors.failures import refuse_failure, refuse_pointer
from asrscore.scripts.readers.vendors.fields import MILLISECONDS, Result, length, member
from asrscore.scripts.readers.vendors.passages import Passages
from asrscore.scripts.readers.vendors.segments import transcript_of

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
            return document(source, transcript, _duration(result))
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
