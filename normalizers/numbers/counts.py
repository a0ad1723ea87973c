"""Tells a count from a code by the words beside it. "Two three days" and "fifteen twenty minutes" are two numbers."""

from collections.abc import Iterable, Iterator

import regex

from asrscore.normalizers.engine.readings import either, first, joined, lazy
from asrscore.normalizers.engine.rules import END, NEVER, START, Place, is_at
from asrscore.normalizers.numbers.amounts import bare_number, digit_by_digit, parse_amount
from asrscore.normalizers.numbers.grammar import Numbers

_YEARS = range(1100, 2100)
_NOUN_BEFORE = regex.compile(r"(?<=[\p{L}\p{M}][\s-]?)")
_NOUN_AFTER = regex.compile(r"[\s'-]?(?![A-Z]\b)\p{L}")
"""The start of a word that may be what a number counts. A single capital is part of a code.

>>> [text for text in ("23 days", "23-day", "23B", "23, then", "23") if _NOUN_AFTER.match(text, 2)]
['23 days', '23-day']
"""


def number_at(numbers: Numbers, place: Place) -> Iterable[str]:
    """Returns the readings that an unsigned number has in its place."""
    digits = place.text[place.start : place.end]
    readings = bare_number(numbers, parse_amount(numbers, digits))
    if not digits.isdecimal():
        return readings
    parts = _as_several(digits)
    if parts and _is_count(numbers, place, len(parts), int(digits)):
        return _as_one_number(numbers, int(digits), parts, readings)
    return either(readings, digit_by_digit(numbers, digits)) if len(digits) == 2 else readings


def _as_several(digits: str) -> list[str]:
    """Returns the numbers of a rough amount that would be written with these digits, if there is one.

    >>> [_as_several(digits) for digits in ("23", "234", "510", "1520", "180", "1990")]
    [['2', '3'], ['2', '3', '4'], ['5', '10'], ['15', '20'], [], []]
    """
    if not 2 <= len(digits) <= 4 or digits.startswith("0"):
        return []
    if len(digits) == 2 or digits in "123456789":
        return list(digits)
    low, high = int(digits[:-2]), int(digits[-2:])
    return [str(low), str(high)] if max(low, 9) < high <= 2 * low else []


def _is_count(numbers: Numbers, place: Place, parts: int, value: int) -> bool:
    text, start, end = place
    if is_at(rf"[\s-]?(?i:{numbers.counted_nouns or NEVER}){END}", text, end):
        return True
    # Years and longer codes stand before all kinds of words: "the 2030 target", "123 Main Street". So "2030 emails"
    # may be "twenty thirty emails", as "the 2016 emails" are those of a year.
    if value in _YEARS or parts > 2:
        return False
    if is_at(rf"(?<=\p{{Lu}}-?|{START}(?i:{numbers.code_words or NEVER})\s?)", text, start):
        return False
    return bool(_NOUN_AFTER.match(text, end) or (numbers.follow_their_noun and _NOUN_BEFORE.match(text, start)))


@lazy
def _as_one_number(numbers: Numbers, value: int, parts: list[str], readings: Iterable[str]) -> Iterator[str]:
    """The first cardinal always stays, since Tongan has no other way to say 23 than "two three"."""
    if best := first(numbers.cardinal(value)):
        yield best
    several = {words.replace(" ", "") for words in joined(*(numbers.cardinal(int(part)) for part in parts))}
    yield from (reading for reading in readings if reading.replace(" ", "") not in several)
