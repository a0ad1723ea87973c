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
    """How many of the errors lie only in marks."""
    return sum(differ_in_marks(edit.reference, edit.prediction) for edit in edits if edit.kind != "hit")


def differ_in_marks(reference: str, prediction: str) -> bool:
    """Whether two words differ in their marks, and in nothing else."""
    reference, prediction = _decomposed(reference), _decomposed(prediction)
    return reference != prediction and _bare(reference) == _bare(prediction)


@lru_cache(maxsize=2**16)
def _bare(decomposed: str) -> str:
    return str(_MARK.sub("", decomposed))
