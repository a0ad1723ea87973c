"""Spells numbers with num2words, indic-numtowords and CLDR's spell-out rules.

The libraries are imported inside the functions that use them, to keep start-up quick.
"""

import fnmatch
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any

from asrscore.normalizers.engine.encodings import compose, remove_invisibles, unify_marks
from asrscore.normalizers.engine.readings import either, lazy
from asrscore.normalizers.numbers.grammar import Spell

# By the name that a language file has for each library.
DISTRIBUTIONS = {"cldr": "unicode-rbnf", "num2words": "num2words", "indic": "indic-numtowords"}
# From here on, indic-numtowords only says the digits.
_INDIC_LIMIT = 10**9


def from_library(name: str) -> Spell | None:
    """Builds the speller for a name such as "cldr.pl.cardinal*", "num2words.pl", "num2words.pl.ordinal" or "indic.bn".

    Returns None if the name is no library's.
    """
    match name.split("."):
        case ["cldr", code, ruleset] if code in cldr_languages():
            return from_cldr(code, ruleset)
        case ["num2words", code, *kind] if code in num2words_languages() and len(kind) < 2:
            return from_num2words(code, *kind)
        case ["indic", code]:
            return partial(_indic_words, code)
    return None


@lru_cache(maxsize=4096)
def _indic_words(code: str, number: int) -> tuple[str, ...]:
    from indic_numtowords import num2words

    if number >= _INDIC_LIMIT:
        return ()
    # Its other variants include the digits one by one, and come in no fixed order.
    return _as_readings(num2words(number, lang=code))


def from_num2words(code: str, to: str = "cardinal", **options: Any) -> Spell:
    """Builds a speller from num2words. Use it for whole numbers only: num2words drops signs and zeros from decimals.

    >>> from_num2words("en", "ordinal")(21)
    ('twenty first',)
    """

    @lru_cache(maxsize=4096)
    def spell(number: int) -> tuple[str, ...]:
        from num2words import num2words

        # Its converters give up on a number with any kind of exception.
        with suppress(Exception):
            return _as_readings(num2words(number, lang=code, to=to, **options))
        return ()

    return spell


def from_cldr(code: str, *rulesets: str) -> Spell:
    """Builds a speller from CLDR's rule sets, in the order given. A name may end in * to match several.

    >>> list(from_cldr("fr", "cardinal-masculine", "cardinal-fem*")(1))
    ['un', 'une']
    """

    @lazy
    def spell(number: int) -> Iterator[str]:
        for ruleset in _matching_rulesets(code, rulesets):
            yield from _cldr_words(code, ruleset, number)

    return spell


def from_all(*spellers: Spell) -> Spell:
    """Builds a speller that gives the readings of each of these in turn."""

    @lazy
    def spell(number: int) -> Iterator[str]:
        for speller in spellers:
            yield from either(speller(number))

    return spell


@lru_cache(maxsize=16384)
def _cldr_words(code: str, ruleset: str, number: int | Decimal) -> tuple[str, ...]:
    """Returns the reading of a number in one CLDR rule set, or none if the rule set cannot spell it."""
    from unicode_rbnf.engine import RbnfError

    with suppress(RbnfError, ArithmeticError, LookupError, RecursionError, ValueError):
        return _as_readings("".join(_engine(code).iter_format_number(number, ruleset)))
    return ()


@cache
def cldr_languages() -> list[str]:
    """Returns the locales for which CLDR has spell-out rules."""
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.get_supported_languages()


def num2words_languages() -> list[str]:
    from num2words import CONVERTER_CLASSES

    return list(CONVERTER_CLASSES)


@cache
def _engine(code: str) -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(code)


@cache
def _matching_rulesets(code: str, wanted: tuple[str, ...]) -> tuple[str, ...]:
    names = [name for name, ruleset in _engine(code).rulesets.items() if not ruleset.is_private]
    matching = [name for pattern in wanted for name in fnmatch.filter(names, f"spellout-{pattern}")]
    return tuple(dict.fromkeys(matching))


def _as_readings(words: str) -> tuple[str, ...]:
    """Turns a library's output into one reading without commas or hyphens, or into none if it still has digits.

    >>> _as_readings("one thousand, twenty-one"), _as_readings("1,021")
    (('one thousand twenty one',), ())
    """
    visible = unify_marks(compose(remove_invisibles(words)))
    text = " ".join(visible.replace(",", " ").replace("-", " ").split())
    if not text or any(map(str.isdecimal, text)):
        return ()
    return (text,)
