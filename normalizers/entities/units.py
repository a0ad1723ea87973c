"""Finds the words of a normalized text that go with a numeral to make an amount, or that are one by themselves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import regex

from asrscore.normalizers.engine.readings import each
from asrscore.normalizers.engine.rules import NEVER
from asrscore.normalizers.entities.negations import whole_words
from asrscore.normalizers.entities.number_words import Role, number_words
from asrscore.normalizers.language import Language, with_mixed_in
from asrscore.normalizers.numbers.grammar import Numbers

# How many readings of 1 are looked at.
_READINGS = 24


@dataclass(frozen=True)
class AmountWords:
    """In `units` and `amounts`, a match's `lastgroup` is the same for all the forms of one word."""

    units: regex.Pattern[str]
    amounts: regex.Pattern[str]
    not_numerals: regex.Pattern[str]
    # The words for 1, and the article.
    ones: regex.Pattern[str]
    minus: regex.Pattern[str]
    # What may stand in an amount without changing it: "and", "of", "the".
    links: frozenset[str]
    units_come_first: bool


@lru_cache(maxsize=64)
def amount_words(language: Language | None) -> AmountWords:
    """
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> units = amount_words(find_language("en")).units
    >>> len({units.match(word).lastgroup for word in ("mg", "milligram", "milligrams", "micrograms")})
    2
    """
    languages = with_mixed_in(language)
    grammars = [own.numbers for own in languages if own.numbers]
    units = [unit for own in languages for unit in (*own.severity.units, *_units_of_grammar(own))]
    particles = language.severity.particles if language else ""
    return AmountWords(
        _numbered(units, particles),
        _numbered([amount for own in languages for amount in own.severity.amounts], particles),
        whole_words(word for own in languages for word in own.severity.not_numerals),
        whole_words(regex.escape(one) for numbers in grammars for one in _ones(numbers)),
        whole_words(regex.escape(word) for numbers in grammars for word in each(numbers.minus) if word),
        frozenset(link for own in languages for link in _links(own)),
        any(numbers.follow_their_noun for numbers in grammars),
    )


def _numbered(patterns: list[str], particles: str) -> regex.Pattern[str]:
    groups = "|".join(f"(?P<word{number}>{pattern})" for number, pattern in enumerate(patterns)) or NEVER
    return whole_words([f"(?:{groups})(?:{particles})?"])


def _units_of_grammar(language: Language) -> Iterator[str]:
    """A pattern for each unit and currency that the number rules read, with its symbols and all its forms."""
    if language.numbers is None:
        return
    forms: dict[str, list[str]] = {}
    for symbol, nouns in language.numbers.units.items():
        # A symbol with a capital is another one in lower case, and one letter is too often a word.
        forms.setdefault(nouns, []).extend([symbol] if len(symbol) > 1 and symbol.islower() else [])
    for currency in language.numbers.currencies.values():
        forms |= {currency.major: [], currency.minor: []}
    for nouns, symbols in forms.items():
        words = (_as_normalized(form, language) for form in (*regex.split("[|/]", nouns), *symbols))
        if pattern := "|".join(map(regex.escape, filter(None, words))):
            yield pattern


def _as_normalized(form: str, language: Language) -> str:
    form = form.replace("{}", "").replace("-", " ").strip()
    for step in filter(None, (language.lowercase, language.fold_letters, language.unify_spelling)):
        form = step(form)
    return form


def _ones(numbers: Numbers) -> list[str]:
    readings = (*islice(numbers.cardinal(1), _READINGS), *islice(numbers.before_noun(1), _READINGS))
    return [one for one in (*readings, *each(numbers.article)) if one]


def _links(language: Language) -> Iterator[str]:
    meanings = number_words(language).meanings if language.numbers else {}
    for word in language.function_words | language.further_function_words:
        meaning = meanings.get((word,))
        if meaning is None or meaning.role in (Role.LINK, Role.ARTICLE):
            yield word
