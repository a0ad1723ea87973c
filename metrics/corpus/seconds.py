"""Parses times and durations into seconds, as subtitles, tables, programs and people write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from asrscore.errors import InputError

# A clock time with or without its hours and its fraction, such as 1:02:03.5 or 02:03.
TIME = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,:]\d{1,6})?"
# How people, spreadsheets, pandas and databases write that a duration is not known.
_UNKNOWN = frozenset(["", "-", "–", "—", "?", "n/a", "#n/a", "na", "<na>", "nan", "none", "null", "\\n", "unknown"])
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3} ?s?")
"""
>>> [text for text in ("1,234", "12,345 s", "0,234", "1,23", "1234,567") if _MAY_BE_THOUSANDS.fullmatch(text)]
['1,234', '12,345 s']
"""


def seconds_of(time: str) -> float:
    """The seconds of a text that is known to be a clock time or a decimal number.

    >>> seconds_of("01:02:03,5"), seconds_of("02:03.250"), seconds_of("00:00:01:500"), seconds_of("2.5")
    (3723.5, 123.25, 1.5, 2.5)
    """
    parts = re.split("[:.,]", time)
    fraction = parts.pop() if len(parts) == 4 or not time.replace(":", "").isdigit() else "0"
    seconds = 0
    for part in parts:
        seconds = 60 * seconds + int(part)
    return float(f"{seconds}.{fraction}")


def seconds_in(cell: Any) -> float:
    """The seconds in a table's cell, or NaN if it holds no time. A comma is taken for a decimal point.

    >>> seconds_in("1,5"), seconds_in("00:01:02.5"), seconds_in("2 s"), seconds_in("soon")
    (1.5, 62.5, 2.0, nan)
    """
    text = _text_of(cell)
    if ":" in text and re.fullmatch(TIME, text):
        return seconds_of(text)
    return plain_seconds(text.removesuffix("s").replace(",", "."))


def plain_seconds(value: Any) -> float:
    """Seconds that a program wrote, as a number or as its digits. Anything else gives NaN.

    >>> plain_seconds(2), plain_seconds("1.50"), plain_seconds("1,5"), plain_seconds(None)
    (2.0, 1.5, nan, nan)
    """
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def read_durations(column: Sequence[Any]) -> list[float | str | None]:
    """Seconds, or None where they are missing. Anything else stays text, and is an error only where it is needed.

    "1,234" may be a thousand times as long as it seems, unless another value shows that the comma is decimal.

    >>> read_durations([2, "n/a", "soon", "1,234"]), read_durations(["1,5", "1,234"])
    ([2.0, None, 'soon', '1,234'], [1.5, 1.234])
    """
    with_commas = (_text_of(cell) for cell in column if isinstance(cell, str) and "," in cell)
    has_decimal_comma = any(not _MAY_BE_THOUSANDS.fullmatch(text) and seconds_in(text) >= 0 for text in with_commas)
    return [_duration(cell, has_decimal_comma) for cell in column]


def checked_durations(column: Sequence[Any], name: str) -> list[float | None]:
    """As `read_durations`, but a value that cannot be read is an error. `name` is that of the column."""
    checked = []
    for row, value in enumerate(read_durations(column)):
        if isinstance(value, str):
            cause = f"expected a number of seconds, got {value!r:.40}."
            if _MAY_BE_THOUSANDS.fullmatch(value):
                cause = f"{value!r} may mean {value.replace(',', '.')} or {value.replace(',', '')}. Write one of those."
            raise InputError(cause, row=row, column=name)
        checked.append(value)
    return checked


def _duration(cell: Any, has_decimal_comma: bool) -> float | str | None:
    if type(cell) is float and 0 <= cell < math.inf:
        return cell
    # A tensor's text is not that of its number.
    text = _text_of(cell.item() if getattr(cell, "ndim", None) == 0 else cell)
    if text.lower() in _UNKNOWN:
        return None
    if "," in text and not has_decimal_comma:
        return text
    seconds = seconds_in(text)
    return seconds if 0 <= seconds < math.inf else text


def _text_of(cell: Any) -> str:
    return unicodedata.normalize("NFKC", str(cell)).strip()
