"""Users' text, made safe for a terminal."""

import re

# Control characters, which carry escape codes, and the overrides that reorder what follows them.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
r"""
>>> _ACTIVE.findall("a\x1b[31m\tb\u202e\n")
['\x1b', '\u202e']
"""


def printable(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
