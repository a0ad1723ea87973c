"""What Chinese, Japanese and Korean share: words for powers of ten, counters, full-width forms."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from math import prod
from unicodedata import normalize

import regex

from asrscore.normalizers.engine.readings import either, say
from asrscore.normalizers.engine.rules import END, LETTER, Match, Rule, any_of
from asrscore.normalizers.numbers.amounts import (
    MAX_CARDINAL_DIGITS,
    SIGN,
    Amount,
    amount_pattern,
    bare_number,
    parse_amount,
    quantity,
    sign_words,
    with_noun,
)
from asrscore.normalizers.numbers.calendar import HOUR, MINUTE, OPTIONAL_SECOND
from asrscore.normalizers.numbers.grammar import Date, Numbers, Spell

ALONE_BEFORE = rf"(?<!\d|[.:/⁄]|\d,|\p{{Sc}}\s?|{SIGN}|\d\s?[-~〜]\s?)"
ALONE_AFTER = r"(?!\d|[.,:/⁄]\d|\s?[-~〜]\s?\d|\s\d{1,9}/\d|\s?[¼-¾⅐-⅞])"
"""The edges of a number that is not part of a longer one, a range, a time, a fraction or a sum of money.

>>> regex.findall(f"{ALONE_BEFORE}[0-9]+{ALONE_AFTER}", "1.5、2~3、4:30、1/2、¥6、7人", flags=regex.V1)
['7']
"""
CLOCK_TIME = rf"(?<![\d.:]){HOUR}:{MINUTE}{OPTIONAL_SECOND}(?![\d:]|\.\d)"
RANGE_MARK = r"(?:-| - |\s?[~〜]\s?)"

# The full-width comma stays, because it separates clauses even between digits. The last ranges are units, such as ㎏.
_OTHER_WIDTH = re.compile("[！-＋－-ﾟ￠-￦\u3000℃℉ℓ㌀-㍗㎀-㏟]+")
_WIDE_GROUPS = re.compile(r"(?<![\d，])(?:\d{1,2}|\d{3}(?=，0))(?:，\d{3}){1,6}(?!\d)")
"""A number whose full-width commas group digits, and are unlikely to separate a list.

>>> _WIDE_GROUPS.findall("12，345和100，000和100，200")
['12，345', '100，000']
"""


def unify_widths(text: str) -> str:
    """Replaces full-width and half-width forms with the usual characters.

    >>> unify_widths("１２，３４５㎏")
    '12,345kg'
    """
    text = _OTHER_WIDTH.sub(lambda run: normalize("NFKC", run[0]), text).replace("∕", "/")
    return _WIDE_GROUPS.sub(lambda number: number[0].replace("，", ","), text)


def counting(after: str, spell: Spell, to: str, digits: str = r"\d{1,4}", before: str = "", *, example: str) -> Rule:
    """Builds a rule that reads a whole number, or a range, with `spell` between the patterns `before` and `after`."""

    def read(match: Match) -> Iterable[str]:
        start = spell(int(match["start"]))
        if not match["until"]:
            return start
        return say(start, f"{to}|", spell(int(match["until"])))

    span = rf"(?P<start>{digits})(?:{RANGE_MARK}(?P<until>{digits}))?"
    pattern = rf"(?=\d)(?<={before}){ALONE_BEFORE}{span}{ALONE_AFTER}(?=\s?(?:{after}))"
    return Rule(pattern, read, before or after, example=example)


def with_shared_rules(
    numbers: Numbers, own: tuple[Rule, ...], powers: Mapping[str, int], counters: str, versus: str, clips: bool = False
) -> Numbers:
    """Adds rules to `numbers` for "3万5000", "3月~5月", "2008/08" and "3:2", and after them the language's `own`.

    `powers` are the words that multiply digits, `counters` may end the first half of a range, and `versus`
    is the word in a score. With `clips`, 1万5 is short for 15,000, and not 10,005.
    """
    power = any_of(powers)
    amount = amount_pattern(numbers)
    unit_or_currency = any_of([*numbers.units, *numbers.currencies])
    unit = rf"(?:\s?(?P<unit>{unit_or_currency})(?:{END}|(?<!{LETTER})|(?=\p{{Hangul}})))?"
    # A prefix such as the 千 of 千克 multiplies nothing, nor does the 조 of 제1조, "article one".
    scale = rf"\s?{power}{{1,2}}+(?![克米瓦卡帕赫])"
    scaled = (
        rf"(?P<sign>{SIGN})?(?:(?P<currency>(?i:{any_of(numbers.currencies)}))\s?)?"
        rf"(?<!\d[:/]|제\s?)(?:(?P<start>{amount}){RANGE_MARK})?"
        rf"(?P<figure>{amount}{scale}(?:\s?{amount}{scale}){{0,5}}(?:{amount}{ALONE_AFTER})?){unit}"
    )
    # With a unit after it, 2008.08 is a decimal.
    month = (
        rf"{ALONE_BEFORE}(?P<year>(?:19|20)\d\d)[-/.](?P<month>0[1-9]|1[0-2]){ALONE_AFTER}"
        rf"(?!\s?(?i:{unit_or_currency}))"
    )
    score = rf"{ALONE_BEFORE}(?!(?:[01]?\d|2[0-4]):[0-5]\d(?!\d))(\d{{1,6}}):(\d{{1,6}}){ALONE_AFTER}"
    counters += "".join(powers)
    symbol = any_of(numbers.units)
    between = (
        rf"(?:[~〜](?<=\d\s?(?:[{counters}]{{1,2}}|{symbol}|:\d\d)\s?.)|-(?<=\d\s?(?:{symbol}|:\d\d).)(?<!°.))(?=\s?-?\d)"
        r"|(?<=\d:\d\d) - (?=\d\d?:)"
    )
    dashed = rf"(?<=\d\s?[{counters}]{{1,2}})-(?P<until>{amount})(?![:/]\d)(?=\s?[{counters}])"
    a_counter = counters[0]
    a_power = next(iter(powers))
    rules = (
        Rule(between, lambda _: numbers.to, "[-~〜]", example=f"3{a_counter}~5{a_counter}"),
        Rule(dashed, partial(_read_range_end, numbers), r"-\d", example=f"3{a_counter}-5{a_counter}"),
        Rule(scaled, partial(_read_scaled, numbers, powers, clips), rf"\d\s?{power}", example=f"3{a_power}5000"),
        Rule(month, partial(_read_month, numbers), r"\d{4}[-/.]", example="2008/08", kind="date"),
        Rule(score, partial(_read_score, numbers, versus), r"\d:\d", example="3:2"),
    )
    return replace(numbers, rules=rules + own + numbers.rules)


def _read_score(numbers: Numbers, versus: str, match: Match) -> Iterable[str]:
    return say(numbers.cardinal(int(match[1])), f"{versus}|", numbers.cardinal(int(match[2])))


def _read_range_end(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads the "-5" of "3月-5月" as the end of a range, and not as a negative number."""
    return say(f"{numbers.to}|", bare_number(numbers, parse_amount(numbers, match["until"])))


