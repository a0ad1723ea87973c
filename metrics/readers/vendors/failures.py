"""Refuses what a service returned in place of a transcript, since scoring it as silence would blame the model.

Such an answer seldom shows which service gave it, so the fields of all services are looked for at once.
"""

from typing import Any

from asrscore.metrics.readers.json_types import JsonObject, first_given, value_at
from asrscore.metrics.readers.source import Source

_FAILED = {"failed", "failure", "error", "rejected", "deleted", "expired", "canceled", "cancelled"}
_UNFINISHED = {"queued", "processing", "inprogress", "running", "notstarted", "pending", "created", "submitted"}
_UNFINISHED |= {"waiting"}
_JOB_STATUS_KEYS = ("status", "Status", "JobStatus", "TranscriptionJobStatus", "CallAnalyticsJobStatus")
_STATUS_KEYS = (*_JOB_STATUS_KEYS, "RecognitionStatus", "type", "message", "message_type")
_ERROR_KEYS = ("error", "Error", "err_msg", "errors", "error_message", "errorMessage", "FailureReason", "failure")
_REASON_KEYS = ("failure_detail", *_ERROR_KEYS, "reason", "description", "detail")
_POINTERS = (
    ("Transcript", "TranscriptFileUri"),
    ("Transcript", "RedactedTranscriptFileUri"),
    ("cloudStorageResult", "uri"),
    ("cloud_storage_result", "uri"),
    ("outputConfig", "gcsUri"),
    ("output_config", "gcs_uri"),
    ("links", "files"),
    ("links", "contentUrl"),
    ("result_url",),
)


def refuse_failure(source: Source, result: JsonObject, place: str = "") -> None:
    """Raises for a saved error, or for a job that failed or had not finished."""
    for job in _jobs(result):
        if reason := failure_reason(job):
            raise source.error(
                f"it holds a failed request, not a transcript: {reason:.200}. Transcribe the audio again.", place
            )
        status = first_given(*map(job.get, _JOB_STATUS_KEYS))
        is_running_operation = "name" in job and value_at(job, "metadata", "@type") and not job.get("done")
        if _state(status) in _UNFINISHED or job.get("done") is False or is_running_operation:
            raise source.error(
                f"it holds a job that had not finished ({status or 'not done'!s:.40}), not a transcript. "
                "Save the result once the job is done.",
                place,
            )


def refuse_pointer(source: Source, result: JsonObject, place: str = "") -> None:
    """Raises if a result with no words gives the address of its transcript."""
    addresses = [value_at(job, *path) for job in _jobs(result) for path in _POINTERS]
    if "metadata" in result:  # A file's entry in Google's batch response.
        addresses.append(result.get("uri"))
    if address := next((address for address in addresses if address and isinstance(address, str)), None):
        # A signed address has its secret in the query.
        raise source.error(
            f"it holds no transcript, only the address of one: {address.partition('?')[0]:.200}. "
            "Download that file and score it.",
            place,
        )


def failure_reason(job: JsonObject) -> str | None:
    """What the service says went wrong, if anything did."""
    failed = [job[key] for key in _STATUS_KEYS if isinstance(job.get(key), str) and _state(job[key]) in _FAILED]
    if not failed and not any(_is_error(job.get(key)) for key in _ERROR_KEYS):
        return None
    return str(next((job[key] for key in _REASON_KEYS if _is_error(job.get(key))), None) or failed[0])


def _jobs(result: JsonObject) -> list[JsonObject]:
    """The result, and the places in it where services describe a job."""
    inner = [result.get(key) for key in ("job", "TranscriptionJob", "CallAnalyticsJob", "response", "detail")]
    if isinstance(files := result.get("values"), list):  # Azure's list of a job's files.
        inner += files
    return [result, *(job for job in inner if isinstance(job, dict))]


def _state(status: Any) -> str:
    state = str(status).lower().replace("_", "")
    return "error" if state in ("autherror", "transcribererror", "quotaexceeded") else state


def _is_error(value: Any) -> bool:
    if isinstance(value, dict):  # Google's status of success may be written out, as a code of 0.
        return any(value.values())
    return (
        bool(value)
        and isinstance(value, str | list)
        and str(value).lower() not in ("none", "null", "false", "ok", "success", "success.")
    )
