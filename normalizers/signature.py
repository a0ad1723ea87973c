"""Writes a normalizer as fields of a signature, and builds it again from them without importing any code."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from asrscore.errors import InputError
from asrscore.normalizers.normalizer import MATCH_READINGS, Normalizer
from asrscore.normalizers.steps.custom import digest

# Longer word lists are named by a digest, to keep the signature to a line.
_MAX_INLINE = 400
_READING_LIBRARIES = ("sudachipy", "sudachidict-small")


def normalizer_fields(normalizer: Normalizer) -> dict[str, str]:
    """Returns all that decides the output of a normalizer, with the versions of the libraries that it uses."""
    preset = normalizer.base
    added = normalizer.steps[len(normalizer.steps) - len(tuple(normalizer.add)) :]
    libraries = preset.libraries + (_READING_LIBRARIES if MATCH_READINGS in normalizer.add else ())
    fields = {
        "norm": preset.signed_as or preset.name,
        "rules": preset.rules,
        "strict": "yes" if normalizer.strict else "",
        "skip": ",".join(normalizer.skip),
        "add": ",".join(quote(name, safe="@") for name in added),
        "replace": _encode(normalizer.replacements),
        "equal": _encode(normalizer.equivalents),
        **{library: _version(library) for library in libraries},
    }
    return {key: value for key, value in fields.items() if value}


def normalizer_from_fields(fields: Mapping[str, str]) -> Normalizer:
    """Raises InputError for a field with "@", which only identifies something and does not hold it."""
    is_from_outside = "@" in fields["norm"] + fields.get("add", "")
    if is_from_outside or any(fields.get(key, "").startswith("@") for key in ("replace", "equal")):
        raise InputError(
            "This signature names a function, a language file or a long word list, which it cannot hold. "
            "Give that normalizer beside the signature, and it will be checked against it."
        )
    try:
        replacements, equivalents = (json.loads(unquote(fields.get(key, "[]"))) for key in ("replace", "equal"))
        replacements, equivalents = dict(replacements), list(map(tuple, equivalents))
    except (ValueError, TypeError, RecursionError):
        raise InputError("The word lists in this signature are damaged.") from None
    return Normalizer(
        fields["norm"],
        strict="strict" in fields,
        skip=filter(None, fields.get("skip", "").split(",")),
        add=filter(None, fields.get("add", "").split(",")),
        replacements=replacements,
        equivalents=equivalents,
    )


def _encode(groups: Any) -> str:
    if not groups:
        return ""
    text = quote(json.dumps(groups, separators=(",", ":"), ensure_ascii=False), safe="[],", errors="replace")
    return text if len(text) <= _MAX_INLINE else f"@{digest(text)}"


@cache
def _version(distribution: str) -> str:
    from importlib.metadata import version

    return version(distribution)
