"""Tells a count from a code by the words beside it. "Two three days" and "fifteen twenty minutes" are two numbers."""

from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from asrscore.normalizers.engine.readings import either, joined, lazy
from asrscore.normalizers.engine.rules import END, NEVER, START, Match, is_at
from asrscore.normalizers.numbers.amounts import digit_by_digit
from asrscore.normalizers.numbers.grammar import Numbers

_NOUN_BEFORE = regex.compile(r"(?<=[\p{L}\p{M}][\s-]?)")
_NOUN_AFTER = regex.compile(r"[\s'-]?(?![A-Z]\b)\p{L}")
"""The start of a word that may be what a number counts. A single capital is part of a code.

>>> [text for text in ("23 days", "23-day", "23B", "23, then", "23") if _NOUN_AFTER.match(text, 2)]
['23 days', '23-day']
"""


def in_context(numbers: Numbers, match: Match, readings: Iterable[str]) -> Iterable[str]:
    """Returns the readings of a match of plain digits that are right in its place."""
    digits, text = match[0], match.string
    if not 2 <= len(digits) <= 4 or digits.startswith("0"):
        return readings
    is_code = is_at(rf"(?<=\p{{Lu}}-?|{START}(?i:{numbers.code_words or NEVER})\s?)", text, match.start())
    if not is_code and is_at(rf"[\s-]?(?i:{numbers.counted_nouns or NEVER}){END}", text, match.end()):
        return either(numbers.cardinal(int(digits)), numbers.before_noun(int(digits)))
    if len(digits) > 2:
        return readings
    follows_noun = numbers.follow_their_noun and _NOUN_BEFORE.match(text, match.start())
    if is_code or not (follows_noun or _NOUN_AFTER.match(text, match.end())):
        return either(readings, digit_by_digit(numbers, digits))
    return _without_digits(numbers, digits, readings)


@lazy
def _without_digits(numbers: Numbers, digits: str, readings: Iterable[str]) -> Iterator[str]:
    """Vietnamese may shorten 23 to "two three". Tongan has no other way to say it, so the first reading stays."""
    yield from islice(readings, 1)
    two_numbers = set(joined(*(numbers.cardinal(int(digit)) for digit in digits)))
    yield from (reading for reading in islice(readings, 1, None) if reading.replace(" ", "") not in two_numbers)
