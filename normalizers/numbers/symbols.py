"""Looks up the symbol of a unit, a currency or a scale, whose case may or may not matter."""

from collections.abc import Mapping
from typing import TypeVar

import regex

from asrscore.normalizers.numbers.grammar import Numbers

_T = TypeVar("_T")

_TELLING_LETTER = regex.compile(r"^[mM](?=[JVWΩ]|Pa)|(?<=^[KMGT])[bB](?=$|ps$|/s$)")
_MEANINGS = {"m": "milli", "M": "mega", "b": "bit", "B": "byte"}


def look_up(table: Mapping[str, _T], written: str) -> _T:
    """Looks up a symbol in its exact case if the table has that, and otherwise in any case.

    >>> units = {"mW": "milliwatt", "MW": "megawatt", "km": "kilometer"}
    >>> look_up(units, "MW"), look_up(units, "KM")
    ('megawatt', 'kilometer')
    """
    if written in table:
        return table[written]
    return next(value for key, value in table.items() if _folded(key) == _folded(written))


def _folded(symbol: str) -> str:
    return symbol.upper().casefold()


def unit_nouns(numbers: Numbers, symbol: str) -> str:
    """Returns the nouns for a unit. The symbol is one of them, because a transcript may have "five km"."""
    known = [key for key in numbers.units if _folded(key) == _folded(symbol)]
    is_caseless = symbol.islower() or (symbol.isupper() and len(symbol) > 2)
    if not is_caseless:
        known = [key for key in known if _with_case_spelled(key).lower() == _with_case_spelled(symbol).lower()]
        if not known:  # The language has a word for "MB", and none for "Mb".
            return _with_case_spelled(symbol)
    # A text without capitals does not tell "mb" from "MB".
    nouns = numbers.units[symbol] if symbol in known else "|".join(map(numbers.units.__getitem__, known))
    # A symbol with punctuation in it would lose its meaning once the punctuation is removed.
    if not symbol.replace("/", "").isalpha() and symbol != "%":
        return nouns
    symbol = symbol.replace("/", " ")
    # A single letter in another case than the unit's is as likely to be only a letter, as in "5G".
    if len(symbol) == 1 and symbol not in numbers.units:
        return f"{symbol}|{nouns}"
    return f"{nouns}|{symbol}"


def _with_case_spelled(symbol: str) -> str:
    """Spells out the letters that would mean something else in the other case.

    >>> [_with_case_spelled(symbol) for symbol in ("Mb", "MB", "mW", "MW", "Km", "lb")]
    ['Mbit', 'Mbyte', 'milliW', 'megaW', 'Km', 'lb']
    """
    return str(_TELLING_LETTER.sub(lambda letter: _MEANINGS[letter[0]], symbol))