def _read_month(numbers: Numbers, match: Match) -> Iterable[str]:
    year, month = (bare_number(numbers, Amount((part,))) for part in match.group("year", "month"))
    as_date = numbers.date(Date(None, int(match["month"]), int(match["year"]), None))
    if "." in match[0]:
        return either(bare_number(numbers, parse_amount(numbers, match[0])), as_date)
    return either(as_date, say(year, f"|{numbers.to}", month))


def _read_scaled(numbers: Numbers, powers: Mapping[str, int], clips: bool, match: Match) -> Iterable[str]:
    """Reads digits that are mixed with words for powers of ten, such as 3万5000, as written and by their value."""
    parts = [
        (parse_amount(numbers, digits), scale)
        for digits, scale in regex.findall(r"([\d.][\d.,']*+)\s?([^\d\s]*)", match["figure"])
    ]
    as_written = say(*(say(quantity(numbers, amount), scale) for amount, scale in parts))
    last_amount, last_scale = parts[-1]
    if clips and not last_scale and len(last_amount.whole) == 1:  # The 5 of 1万5 is 0.5万.
        _, previous_scale = parts[-2]
        parts[-1] = Amount(("0",), last_amount.whole + last_amount.decimals), previous_scale
    value = _value(parts, powers)
    by_value = () if value is None else numbers.cardinal(value)
    readings = either(as_written, by_value) if parts[0][0].decimals else either(by_value, as_written)
    if match["start"]:
        readings = say(quantity(numbers, parse_amount(numbers, match["start"])), f"{numbers.to}|", readings)
    for symbol in filter(None, match.group("unit", "currency")):
        currency = numbers.currencies.get(symbol.upper()) if symbol not in numbers.units else None
        readings = with_noun(readings, currency.major if currency else numbers.units.get(symbol, symbol))
    return say(sign_words(numbers, match["sign"]), readings)


def _value(parts: list[tuple[Amount, str]], powers: Mapping[str, int]) -> int | None:
    """Returns the whole number that the parts make, if they make one: 3千5百万 does, and 3万5万 does not."""
    terms: list[Decimal] = []
    last = 0
    for amount, scale in parts:
        term = Decimal(f"{amount.whole or 0}.{amount.decimals}")
        for factor in map(powers.__getitem__, scale):
            while factor >= 10**4 and terms and term < terms[-1] < factor:
                term += terms.pop()
            term *= factor
        if terms and term >= last:
            return None
        terms.append(term)
        last = prod(map(powers.__getitem__, scale))
    total = sum(terms)
    return int(total) if total < 10**MAX_CARDINAL_DIGITS and total == int(total) else None
