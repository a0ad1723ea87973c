"""Tells a run of wrong words that resembles the reference from one that was made up."""

import unicodedata

from asrscore.metrics.alignment.likeness import letters_of, likeness
from asrscore.normalizers.writing import is_mostly_unspaced

# Unrelated phrases have more in common the longer they are, so the likeness that is needed rises with the letters.
_LEAST_LIKENESS, _MOST_LIKENESS = 0.35, 0.55
_LETTERS_FOR_MOST = 50
# About a word or a name.
_SHORT_LETTERS = 12
# One Han character is about three letters of an alphabet.
_MAX_GROWTH = 3


def is_misheard(reference: str, prediction: str) -> bool:
    """
    >>> is_misheard("contrivance whereby", "con drive ins where by"), is_misheard("goodbye", "thanks for watching")
    (True, False)
    """
    said, written = letters_of(reference), letters_of(prediction)
    if not said:
        return False
    if _spelling_hides_sound(said, written) and len(written) <= min(_SHORT_LETTERS, _MAX_GROWTH * len(said)):
        return True
    length = min(len(written) / _LETTERS_FOR_MOST, 1)
    return likeness(said, written) >= _LEAST_LIKENESS + length * (_MOST_LIKENESS - _LEAST_LIKENESS)


def _spelling_hides_sound(said: str, written: str) -> bool:
    """Homophones in Han share no character, nor do a name and its transliteration."""
    return is_mostly_unspaced(said) or is_mostly_unspaced(written) or _scripts(said).isdisjoint(_scripts(written))


def _scripts(letters: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(letters)}
