"""The recogs files of icefall: for each cut, a line with its reference and one with its prediction."""

import ast
import re

from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.source import Source

_LINE = re.compile(r"(?P<id>[^\t]+):\s+(?P<key>ref|hyp|timestamp_ref|timestamp_hyp)=(?P<value>.*)")
r"""
>>> _LINE.fullmatch("u1-0:\thyp=['COME', 'IN']").groups()
('u1-0', 'hyp', "['COME', 'IN']")
"""
_FIRST_LINE = re.compile(r"[^\t\n]+:[ \t,;|]+\"?(?:ref|hyp)=")


def is_recogs(source: Source) -> bool:
    """Also true if another separator has replaced the tab, so that the file is refused, not scored as speech."""
    return bool(_FIRST_LINE.match(source.text[:1000].lstrip()))


def read_recogs(source: Source) -> list[Row]:
    cuts: dict[str, dict[str, Transcript]] = {}
    for number, line in enumerate(source.lines, 1):
        place = f"line {number}"
        if not line.strip():
            continue
        if not (match := _LINE.fullmatch(line.strip())):
            raise source.error("expected an id, a colon, and then ref= or hyp=.", place)
        if match["key"] in ("ref", "hyp"):
            sides = cuts.setdefault(match["id"], {})
            if match["key"] in sides:
                raise source.error(f"{match['id']!r:.80} has a second {match['key']}=.", place)
            sides[match["key"]] = Transcript(_text(match["value"], source, place))
    for cut, sides in cuts.items():
        if len(sides) < 2:
            raise source.error(f"{cut!r:.80} needs both a ref= and a hyp= line. Is the file cut short?")
    return [Row(cut, sides["ref"], sides["hyp"]) for cut, sides in cuts.items()]


def _text(value: str, source: Source, place: str) -> str:
    """Most recipes print a Python list of words or characters, and some the text itself."""
    if not value.startswith(("['", '["', "[]")):
        return value
    try:
        return " ".join(ast.literal_eval(value))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise source.error(f"{value!r:.60} is not a whole list of words.", place) from None
