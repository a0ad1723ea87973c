"""Reads two neighbouring numbers as the ends of a range."""

import re
from collections.abc import Sequence

from asrscore.normalizers.numbers.amounts import parse_amount, quantity
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.pipeline import Found
from asrscore.normalizers.readings import each, either, say

_DASHES = ("-", " - ", "—")
_AMOUNT_WITH_NOUN = re.compile(
    r"(?P<before>\D*?)\s?(?P<amount>\d+(?:[.,]\d+)?|\d{1,3}(?:[., ]\d{3})+)\s?(?P<after>\D*)"
)
"""One amount, with whatever stands before and after it.

>>> _AMOUNT_WITH_NOUN.fullmatch("$1.5 million").groupdict()
{'before': '$', 'amount': '1.5', 'after': 'million'}
"""


def join_ranges(numbers: Numbers, forms: Sequence[Found], text: str) -> list[Found]:
    """Joins two forms with a dash between them, such as 8:00-10:00, into one that may be spoken with "to"."""
    if not numbers.to:
        return list(forms)
    joined: list[Found] = []
    previous = None  # The last form, if it can still be the start of a range.
    for form in forms:
        if previous is not None:
            gap = text[previous.end : form.start]
            if gap in _DASHES:
                start = _with_optional_noun(numbers, previous, form, text)
                readings = say(start.readings, f"|{numbers.to}", form.readings)
                joined[-1] = Found(
                    start.start, form.end, f"{start.best} {form.best}", readings, form.kind or start.kind
                )
                previous = None
                continue
            word = gap.strip().lower()
            if word and word in each(numbers.to):
                joined[-1] = _with_optional_noun(numbers, previous, form, text)
        joined.append(form)
        previous = form
    return joined


def _with_optional_noun(numbers: Numbers, start: Found, end: Found, text: str) -> Found:
    """Adds readings without the noun to `start`, if `end` has that noun too: "$5 to $10" is "five to ten dollars"."""
    own = _AMOUNT_WITH_NOUN.fullmatch(text, start.start, start.end)
    other = _AMOUNT_WITH_NOUN.fullmatch(text, end.start, end.end)
    if not own or not other:
        return start
    before, after = own.group("before", "after")
    is_shared = before == other["before"] and after in (other["after"], "")
    has_noun = before in numbers.currencies or after in numbers.currencies or after in numbers.units
    if not is_shared or not has_noun:
        return start
    scale = numbers.scales.get(after.lower(), "") if before else ""
    without_noun = say(quantity(numbers, parse_amount(numbers, own["amount"])), f"|{scale}")
    return start._replace(readings=either(start.readings, without_noun))
