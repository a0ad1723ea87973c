"""Users' texts as the page carries them: cut to a bound, and with control characters spelled out."""

from collections.abc import Callable
from itertools import accumulate

from asrscore.scripts.reports.html.parts import clipped
from asrscore.scripts.reports.plain import printable

# In characters. That is over three hours of speech.
_MAX_TEXT = 200_000


def label(value: object) -> str:
    return printable(clipped(value))


def raw(text: str) -> str:
    rest = f" [{len(text) - _MAX_TEXT:,} more characters are left out]" if len(text) > _MAX_TEXT else ""
    return printable(text[:_MAX_TEXT]) + rest


def script_length(text: str) -> int:
    """JavaScript counts in UTF-16."""
    return len(text) if text.isascii() and text.isprintable() else len(printable(text).encode("utf-16-le")) // 2


def script_offsets(text: str) -> Callable[[int], int]:
    r"""From an offset in the text to the same place in `raw(text)`.

    >>> list(map(script_offsets("a😀\x1bb"), range(5)))
    [0, 1, 3, 7, 8]
    """
    kept = text[:_MAX_TEXT]
    offsets = range(len(kept) + 1) if script_length(kept) == len(kept) else [0, *accumulate(map(script_length, kept))]
    return lambda offset: offsets[min(offset, len(kept))]
