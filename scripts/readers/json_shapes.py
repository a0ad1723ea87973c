"""Tells a map of ids to transcripts from a service's answer that holds no transcript."""

import re
from typing import Any

from asrscore.normalizers.errors import InputError
from asrscore.scripts.readers.source import Source

# What the fields of a response are called, and recordings are not.
_FIELD_NAMES = """
api at body cause code codes content created data description detail details done duration err error errors
exception failure fault format href http id info instance job jobs key kind language link links location message
messages meta metadata model msg name object ok on operation output payload progress reason request response result
results self state status success task time timestamp title token trace traceback transcript transcription type
upload uri url value version warning warnings
"""
_FIELD_WORDS = frozenset(_FIELD_NAMES.split())
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]")
"""
>>> _KEY_WORD.findall("HTTPStatusCode"), _KEY_WORD.findall("err_msg"), _KEY_WORD.findall("job12")
(['HTTP', 'Status', 'Code'], ['err', 'msg'], ['job', '1', '2'])
"""


def has_ids_as_keys(value: dict[str, Any]) -> bool:
    """
    >>> has_ids_as_keys({"utt1": "hello"}), has_ids_as_keys({"errorMessage": "Invalid API key"})
    (True, False)
    """
    fields = sum(map(_is_field, value))
    is_mixed = len({type(member) for member in value.values()} - {list, type(None)}) > 1
    if value.keys() & {"id", "status"} or (fields and is_mixed):
        return False
    return not value or 2 * fields < len(value)


def unknown_shape(source: Source, value: dict[str, Any]) -> InputError:
    texts = {name: member for name, member in value.items() if isinstance(member, str)}
    found = ", ".join(f"{name!r:.40}: {_outline(member)}" for name, member in list(value.items())[:8])
    cure = f"If one of these is the transcript, name it with --{source.side}-column. " if texts else ""
    return source.error(
        f"it is no result of a known service, and no map of ids to transcripts. It holds {{{found}}}. "
        f'{cure}Transcripts can be saved as rows, such as {{"id": "a", "text": "hello"}}.'
    )


def _is_field(key: str) -> bool:
    words = _KEY_WORD.findall(key)
    return bool(words) and all(word.lower() in _FIELD_WORDS for word in words)


def _outline(value: Any) -> str:
    if isinstance(value, dict):
        return f"an object with {list(value)!r:.100}"
    return "a list" if isinstance(value, list) else f"{value!r:.100}"
