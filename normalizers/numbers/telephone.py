"""Finds telephone, card and account numbers. They are read digit by digit, so that their grouping does not count."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from asrscore.normalizers.engine.readings import either, first, lazy, say
from asrscore.normalizers.engine.rules import Match, Rule
from asrscore.normalizers.numbers.amounts import MAX_DIGITS, SIGN, Amount, bare_number, digit_by_digit, sign_words
from asrscore.normalizers.numbers.grammar import Numbers

_GROUPS = re.compile(r"\+?\(?\d+(?:(?:\) ?|[ .-]\(?| - |/)\d+)*")
"""Runs of digits with only the marks of a code between them.

>>> _GROUPS.findall("+1 (555) 010-0142, 2020, 5")
['+1 (555) 010-0142', '2020', '5']
"""
_CODE = re.compile(
    r"""(?=(?:\D*\d){7})(?:
        [+0(][^.]*                                 # a country's or an area's prefix
      | \d+(?<!000)                                # one run, unless it is round
      | (?!\d+0-\d+0$)\d{3}-\d{4}                  # unless it is a range
      | (?:\d{1,2}\.)?\d{3}\.\d{3}\.\d{4} | 0\d(?:\.\d\d){3,5}
      | (?=(?:\D*\d){9})(?!(?:(?:1\d|20)\d\d[ -]*)+$|\d{1,3}(?:[ ]\d{3})+$)[^./]*  # neither years nor thousands
    )
    | \d{1,6}(?:-\d{2,6}){2,6}""",
    re.VERBOSE,
)
"""The runs of digits that are a code, and not an amount or a range.

>>> [bool(_CODE.fullmatch(text)) for text in ("555-0142", "4111 1111 1111", "1990-1995", "125 250 000", "3-1")]
[True, True, False, False, False]
"""
_MOST_DIGITS = 20
# A code fits into this many characters on either side of any of its groups.
_REACH = 3 * _MOST_DIGITS


def code_rule(numbers: Numbers) -> Rule:
    """Builds the rule for a code's groups of digits. Each is a form of its own, since each may be said another way."""
    group = rf"(?P<sign>{SIGN})?(?<!\d|\d[,:])(?P<digits>\d{{1,{MAX_DIGITS}}}+)(?!\d|[,:]\d)"
    return Rule(group, partial(_read_group, numbers), r"\d(?:[ .()/-]{0,3}\d){4}", example="555-0123")


def _read_group(numbers: Numbers, match: Match) -> Iterable[str]:
    digits, place = match["digits"], match.start("digits")
    runs = _GROUPS.finditer(match.string, max(place - _REACH, 0), place + _REACH)
    run = next(found[0] for found in runs if found.end() > place)
    if sum(map(str.isdecimal, run)) > _MOST_DIGITS or not _CODE.fullmatch(run):
        return ()
    if match["sign"] == "-" and run == digits:  # A negative number is an amount.
        return ()
    as_number = bare_number(numbers, Amount((digits,)))
    readings = either(digit_by_digit(numbers, digits), as_number, _in_small_groups(numbers, digits))
    return say(sign_words(numbers, match["sign"]), readings)


@lazy
def _in_small_groups(numbers: Numbers, digits: str) -> Iterator[str]:
    """Yields the ways to say a run as small numbers: 612345 is "six twelve, three hundred forty five"."""
    if len(digits) > 12:
        return
    spell = cache(lambda group: first(bare_number(numbers, Amount((group,)))) or group)
    for groups in _partitions(digits, others=3):
        yield " ".join(map(spell, groups))


def _partitions(digits: str, others: int) -> Iterator[list[str]]:
    """Yields the ways to cut digits into pairs. Up to `others` of the groups may have one digit or three instead."""
    if not digits:
        yield []
    for size in (2, 3, 1):
        left = others - (size != 2)
        if size <= len(digits) and left >= 0:
            yield from ([digits[:size], *rest] for rest in _partitions(digits[size:], left))
