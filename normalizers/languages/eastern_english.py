"""Adds the steps for English words to a language that has another script."""

from dataclasses import replace

from asrscore.normalizers import letters
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import ENGLISH_READERS, respell_english


def with_english(language: Language, *respellings: letters.Rewrite) -> Language:
    """`respellings` take a whole text. Those of a file take a word, which an unspaced text does not mark."""
    steps = filter(None, (language.unify_spelling, *respellings, respell_english))
    return replace(language, unify_spelling=letters.in_turn(list(steps)), latin_readers=ENGLISH_READERS)
