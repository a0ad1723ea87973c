"""Counts the vowel and stress marks that both sides wrote, and wrote differently.

Writers usually leave these marks out, so earlier steps take them off. But "كتبتَ" is not "كتبتِ", nor "за́мок" "замо́к".
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import regex

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.word_pairs import Word, matching_words

# Tatweel and the apostrophe are modifier letters, and carry no marks of their own.
_LETTER = regex.compile(r"[\p{Ll}\p{Lu}\p{Lo}](?P<marks>[\p{M}\u0640]*+)")

# A letter takes one mark of each group.
_ARABIC_GROUPS = ("\u064b\u064c\u064d\u064e\u064f\u0650\u0652",)
_HEBREW_GROUPS = (
    "\u05b0\u05b1\u05b2\u05b3\u05b4\u05b5\u05b6\u05b7\u05b8\u05b9\u05bb",  # vowels
    "\u05c1\u05c2",  # the dots of shin and sin
    "\u05bc\u05bf",  # dagesh and rafe
)
_STRESS = frozenset("\u0300\u0301")
_SAME_MARKS = {
    # Tanween stands on a final alif or on the letter before it, which may then have a fatha.
    re.compile("\u064e?(\u0651?)([اى])\u064b"): "\u064b\\1\\2",
    re.compile("\u06e1"): "\u0652",  # the sukun of the Quran
    re.compile("\u05c7"): "\u05b8",  # qamats qatan
    re.compile("\u05ba"): "\u05b9",  # holam haser
    # The dot in a vav without a vowel is the vowel of qubuts.
    re.compile("(?<=ו)\u05bc"): "\u05bb",
}
_PAUSE_OR_LINK = re.compile(r"\s?(?:$|[.,;:!?،؛؟…])|\s[اٱ]ل")
# Before a pause an Arabic ending is silent, and before the article a sukun is said as a vowel. Either may be written in
# both ways. On ت a sukun means "she".
_FINAL_SUKUN = re.compile("(?<!ت)\u0652$")


class _Marking(NamedTuple):
    # Finds a mark in raw text, where it may be one character with its letter.
    clue: str
    # Takes the marks of each letter in two words. Returns the second's marks that contradict the first, by letter.
    conflicts: Callable[[list[str], list[str]], dict[int, str]]


def _other_marks(groups: Sequence[str], reference: list[str], prediction: list[str]) -> dict[int, str]:
    conflicts = {}
    for index, (expected, marks) in enumerate(zip(reference, prediction, strict=True)):
        for group in groups:
            wanted, written = set(expected).intersection(group), set(marks).intersection(group)
            if wanted and written and wanted.isdisjoint(written):
                conflicts[index] = min(written)
    return conflicts


def _other_stress(reference: list[str], prediction: list[str]) -> dict[int, str]:
    """A word may have a second stress, so one in common is enough."""
    wanted, written = _stressed(reference), _stressed(prediction)
    return {min(written): "\u0301"} if wanted and written and wanted.isdisjoint(written) else {}


def _stressed(marks_by_letter: list[str]) -> set[int]:
    return {index for index, marks in enumerate(marks_by_letter) if _STRESS.intersection(marks)}


_MARKINGS = {
    "arabic": _Marking("[\u064b-\u0650\u0652\u06e1]", partial(_other_marks, _ARABIC_GROUPS)),
    "hebrew": _Marking("[\u05b0-\u05bc\u05bf\u05c1\u05c2\u05c7\ufb1d-\ufb4e]", partial(_other_marks, _HEBREW_GROUPS)),
    "stress": _Marking("[\u0300\u0301ѐѝЀЍ]", _other_stress),
}


def mark_restorer(name: str) -> PairStep:
    """Builds the step that gives a prediction back each of its marks that contradicts the reference's.

    The reference stays without marks, so such a letter costs one character.
    """
    marking = _MARKINGS[name]
    has_marks = re.compile(marking.clue).search

    def edits(reference: TracedText, prediction: TracedText) -> list[Replacement]:
        words = matching_words(reference, prediction)
        return [edit for word, other in words if has_marks(word.written) for edit in _restored(marking, word, other)]

    return PairStep("restore_conflicting_marks", edits, lambda *written: all(map(has_marks, written)))


def _restored(marking: _Marking, reference: Word, prediction: Word) -> list[Replacement]:
    letters = list(_LETTER.finditer(prediction.text))
    expected, marks = _marks_by_letter(reference), _marks_by_letter(prediction)
    # In a word that was written in digits or with other letters, the marks have no sure place.
    if not len(letters) == len(expected) == len(marks):
        return []
    ends = [prediction.start + letter.end() for letter in letters]
    return [Replacement(ends[index], ends[index], mark) for index, mark in marking.conflicts(expected, marks).items()]


def _marks_by_letter(word: Word) -> list[str]:
    written = unicodedata.normalize("NFKD", word.written)
    for pattern, replacement in _SAME_MARKS.items():
        written = pattern.sub(replacement, written)
    if _PAUSE_OR_LINK.match(word.whole.origins.raw, word.span[1]):
        written = _FINAL_SUKUN.sub("", written)
    return [letter["marks"] for letter in _LETTER.finditer(written)]
