"""What a language's data says about single words."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import regex
from rapidfuzz.distance import Prefix

from asrscore.metrics.transcripts.language import language_of
from asrscore.normalizers.normalizer import Normalizer

if TYPE_CHECKING:
    from asrscore.normalizers.entities import Entity
    from asrscore.normalizers.language import Language

# In letters.
_SHORTEST_STEM = 3
_LONGEST_ENDING = 3
# Where no language is named.
_FILLERS = ("u+h+m*", "u+m+", "euh+", "hm+")
_EDGES = regex.compile(r"^\p{P}+|(?<!\p{P})\p{P}++$")


def bare(word: str) -> str:
    """Without what a normalizer may have left on it.

    >>> bare('"Don’t,')
    "don't"
    """
    return word.lower() if word.isalpha() else str(_EDGES.sub("", word)).lower().replace("’", "'")


@dataclass(frozen=True)
class Vocabulary:
    language: Language | None

    def entities(self, text: str) -> list[Entity]:
        from asrscore.normalizers.entities import find_entities  # It loads the rules for numbers.

        return find_entities(text, self.language)

    def may_be_name(self, word: str) -> bool:
        """Of a word that has its capital at the start of a sentence. Most that are not names are function words."""
        from asrscore.normalizers.names import NOUNS_HAVE_CAPITALS

        can_tell = self.language and self._function_words and self.language.code not in NOUNS_HAVE_CAPITALS
        return bool(can_tell) and len(word) > 3 and not self.is_function_word(word)

    def is_filler(self, word: str) -> bool:
        return bool(self._filler.fullmatch(word))

    def is_function_word(self, word: str) -> bool:
        """Also with something short joined to it: "we're", "qu'il"."""
        head, _, tail = word.partition("'")
        known = self._function_words
        return word in known or (head in known and (len(tail) < 3 or tail in known))

    def share_stem(self, one: str, other: str) -> bool:
        """By the language's endings if it lists them, and otherwise by how little differs at the end.

        >>> Vocabulary(None).share_stem("книга", "книгу"), Vocabulary(None).share_stem("cart", "carpet")
        (True, False)
        """
        if self.language and self.language.endings:
            shared = Prefix.similarity(one, other)
            # "Cried" is a form of "cry", but "thing" is none of "the".
            shortest = _SHORTEST_STEM if self.is_function_word(one) or self.is_function_word(other) else 2
            stems = range(max(shortest, shared - 2 * _LONGEST_ENDING), shared + 1)
            return any({one[stem:], other[stem:]} <= group for stem in stems for group in self.language.endings)
        # A Korean syllable is two or three letters.
        one, other = unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other)
        stem = Prefix.similarity(one, other)
        ending = max(len(one), len(other)) - stem
        return stem >= _SHORTEST_STEM and ending <= _LONGEST_ENDING and 2 * ending <= stem

    @cached_property
    def _filler(self) -> re.Pattern[str]:
        return re.compile("|".join(self.language.fillers if self.language else _FILLERS) or "(?!)")

    @cached_property
    def _function_words(self) -> frozenset[str]:
        language = self.language
        if language is None:
            return frozenset()
        words = language.function_words | language.further_function_words
        return words | frozenset(map(language.fold_letters or str, words))


def vocabulary_of(normalizer: Normalizer) -> Vocabulary:
    return _vocabulary(language_of(normalizer))


@cache
def _vocabulary(language: Language | None) -> Vocabulary:
    return Vocabulary(language)
