"""Typed fields of a vendor's JSON. A transcript of the wrong type is an error, and a time of the wrong type NaN."""

import math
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
    """None if it is not given, which some say with -1. NaN if it is no time, to be warned of once its place is known.

    >>> seconds("1.5"), seconds(1500, MILLISECONDS), seconds(None), seconds(-1), seconds("soon")
    (1.5, 1.5, None, None, nan)
    """
    if value is None or value == "":
        return None
    try:
        number = float(value) / per_second
    except (TypeError, ValueError, OverflowError):
        return math.nan
    if not abs(number) < 1e12:
        return math.nan
    return number if number >= 0 else None


def length(value: Any, per_second: int = 1) -> float | None:
    """Of the audio. No word's place depends on it, so one that is no number is only unknown."""
    number = seconds(value, per_second)
    return None if number is None or math.isnan(number) else number


def span(start: Any, duration: Any, per_second: int = 1) -> tuple[float | None, float | None]:
    """The start and the end, in seconds."""
    sign = -1 if isinstance(duration, int | float) and duration < 0 else 1
    start, duration = seconds(start, per_second), seconds(-duration if sign < 0 else duration, per_second)
    if start is None or duration is None:
        return start, None
    return start, round(start + sign * duration, 7)
