"""Splits text into words or characters, in scripts with and without spaces."""

import re
from functools import lru_cache

import regex

# Scripts that put no spaces between words, with the Japanese length and repetition marks.
UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\p{Tibetan}\p{Yi}\p{Tai_Tham}\p{Tai_Le}\p{New_Tai_Lue}\p{Tai_Viet}\p{Javanese}\p{Balinese}"
)

_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
# `str.split` also takes four control characters for white space.
_MIXED_UNIT = regex.compile(rf"[{UNSPACED}]|[^\s\x1c-\x1f{UNSPACED}]+")
NEEDLESS_SPACE = regex.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_GRAPHEME = regex.compile(r"\X")


@lru_cache(maxsize=1)
def words_of(text: str) -> list[str]:
    """Splits a text at white space. Do not change the list.

    The last result is cached, because several steps in a row split the same text.
    """
    return text.split()


def mixed_units(text: str) -> list[str]:
    """Splits a text into the characters of unspaced scripts and the words of all others.

    >>> mixed_units("我用 Python 写code")
    ['我', '用', 'Python', '写', 'code']
    """
    return list(_MIXED_UNIT.findall(text))


def graphemes(text: str) -> list[str]:
    """Splits a text into the characters that a reader sees, each with its combining marks.

    >>> graphemes("किताब")
    ['कि', 'ता', 'ब']
    """
    return list(_GRAPHEME.findall(text))


def is_mostly_unspaced(text: str) -> bool:
    """Tells whether more than half of the characters belong to scripts without spaces."""
    return not text.isascii() and 2 * len(_UNSPACED_CHARACTER.findall(text)) > len(text)


TWO_CAPITALS = re.compile("[A-Z]{2}")


def is_shouted(text: str) -> bool:
    """Tells whether this is a sentence in capitals, in which they mark no acronym."""
    return text.isupper() and len(text.split(maxsplit=2)) > 2


def close_up(text: str) -> str:
    """Removes the spaces beside characters of unspaced scripts.

    >>> close_up("我 用 New York 时间")
    '我用New York时间'
    """
    return str(NEEDLESS_SPACE.sub("", text))
