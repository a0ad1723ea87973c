"""The saved JSON results of speech services. Each gives its best alternative, as it is shown to people."""

from dataclasses import replace
from typing import Any

from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.transcript import Row
from asrscore.normalizers.errors import warn
from asrscore.scripts.readers.lines import document, lines_joined
from asrscore.scripts.readers.source import Source

Result = dict[str, Any]
# A result's texts by channel; None if the result is not that vendor's.
Channels = list[list[str]] | None

_WHISPER_KEYS = {"segments", "words", "chunks", "usage", "logprobs", "language", "duration"}


def read_result(source: Source, result: Any) -> Row | None:
    """None if it is no vendor's result."""
    if not isinstance(result, dict):
        return None
    if failure := _failure(result):
        raise source.error(f"it holds a failed request, not a transcript: {failure!s:.200}")
    for vendor, reader in VENDORS.items():
        try:
            if (channels := reader(result)) is None:
                continue
            row = document(source, lines_joined(text for channel in channels for text in channel), _duration(result))
        except (LookupError, TypeError, AttributeError):
            raise source.error(
                f"it looks like a result of {vendor}, but its transcript is missing or not text."
            ) from None
        if sum(map(any, channels)) > 1:
            warn(f"{source.name} has several channels. They are scored one after another, not in order of time.")
        return row
    return None


def read_batch(source: Source, result: Result) -> list[Row]:
    """Google's batch response, which has a result for each audio file's address. Empty for anything else."""
    response = result.get("response", result)
    files = response.get("results") if isinstance(response, dict) else None
    if not isinstance(files, dict) or not all("://" in address for address in files):
        return []
    rows = []
    for address, entry in files.items():
        if (row := read_result(source, entry)) is None:
            raise source.error(f"it has no transcript of {address}. Read the file that the batch wrote for it.")
        rows.append(replace(row, id=address, is_whole_file=len(files) == 1))
    return rows


def _whisper(result: Result) -> Channels:
    if not result.keys() & {"text", "segments", "systeminfo"}:
        return None
    if pick_column(result, "id") or pick_column(result, "prediction"):  # A row of a table.
        return None
    if isinstance(result.get("text"), str):
        is_result = len(result) == 1 or result.keys() & _WHISPER_KEYS
        return [[result["text"]]] if is_result and pick_column(result, "reference") == "text" else None
    # WhisperX and whisper.cpp save only the segments.
    segments = _objects(result, "transcription" if "systeminfo" in result else "segments")
    if segments and not segments[0].keys() & {"start", "offsets"}:
        return None
    return None if segments is None else [[segment["text"] for segment in segments]]


def _deepgram(result: Result) -> Channels:
    channels = _objects(result.get("results"), "channels")
    return None if channels is None else [[channel["alternatives"][0]["transcript"]] for channel in channels]


def _amazon(result: Result) -> Channels:
    transcripts = _objects(result.get("results"), "transcripts")
    return None if transcripts is None else [[transcripts[0]["transcript"]]]


def _google(result: Result) -> Channels:
    # A long-running operation wraps the response, and so does a file's entry in a batch.
    for wrapper in ("response", "inlineResult", "inline_result", "transcript"):
        if isinstance(result.get(wrapper), dict):
            result = result[wrapper]
    portions = _objects(result, "results") or []
    # Google leaves out whatever is empty, so silence has no "results" at all.
    billed = result.keys() & {"totalBilledTime", "total_billed_time"} or _billed_duration(result)
    if not (billed or any("alternatives" in portion for portion in portions)):
        return None
    channels: dict[Any, list[str]] = {}
    for portion in portions:
        best = (portion.get("alternatives") or [{}])[0]
        channels.setdefault(portion.get("channelTag", portion.get("channel_tag")), []).append(
            best.get("transcript", "")
        )
    return list(channels.values())


def _billed_duration(result: Result) -> bool:
    metadata = result.get("metadata")
    return isinstance(metadata, dict) and bool(metadata.keys() & {"totalBilledDuration", "total_billed_duration"})


def _azure(result: Result) -> Channels:
    # Batch transcription, fast transcription, and short audio in its simple or detailed form.
    for key, text in (("combinedRecognizedPhrases", "display"), ("combinedPhrases", "text")):
        if (phrases := _objects(result, key)) is not None:
            return [[phrase[text]] for phrase in phrases]
    if "RecognitionStatus" not in result:
        return None
    if result["RecognitionStatus"] in ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout"):
        return []
    return [[result["DisplayText"] if "DisplayText" in result else result["NBest"][0]["Display"]]]


VENDORS = {
    "Deepgram": _deepgram,
    "Amazon Transcribe": _amazon,
    "Google Speech-to-Text": _google,
    "Azure Speech": _azure,
    "Whisper or OpenAI": _whisper,
}


def _failure(result: Result) -> Any:
    """What a service saved in place of a transcript. Scoring it as silence would blame the model."""
    if result.get("status") == "FAILED" or result.get("RecognitionStatus") == "Error":
        return result.get("status") or "Error"
    if result.keys() <= {"error", "name", "done", "metadata", "err_code", "err_msg", "request_id"}:
        return result.get("error") or result.get("err_msg")
    return None


def _objects(parent: Any, key: str) -> list[Result] | None:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else None


def _duration(result: Result) -> float | None:
    metadata = result.get("metadata")
    for value, per_second in (
        (result.get("duration"), 1),
        (metadata.get("duration") if isinstance(metadata, dict) else None, 1),
        (result.get("durationMilliseconds"), 1000),
        (result.get("durationInTicks"), 10_000_000),
    ):
        if isinstance(value, int | float) and 0 <= value < 1e18:
            return value / per_second
    return None
