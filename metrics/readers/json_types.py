"""Decodes the JSON of other programs into msgspec types, strictly for transcripts and leniently for the rest.

A transcript that is missing or is not text raises `MalformedError`. Times, speakers and lists of words only add
detail to it, so a value of the wrong type there is taken as unknown.
"""

import contextlib
import json
import math
import re
from typing import Any, Generic, TypeVar, get_args

import msgspec

from asrscore.metrics.corpus.seconds import plain_seconds, seconds_in

T = TypeVar("T")

JsonObject = dict[str, Any]
# Objects, each after its place in the file, such as "line 3".
PlacedObjects = list[tuple[str, JsonObject]]
# Fields that take any value, and are read with `seconds`, `label` and `probability`.
Time = Any
Label = Any
Probability = Any

MILLISECONDS = 1000

# A service's time is a plain count of its own unit. A clock time, a comma or a unit would need a guess.
_NOT_A_COUNT = re.compile("[:,s]")
# In seconds. A greater number is no time in a recording.
_LONGEST = 10**12
# Language models put a code fence around it.
_JSON_TEXT = re.compile(r'(?:```json)?\s*(?=(?:\[\s*)?\{\s*")')
"""
>>> [bool(_JSON_TEXT.match(text)) for text in ('{ "a": 1}', '```json [{"a": 1}]```', '[noise] so', '{ a / b }')]
[True, True, False, False]
"""


class MalformedError(Exception):
    """A value lacks the shape of the format that it was recognized as. The message names the field."""


class First(msgspec.Struct, Generic[T], array_like=True):
    """A list that must have a first item, such as the best of the alternatives. The others are not looked at."""

    first: T


class Details(tuple[T, ...]):
    """An optional list of objects, such as a transcript's words. Any other value counts as an empty list."""


def decode(value: Any, shape: type[T], at: str = "") -> T:
    """`at` names the field that holds the value, for the message.

    >>> decode(["best", 2], First[str]).first, decode(None, Details[JsonObject])
    ('best', ())
    """
    try:
        return msgspec.convert(value, shape, dec_hook=_decode_details)
    except UnicodeEncodeError:
        raise MalformedError("the name of a field is not valid Unicode") from None
    except msgspec.ValidationError as error:
        # Each list of details on the way adds its own path, the innermost first.
        cause, *paths = str(error).split(" - at ")
        path = (at + "".join(part.strip("`$") for part in reversed(paths))).lstrip(".")
        cause = cause[0].lower() + cause[1:]
        raise MalformedError(f"{cause} at `{path}`" if path else cause) from None


def _decode_details(shape: Any, value: Any) -> Details[Any]:
    (item,) = get_args(shape)
    try:
        return Details(msgspec.convert(objects_at(value) or [], list[item], dec_hook=_decode_details))  # type: ignore[valid-type]
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None  # msgspec adds the list's own path to a ValueError.


def decoded(value: Any) -> Any:
    """Vosk, Azure and others give a result as JSON text, which people then save as JSON again."""
    if isinstance(value, str) and (start := _JSON_TEXT.match(value)):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value[start.end() :].rstrip().removesuffix("```"))
    return value


def value_at(value: Any, *path: str) -> Any:
    """Looks into a value whose shape is not known yet. None if the path leads nowhere.

    >>> value_at({"job": {"id": 7}}, "job", "id"), value_at({"job": 7}, "job", "id")
    (7, None)
    """
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects_at(value: Any, *path: str) -> list[JsonObject] | None:
    """As `value_at`, but None for anything other than a list of objects."""
    value = value_at(value, *path)
    return value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else None


def first_given(*values: Any) -> Any:
    """The first that is not None, for a field that goes by several names."""
    return next((value for value in values if value is not None), None)


def label(value: Label) -> str | None:
    """The name or the number of a speaker, a channel or a recording, as text."""
    return str(value) if isinstance(value, str | int) and value != "" else None


def probability(value: Probability) -> float | None:
    """None if it is not given, and NaN if it is no number. Only the measure that needs it checks its range.

    >>> [probability(value) for value in ("0.5", 7, None, "high", True)]
    [0.5, 7.0, None, nan, nan]
    """
    if value is None or value == "":
        return None
    return math.nan if isinstance(value, bool) else plain_seconds(value)


def seconds(value: Time, per_second: int = 1) -> float | None:
    """None if the time is not given, which some services say with -1. NaN if it is no time, so that a warning follows.

    >>> seconds("1.5"), seconds(1500, MILLISECONDS), seconds(None), seconds(-1), seconds("soon")
    (1.5, 1.5, None, None, nan)
    """
    if value is None or value == "":
        return None
    if isinstance(value, str) and not _NOT_A_COUNT.search(value):
        value = seconds_in(value)
    if not isinstance(value, int | float) or not abs(value) < _LONGEST * per_second:
        return math.nan
    return value / per_second if value >= 0 else None


def audio_seconds(value: Time, per_second: int = 1) -> float | None:
    """The duration of the audio. No word's place depends on it, so one that is no number is merely unknown."""
    number = seconds(value, per_second)
    return None if number is None or math.isnan(number) else number


def start_and_end(start: Time, duration: Time, per_second: int = 1) -> tuple[float | None, float | None]:
    """In seconds. A negative duration gives an end before the start, so that a warning follows."""
    sign = -1 if isinstance(duration, int | float) and duration < 0 else 1
    start, duration = seconds(start, per_second), seconds(-duration if sign < 0 else duration, per_second)
    if start is None or duration is None:
        return start, None
    return start, round(start + sign * duration, 7)
