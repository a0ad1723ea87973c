"""Finds and reads dates and clock times."""

from collections.abc import Iterable, Sequence
from functools import partial

from asrscore.normalizers.engine.readings import each, either, first, say
from asrscore.normalizers.engine.rules import END, NEVER, START, Match, Rule, any_of
from asrscore.normalizers.numbers.amounts import Amount, bare_number, with_noun
from asrscore.normalizers.numbers.grammar import Date, Numbers, unspoken

HOUR = r"(?P<hour>[01]?\d|2[0-4])"
MINUTE = r"(?P<minute>[0-5]\d)"
OPTIONAL_SECOND = r"(?::(?P<second>[0-5]\d))?"

_NO_NUMBER_BEFORE = r"(?<!\d|\d[.,:/]|\p{Sc})"
_NO_NUMBER_AFTER = r"(?!\d|[.,:/]\d|\s?%)"
"""The edges of a number that is not part of a longer number, a sum of money or a percentage.

>>> import regex
>>> regex.findall(f"{_NO_NUMBER_BEFORE}[0-9]+{_NO_NUMBER_AFTER}", "$1, 2.5, 3/4, 6% and 7.")
['7']
"""


def calendar_rules(numbers: Numbers) -> tuple[Rule, ...]:
    """Builds a language's rules for dates and times. A rule for which it has no words has no example."""
    clock = (
        rf"{HOUR}(?i:{numbers.clock_mark}){MINUTE}{OPTIONAL_SECOND}"
        rf"{_NO_NUMBER_AFTER}(?:(?i:{numbers.clock_suffix or NEVER}){END})?"
    )
    in_digits = r"(?P<a>\d{4}|\d\d?)(?P<mark>[-./])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d?)"
    return (
        Rule(
            rf"{_NO_NUMBER_BEFORE}(?<!\d-){in_digits}{_NO_NUMBER_AFTER}(?!-\d)",
            partial(_read_digit_date, numbers),
            r"[-./]\d\d?[-./]\d",
            example="" if numbers.date is unspoken else "2024-03-14",
            kind="date",
        ),
        *(_named_date_rules if numbers.day is unspoken else _day_rules)(numbers),
        Rule(
            _NO_NUMBER_BEFORE + clock,
            partial(_read_clock, numbers),
            rf"\d(?i:{numbers.clock_mark})\d",
            example="" if numbers.clock is unspoken else "10:30",
            kind="time",
        ),
    )


def any_month(months: Sequence[str]) -> str:
    """Builds a pattern for every way to write a month, in any case.

    >>> any_month(["april|apr", "may"])
    '(?i:(?:april|apr|may))'
    """
    return f"(?i:{any_of(name for month in months for name in each(month))})"


def _named_date_rules(numbers: Numbers) -> tuple[Rule, ...]:
    """Builds the rules that read all of a date with a named month."""
    names = any_month(numbers.months)
    month = rf"{START}(?P<month>{names}){END}\.?"
    day = rf"(?P<day>[0-2]?\d|3[01])(?i:{numbers.ordinal_suffix})?"
    joiner = f"(?i:{numbers.date_joiner})"
    year = rf"{joiner}(?P<year>[12]\d{{3}}){END}{_NO_NUMBER_AFTER}"
    a_month = first(numbers.months[0]) if numbers.months else None
    return (
        # The day, then the month's name.
        Rule(
            rf"(?=\d){_NO_NUMBER_BEFORE}{START}(?<!\d-){day}{joiner}{month}(?:{year})?",
            partial(_read_named_date, numbers),
            rf"\d\D{{0,12}}?{names}",
            example=f"14 {a_month} 2024" if a_month else "",
            kind="date",
        ),
        # The month's name, then a day, a year or both.
        Rule(
            rf"{month}(?:\s{day}{END}{_NO_NUMBER_AFTER}(?!-\d)(?:{year})?|{year})",
            partial(_read_named_date, numbers),
            rf"\d(?<={names}\D{{0,8}}\d)",
            example=f"{a_month} 2024" if a_month else "",
            kind="date",
        ),
    )


def _day_rules(numbers: Numbers) -> tuple[Rule, ...]:
    """Builds the rule that reads only the day beside a month's name."""
    names = any_month(numbers.months)
    day = rf"{_NO_NUMBER_BEFORE}{START}(?P<day>0?[1-9]|[12]\d|3[01]){_NO_NUMBER_AFTER}"
    dot = r"\.?" if numbers.dotted_ordinals else ""
    before_month = rf"{day}{dot}(?=(?i:{numbers.date_joiner}){names}{END})"
    after_month = rf"(?<={START}{names}\.?\s){day}{END}(?![-:']\w){dot}"
    return (
        Rule(
            f"{before_month}|{after_month}",
            lambda match: numbers.day(int(match["day"])),
            names,
            example=f"14 {first(numbers.months[0])}" if numbers.months else "",
            kind="date",
        ),
    )


def _read_digit_date(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a date such as 3/4/2024 in each order that makes it valid, and then as three numbers."""
    written = match.group("a", "b", "c")
    orders = ("ymd",) if len(written[0]) == 4 else numbers.date_orders
    readings = []
    for order in orders:
        parts = dict(zip(order, written, strict=True))
        day, month = int(parts["d"]), int(parts["m"])
        if len(parts["y"]) > 1 and 1 <= day <= 31 and 1 <= month <= 12:
            readings.append(numbers.date(Date(day, month, int(parts["y"]), None)))
    if first(either(*readings)) is None:
        return ()
    as_numbers = say(*(bare_number(numbers, Amount((part,))) for part in written))
    return either(*readings, as_numbers)


def _month_number(numbers: Numbers, name: str) -> int | None:
    # `upper` comes first so that Turkish ı and i compare equal.
    folded = name.upper().casefold()
    for number, names in enumerate(numbers.months, 1):
        if folded in each(names.upper().casefold()):
            return number
    return None


def _read_named_date(numbers: Numbers, match: Match) -> Iterable[str]:
    month = _month_number(numbers, match["month"])
    day = int(match["day"]) if match["day"] else None
    year = int(match["year"]) if match["year"] else None
    if month is None or day == 0:
        return ()
    month_first = day is None or match.start("month") < match.start("day")
    return numbers.date(Date(day, month, year, month_first))


def _read_clock(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a time. One with seconds may also be a duration: "one hour five minutes ten seconds"."""
    hour, minute = int(match["hour"]), int(match["minute"])
    as_time = numbers.clock(hour, minute)
    if not match["second"] or first(as_time) is None:
        return as_time
    second = int(match["second"])
    joiner = f"|{numbers.cents_joiner}"
    seconds = _with_unit(numbers, second, "s")
    as_duration = say(_with_unit(numbers, hour, "h"), _with_unit(numbers, minute, "min"), joiner, seconds)
    if second == 0:
        return either(as_time, as_duration)
    return either(as_duration, say(as_time, joiner, either(seconds, numbers.cardinal(second))))


def _with_unit(numbers: Numbers, number: int, symbol: str) -> Iterable[str]:
    counts = either(numbers.before_noun(number), numbers.cardinal(number))
    return with_noun(counts, numbers.units.get(symbol, ""), numbers.plural(str(number)))
