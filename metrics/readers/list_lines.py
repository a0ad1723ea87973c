"""The lines of a list that a person typed: its quotes, comments, bullets and numbering."""

import os
import re
from itertools import pairwise
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.readers.source import Source

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".docx", ".rtf", ".pdf", ".xml", ".yaml", ".yml", ".toml")
_JSON_START = re.compile(r"""\s*[\[{]\s*["'\[\]{}]""")
_QUOTED = re.compile(
    r"""(?<!\w)(?:
        "(?:[^"]|"")*" | [“„][^“„”]*[”“] | «[^«»]*» | 「[^「」]*」 | `[^`]*`
        | ['‘](?!n['’])(?:[^'‘’\t>=]|(?<=\w)['’](?=\w))*['’]  # Not the apostrophes of 'n', or of 'til -> goin'.
    )(?!\w)""",
    re.VERBOSE,
)
# Not the sign of "C#", "Room #5" or "press #", nor that of "#MeToo" after a bullet or a separator.
_COMMENT = re.compile(r"\s(?:#[\s#]|//\s)|(?:(?<=[\w#+%!?])|(?<=[^\W\d][.)]))\s+#[^\W\d]")
# Not the dash of "- -> minus", nor the area code of "(555) 0100".
_BULLET = re.compile(r"[-*+–—] +(?![-=]*>|[ =→])(?:\[[ x]\] )?|[•◦▪‣·●]\s*|(?:\d+\)|\(\d\d?\) |[a-z]\) )\s*(?=\S)")
# German and other languages write ordinals so too, as in "2. Weltkrieg".
_NUMBER = re.compile(r"(\d{1,6})(?:\.(?!\d)|、|:\s| [-–] )\s*(?=\S)")
# Not the comma of "1,000" or "2,5".
COMMA = r"(?<!\d),|,(?!\d)|[，、،]"


class Line(NamedTuple):
    place: str
    text: str


def open_list(path: str, encoding: str) -> Source:
    if not os.path.exists(path):
        raise InputError(f"Cannot read {path}: there is no such file.")
    source = Source(path, "pairs", encoding=encoding)
    if path.lower().endswith(_OTHER_FORMATS):
        raise source.error("a list is not read from this format. Save it as CSV, JSON or plain text.")
    return source


def is_json(source: Source) -> bool:
    return source.path.lower().endswith((".json", ".jsonl")) or bool(_JSON_START.match(source.text))


def filled_lines(source: Source) -> list[Line]:
    return [Line(f"line {number}", text) for number, text in enumerate(source.text.splitlines(), 1) if text.strip()]


def masked(text: str) -> str:
    """The text with its quoted stretches blotted out, so that a search finds nothing in them.

    >>> masked('"a, b", c')
    '______, c'
    """
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def without_comment(text: str, start: int = 0) -> str:
    comment = _COMMENT.search(masked(text.rstrip()), start)
    return text[: comment.start()] if comment else text


def cut(text: str, separator: str) -> list[str]:
    """The parts between the matches of a pattern outside quotes."""
    bounds = [0, *(at for match in re.finditer(separator, masked(text)) for at in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


def unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(text) else text


def without_markers(source: Source, lines: list[Line]) -> list[Line]:
    """The lines without bullets and numbering, and without a heading such as "Drugs:" above those."""
    marked = [bool(_BULLET.match(text) or _NUMBER.match(text)) for _, text in lines] + [False]
    lines = [line for at, line in enumerate(lines) if marked[at] or not (marked[at + 1] and line.text.endswith(":"))]
    numbers = [int(match[1]) if (match := _NUMBER.match(text)) else None for _, text in lines]
    steps = sum(a is not None and b == a + 1 for a, b in pairwise(numbers))
    is_numbered = len(numbers) > 1 and all(a is not None and b is not None and a < b for a, b in pairwise(numbers))
    if not is_numbered and (steps > 1 or (steps and numbers.count(None) < 2)):
        place, text = lines[numbers.index(None)]
        raise source.error(
            f"{text!r:.60} has no number, unlike other lines. Number it too, or put '# ' before it if it is a title. "
            "If those numbers belong to their phrases, put the phrases in quotes.",
            place,
        )
    marker = _NUMBER if is_numbered else _BULLET
    return [Line(place, text[match.end() :] if (match := marker.match(text)) else text) for place, text in lines]
