"""Compares the accents and other marks of two words that face each other."""

from collections.abc import Mapping

from asrscore.normalizers.engine.word_pairs import Word


def leaves_marks_out(marked: Mapping[str, str], word: Word, other: Word) -> bool:
    """Tells whether one word is the other with some marks left out. `marked` has the letters behind each plain one.

    Malagasy "làlana" and "lalàna" each have a mark that the other lacks, and are different words.
    """
    return _lacks_marks(marked, word.text, other.text) or _lacks_marks(marked, other.text, word.text)


def _lacks_marks(marked: Mapping[str, str], word: str, other: str) -> bool:
    if len(word) != len(other):
        return False
    pairs = zip(word, other, strict=True)
    return all(letter == opposite or opposite in marked.get(letter, "") for letter, opposite in pairs)
