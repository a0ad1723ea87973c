"""How alike two words are spelled, and how alike two phrases look and sound, wherever their words are divided."""

import unicodedata
from itertools import groupby

from rapidfuzz.distance import Indel

# Consonants that are easily taken for each other become one, and Latin vowels go.
_CONSONANTS = str.maketrans("bvdgcqzxjm", "pftkksssjn", "aeiouyhw")
# Comparing takes quadratic time, and this many letters settle it.
_MAX_LETTERS = 2000
_LONGEST_WORD = 200
# The share of their letters that two similar words have in common, in order.
_SIMILAR = 0.65


def likeness(first: str, second: str) -> float:
    """From 0 to 1: the share of their letters that they have in common, averaged with that of their consonants.

    >>> round(likeness("demure", "to me or"), 2), likeness("demure", "")
    (0.67, 0.0)
    """
    first, second = letters_of(first)[:_MAX_LETTERS], letters_of(second)[:_MAX_LETTERS]
    spelling = Indel.normalized_similarity(first, second)
    consonants = _consonants(first), _consonants(second)
    sound = Indel.normalized_similarity(*consonants) if any(consonants) else spelling
    return (spelling + sound) / 2


def word_likeness(one: str, other: str) -> float:
    """From 0 to 1, by spelling alone."""
    return Indel.normalized_similarity(one[:_LONGEST_WORD], other[:_LONGEST_WORD]) if one and other else 0


def are_similar(one: str, other: str) -> bool:
    """
    >>> are_similar("brake", "break"), are_similar("launch", "large")
    (True, False)
    """
    return word_likeness(unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other)) >= _SIMILAR


def letters_of(text: str) -> str:
    """Letters and digits, without case or accents. Hangul's syllables fall into their letters."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _consonants(letters: str) -> str:
    return "".join(letter for letter, _ in groupby(letters.translate(_CONSONANTS)))
