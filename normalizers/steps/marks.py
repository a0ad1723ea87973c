"""Compares the accents and other marks of two words that face each other."""

import unicodedata
from collections.abc import Callable, Mapping

import regex

from asrscore.normalizers.engine.word_pairs import Word
from asrscore.normalizers.engine.writing import graphemes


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


_STROKE = "\u0338"
# Letters that Unicode does not take apart, and the cedilla that is typed for a comma below.
_IN_PARTS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ß": "ss", "\u0326": "\u0327"}
    | {letter: plain + _STROKE for letter, plain in zip("øłđðħı", "olddhi", strict=True)}
)


def foreign_letter_test(own_letters: str) -> Callable[[str], object]:
    """Builds the search for a marked Latin letter that is none of a language's own.

    >>> [word for word in ("Erdoğan", "Été", "1º") if foreign_letter_test("é")(word)]
    ['Erdoğan']
    """
    own = regex.escape(own_letters + own_letters.upper())
    pattern = rf"[[\p{{Latin}}&&\p{{LC}}]--[a-zA-Zß{own}]]|[\u0300-\u036f](?<=\p{{Latin}}.)"
    search: Callable[[str], object] = regex.compile(pattern, regex.V1).search
    return search


def is_name_without_accents(is_foreign: Callable[[str], object], word: Word, other: Word) -> bool:
    """Tells whether the two are one foreign name, of which a side leaves accents out. Either may have the capital."""
    if not is_foreign(word.text) and not is_foreign(other.text):
        return False
    letters, other_letters = _letters_in_parts(word.text), _letters_in_parts(other.text)
    if len(letters) != len(other_letters):
        return False
    # A letter that both sides marked, and in different ways, is another letter.
    if not all(one <= two or two <= one for one, two in zip(letters, other_letters, strict=True)):
        return False
    return _is_capitalized(word.written) or _is_capitalized(other.written)


def _letters_in_parts(word: str) -> list[set[str]]:
    return [set(letter) for letter in graphemes(unicodedata.normalize("NFD", word).translate(_IN_PARTS))]


def _is_capitalized(written: str) -> bool:
    return not written.islower() and not written.isupper()
