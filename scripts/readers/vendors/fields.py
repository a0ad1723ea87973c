"""Typed fields of a vendor's JSON. A transcript of the wrong type is an error, and a time of the wrong type unknown."""

from typing import Any

Result = dict[str, Any]

MILLISECONDS = 1000


def member(parent: Any, *path: str) -> Any:
    """
    >>> member({"job": {"id": 7}}, "job", "id"), member({"job": 7}, "job", "id")
    (7, None)
    """
    for key in path:
        parent = parent.get(key) if isinstance(parent, dict) else None
    return parent


def first_of(parent: Result, *keys: str) -> Any:
    """For a field that a vendor's SDKs spell in several ways."""
    return next((parent[key] for key in keys if parent.get(key) is not None), None)


def objects(parent: Any, key: str) -> list[Result] | None:
    value = member(parent, key)
    return value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else None


def text_of(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value


def label(value: Any) -> str | None:
    """A speaker's or a channel's name or number."""
    return str(value) if isinstance(value, str | int) and value != "" else None


def seconds(value: Any, per_second: int = 1) -> float | None:
    """
    >>> seconds("1.5"), seconds(1500, MILLISECONDS), seconds(None), seconds("nan")
    (1.5, 1.5, None, None)
    """
    try:
        number = float(value) / per_second
    except (TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number < 1e12 else None


def span(start: Any, duration: Any, per_second: int = 1) -> tuple[float | None, float | None]:
    """The start and the end, in seconds."""
    start, duration = seconds(start, per_second), seconds(duration, per_second)
    if start is None or duration is None:
        return start, None
    return start, round(start + duration, 7)
