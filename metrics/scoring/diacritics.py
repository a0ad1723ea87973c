"""Word errors that lie only in tone marks or diacritics. One such mark can make another word: má, mà, ma."""

from collections.abc import Sequence
from functools import lru_cache, partial
from unicodedata import normalize

import regex

from asrscore.metrics.alignment.edits import Edit

# Unicode's Diacritic property has accents, tones and Arabic and Hebrew points, but not Thai or Indic vowel signs.
_MARK = regex.compile(r"[\p{Diacritic}&&\p{Mn}]", regex.V1)
"""
>>> _MARK.sub("", normalize("NFD", "má कि"))
'ma कि'
"""
_decomposed = partial(normalize, "NFD")


def has_marks(text: str) -> bool:
    return not text.isascii() and bool(_MARK.search(_decomposed(text)))


def may_have_errors(units: Sequence[str]) -> bool:
    """Whether any two of a row's units differ only in their marks. Far quicker than aligning the row."""
    spellings = {"", *map(_decomposed, set(units))}
    return len({*map(_bare, spellings)}) < len(spellings)


def count_errors(edits: list[Edit]) -> int:
    pairs = ((_decomposed(edit.reference), _decomposed(edit.prediction)) for edit in edits if edit.kind != "hit")
    return sum(reference != prediction and _bare(reference) == _bare(prediction) for reference, prediction in pairs)


@lru_cache(maxsize=2**16)
def _bare(decomposed: str) -> str:
    return str(_MARK.sub("", decomposed))
