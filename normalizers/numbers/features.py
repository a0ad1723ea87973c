"""The ways to write numbers that only some languages have, each switched on by a field of `Numbers`.

These are "%5", "3." as an ordinal, digits with a prefix or a suffix, and ranges between whole forms.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import regex

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.readings import each, either, first, joined, lazy, say
from asrscore.normalizers.engine.rules import END, NEVER, START, Match, Place, Rule
from asrscore.normalizers.numbers.amounts import (
    MAX_CARDINAL_DIGITS,
    SIGN,
    amount_pattern,
    bare_number,
    parse_amount,
    quantity,
    sign_words,
    with_noun,
)
from asrscore.normalizers.numbers.counts import number_at
from asrscore.normalizers.numbers.grammar import Numbers

WHOLE_NUMBER = r"(?<!\d|\d[.,:/٫]|\p{Sc}\s?|(?<![\w%)])[-+])(?<!\d\s(?=\d{3}\b))(?P<n>\d{1,15}+)(?![.,:/٫]\d|\s\d{3}\b)"
"""Digits that are not part of a longer number, a signed number or a sum of money.

>>> regex.findall(WHOLE_NUMBER, "1.5, 2 000, -3, $4, ke-5 and 6.")
['5', '6']
"""
_SUFFIX = rf"(?P<suffix>[\p{{Ll}}\p{{Lo}}\p{{M}}][\p{{L}}\p{{M}}]{{0,30}}+){END}"


def leading_rules(numbers: Numbers) -> Iterator[Rule]:
    """Yields the rules that must be tried before those for money, measures and ordinals."""
    amount = amount_pattern(numbers)
    if numbers.percent_first and "%" in numbers.units:
        percent = r"(?<!\d\s?(?=.\s))(?<!\d)[%٪]\s?"
        yield Rule(
            rf"(?P<sign>{SIGN})?{percent}(?P<sign>-)?(?P<amount>{amount})(?:-[%٪]?(?P<until>{amount}))?",
            partial(_read_percentage, numbers),
            "[%٪]",
            example="%5",
            kind="percent",
        )
    if numbers.minus_follows:
        yield Rule(rf"(?=-){SIGN}(?P<amount>{amount})", partial(_read_negative, numbers), r"-\d", example="-5")
    if numbers.dotted_ordinals:
        yield Rule(
            rf"{START}{WHOLE_NUMBER}(?<!\d{{5}})\.(?=[-\s]{{0,2}}(?P<lower>\p{{Ll}})|\s|$|[-,)])",
            partial(_read_dotted_ordinal, numbers),
            r"\d\.",
            example="3. a",
        )


def suffix_rules(numbers: Numbers) -> Iterator[Rule]:
    """Yields the rule for digits with a case ending or another suffix: "5:lle", "1990-ben"."""
    if numbers.suffix_joiner:
        yield Rule(
            rf"(?P<sign>{SIGN})?(?P<amount>{amount_pattern(numbers)})(?:{numbers.suffix_joiner}){_SUFFIX}",
            partial(_read_suffixed, numbers),
            rf"\d(?:{numbers.suffix_joiner})\p{{L}}",
        )


def with_affixes(numbers: Numbers, forms: Sequence[Found], text: str) -> list[Found]:
    """Extends each form over the prefix and the suffix that a mark joins to it: "ב-5%", "20%-kal"."""
    if not numbers.prefixes and not numbers.suffix_joiner:
        return list(forms)
    prefix = regex.compile(rf"(?r){START}(?P<prefix>{numbers.prefixes or NEVER})[-־]", regex.V1)
    suffix = regex.compile(rf"(?=\W)(?:{numbers.suffix_joiner or NEVER}){_SUFFIX}", regex.V1)
    extended: list[Found] = []
    for form, next_start in zip(forms, [*(form.start for form in forms[1:]), len(text)], strict=False):
        before = prefix.match(text, extended[-1].end if extended else 0, form.start)
        after = suffix.match(text, form.end, next_start)
        if before or after:
            head, start = (before["prefix"], before.start()) if before else ("", form.start)
            tail, end = (after["suffix"], after.end()) if after else ("", form.end)
            form = Found(start, end, head + form.best + tail, joined([head], form.readings, [tail]), form.kind)
        extended.append(form)
    return extended


def _read_percentage(numbers: Numbers, match: Match) -> Iterable[str]:
    nouns = f"{numbers.units['%']}|% {{}}"
    counts = quantity(numbers, parse_amount(numbers, match["amount"]))
    if match["until"]:
        until = quantity(numbers, parse_amount(numbers, match["until"]))
        counts = say(counts, f"|{numbers.to}", either(until, with_noun(until, numbers.units["%"])))
    sign = sign_words(numbers, match["sign"])
    return either(with_noun(say(sign, counts), nouns), say(sign, with_noun(counts, nouns)))


def _read_negative(numbers: Numbers, match: Match) -> Iterable[str]:
    return say(bare_number(numbers, parse_amount(numbers, match["amount"])), numbers.minus)


def _read_dotted_ordinal(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads "3.", whose full stop may also end a sentence, unless a word in lower case follows."""
    ordinal = numbers.ordinal(int(match["n"]))
    if match["lower"] or first(ordinal) is None:
        return ordinal
    return either(number_at(numbers, Place(match.string, *match.span("n"))), ordinal)


@lazy
def _read_suffixed(numbers: Numbers, match: Match) -> Iterator[str]:
    amount, suffix = parse_amount(numbers, match["amount"]), match["suffix"]
    readings: Iterable[str] = joined(bare_number(numbers, amount), [suffix])
    if not amount.decimals and len(amount.whole) <= MAX_CARDINAL_DIGITS:
        number = int(amount.whole)
        inflected = [words for words in numbers.inflected(number) if words.endswith(suffix)]
        readings = either(inflected, joined(numbers.stem(number), [suffix]), readings)
    yield from say(sign_words(numbers, match["sign"]), readings)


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
    result: list[Found] = []
    previous = None  # The last form, if it can still be the start of a range.
    for form in forms:
        if previous is not None:
            gap = text[previous.end : form.start]
            if gap in _DASHES:
                start = _with_optional_noun(numbers, previous, form, text)
                readings = say(start.readings, f"|{numbers.to}", form.readings)
                best = f"{start.best} {form.best}"
                result[-1] = Found(start.start, form.end, best, readings, form.kind or start.kind)
                previous = None
                continue
            word = gap.strip().lower()
            if word and word in each(numbers.to):
                result[-1] = _with_optional_noun(numbers, previous, form, text)
        result.append(form)
        previous = form
    return result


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
