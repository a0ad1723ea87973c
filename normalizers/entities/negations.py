"""Finds the negations, and the answers yes and no, in a normalized text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

from asrscore.normalizers.engine.rules import END, NEVER, START
from asrscore.normalizers.engine.spans import Span
from asrscore.normalizers.language import Language, with_mixed_in


@dataclass(frozen=True)
class Polarities:
    """Where a text has each. A word may be both a negation and an answer."""

    negations: list[Span]
    no: list[Span]
    yes: list[Span]


def find_polarities(text: str, language: Language | None) -> Polarities:
    """
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> find_polarities("yes no i don't", find_language("en"))
    Polarities(negations=[(9, 14)], no=[(4, 6)], yes=[(0, 3)])
    """
    return Polarities(*([match.span() for match in pattern.finditer(text)] for pattern in _patterns(language)))


def negates(word: str, other: str, language: Language | None) -> bool:
    """Whether the word is the other one with a negating affix.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> [negates(*words, find_language("en")) for words in [("unwell", "well"), ("inside", "side")]]
    [True, False]
    """
    return word != other and any(affix.sub(rest, word, count=1) == other for affix, rest in _affixes(language))


def whole_words(patterns: Iterable[str]) -> regex.Pattern[str]:
    """Matches the longest of the patterns, in any case."""
    alternatives = "|".join(f"(?:{pattern})" for pattern in patterns) or NEVER
    return regex.compile(f"{START}(?:{alternatives}){END}", regex.V1 | regex.IGNORECASE | regex.POSIX)


@lru_cache(maxsize=64)
def _patterns(language: Language | None) -> list[regex.Pattern[str]]:
    lists = [each.severity for each in with_mixed_in(language)]
    return [
        whole_words(pattern for own in lists for pattern in own.negations),
        whole_words(pattern for own in lists for pattern in own.no),
        whole_words(pattern for own in lists for pattern in own.yes),
    ]


@lru_cache(maxsize=64)
def _affixes(language: Language | None) -> list[tuple[regex.Pattern[str], str]]:
    tables = (each.severity.affixes for each in with_mixed_in(language))
    return [(regex.compile(affix), rest) for table in tables for affix, rest in table.items()]
