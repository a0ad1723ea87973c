"""The rules of Russian that make a number agree with its suffix or its noun."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import either, lazy, say
from asrscore.normalizers.engine.rules import END, LETTER, Match, Rule, any_of
from asrscore.normalizers.languages import ru_numbers as numerals
from asrscore.normalizers.languages.ru_numbers import (
    AMBIGUOUS_UNITS,
    CASES,
    CENTURY,
    CURRENCIES,
    GENITIVE,
    HOUR,
    HUNDREDTHS,
    MINUTE,
    NUMBERED,
    PREPOSITIONAL,
    SCALES,
    SECOND,
    UNITS,
    YEAR,
    Noun,
    amount_in,
    cardinal,
    counted,
    noun_after,
    ordinal,
    ordinal_in,
)
from asrscore.normalizers.numbers.amounts import SIGN, Amount, amount_pattern, parse_amount, quantity, sign_words
from asrscore.normalizers.numbers.grammar import Numbers

# "км ч" has lost its slash, and a unit is looked up without spaces.
_NOUNS = UNITS | CURRENCIES | AMBIGUOUS_UNITS | {"кмч": UNITS["км/ч"]}
_SPELLED_SCALES = {form: noun for (noun,) in SCALES.values() for form in noun.singular + noun.plural}
_SHORT_PERIODS = {"г": YEAR, "гг": YEAR, "в": CENTURY, "вв": CENTURY}
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_ALONE = r"(?<!\d|\d[.,:/]|\p{Sc})"
_WHOLE = r"(?P<digits>[1-9]\d{0,2}(?:\s\d{3}){1,3}|\d{1,12})"


def _read_suffixed(match: Match) -> Iterable[str]:
    """Returns the readings that end in the written suffix, as an ordinal ("9-го") or as a cardinal ("5-ти")."""
    number, suffix = int("".join(match["digits"].split())), match["suffix"].lower()
    # "1990-е" is a decade, and "2-х" is "двух".
    forms = (ordinal(number, "p" if number % 10 == 0 else "m"), cardinal(number), ordinal(number))
    return [words for words in either(*forms) if words.replace("ё", "е").endswith(suffix)]


def _read_compound(match: Match) -> Iterable[str]:
    number, rest = int(match["digits"]), match["rest"]
    return either([start + rest for start in numerals.combining(number)], say(cardinal(number), [rest]))


def _read_day(short_months: Mapping[str, str], match: Match) -> Iterable[str]:
    month = short_months.get(match["month"].lower(), match["month"])
    days = [numerals.day_of_month(int(day)) for day in match.group("from", "day") if day]
    return say(say(days[0], "|по|и", days[1]) if match["from"] else days[0], [month])


@lazy
def _read_numbered(numbers: Numbers, match: Match) -> Iterator[str]:
    """Reads digits before a noun that things are numbered by, or counted in: "2 года" is "два" or "второго"."""
    values = [int(digits) for digits in match.group("from", "digits") if digits]
    written = match["noun"].lower()
    short = _SHORT_PERIODS.get(written)
    as_ordinal = [
        say(_as_range([ordinal_in(number, case, gender) for number in values]), [form])
        for noun in ([short] if short else NUMBERED)
        for case in (GENITIVE, PREPOSITIONAL, *CASES)
        for form, gender in (
            (noun.singular[case], noun.gender),
            (noun.plural[case], noun.gender if len(values) > 1 else ""),
            (noun.plural[case], "p" if values[-1] % 10 == 0 and noun is YEAR and values[-1] > 1000 else ""),
        )
        if gender and (short or form == written)
    ]
    as_count = say(_as_range([cardinal(number) for number in values]), [written])
    if written == "г" and len(values) == 1:
        as_count = either(_measure(numbers, [Amount((match["digits"],))], "", written), as_count)
    if written in ("года", "году") and values[-1] > 100 and values[-1] % 10 not in (1, 2, 3, 4):
        as_count = either()
    is_period = short is CENTURY or 1000 < values[-1] < 2100 or written in ("году", "веке")
    if is_period and (short or written.startswith(("год", "век"))):
        yield from either(*as_ordinal, as_count)
    else:
        yield from either(as_count, *as_ordinal)


def _as_range(ends: list[Iterable[str]]) -> Iterable[str]:
    return say(ends[0], "|до|по", ends[1]) if len(ends) > 1 else ends[0]


def _read_measure(numbers: Numbers, match: Match) -> Iterable[str]:
    amounts = [parse_amount(numbers, text) for text in match.group("amount", "until") if text]
    unit, scale = "".join((match["currency"] or match["unit"] or "").split()), (match["scale"] or "").lower()
    if not (unit or scale in SCALES or amounts[-1].decimals) or any(len(a.whole + a.decimals) > 15 for a in amounts):
        return ()
    time = _DOTTED_TIME.fullmatch(match[0])
    as_time = numbers.clock(int(time[1]), int(time[2])) if time else ()
    return either(say(sign_words(numbers, match["sign"]), _measure(numbers, amounts, scale, unit)), as_time)


@lazy
def _measure(numbers: Numbers, amounts: list[Amount], scale: str, unit: str) -> Iterator[str]:
    last = amounts[-1]
    in_coins = either(*(_coins(last, unit, case) for case in CASES)) if len(amounts) == 1 and not scale else ()
    if len(last.decimals) == 2:
        yield from in_coins
    nouns = _NOUNS.get(unit) or _NOUNS.get(unit.lower()) or _NOUNS.get(unit.upper(), ())
    head = SCALES[scale][0] if scale in SCALES else _SPELLED_SCALES.get(scale)
    # What follows a scale word is in the genitive plural.
    rest = [form for noun in nouns for form in noun.many] if head and nouns else [""]
    counted_nouns = [head] if head else nouns
    for noun in counted_nouns:
        for case in CASES:
            forms = [scale] if scale in _SPELLED_SCALES else noun_after(last, noun, case)
            yield from say(_as_range([amount_in(amount, case, noun.gender) for amount in amounts]), forms, rest)
    if not head and not nouns:
        yield from _as_range(
            [numerals.decimal(int(a.whole), a.decimals) if a.decimals else cardinal(int(a.whole)) for a in amounts]
        )
    yield from in_coins
    if len(amounts) == 1:
        endings = [f"{noun.singular[GENITIVE]} {rest[0]}" for noun in counted_nouns if last.decimals]
        if unit.isalpha() or unit in ("", "%"):  # These may also stay as they are written.
            endings.append(" ".join(word for word in (scale, unit) if word))
        yield from say(quantity(numbers, last), endings)


def _coins(amount: Amount, unit: str, case: int) -> Iterable[str]:
    if unit not in HUNDREDTHS or not 0 < len(amount.decimals) <= 2:
        return ()
    whole, cents = int(amount.whole), int(amount.decimals.ljust(2, "0"))
    major, minor = counted(whole, CURRENCIES[unit][0], case), counted(cents, HUNDREDTHS[unit], case)
    in_full = say(major, "|и", minor)
    if cents == 0:
        return either(major, in_full)
    if whole == 0:
        return either(minor, in_full)
    return in_full


def _forms(noun: Noun) -> str:
    """Lists a noun's forms for the shared rules, which read fractions of a unit and times with seconds."""
    return "/".join((noun.singular[0], noun.many[0], noun.singular[GENITIVE]))


def _spaced(symbols: Iterable[str]) -> str:
    return any_of(symbols).replace(r"\.", r"\.\s?").replace("°C", r"°\s?C").replace("°С", r"°\s?С")


_AMOUNT = amount_pattern(Numbers(cardinal, decimal_mark=","))
_IN_ANY_CASE = [symbol for symbol in _NOUNS if len(symbol) > 1 and symbol in (symbol.lower(), symbol.upper())]
_MEASURE = (
    rf"(?P<sign>{SIGN})?(?<!\d[:/]|\d-)(?:(?P<currency>[$€£¥₽])\s?)?"
    rf"(?P<amount>{_AMOUNT})(?:-(?P<until>{_AMOUNT}))?(?![:/-]\d)"
    rf"(?:\s?(?P<scale>(?i:{any_of([*SCALES, *_SPELLED_SCALES])})){END}\.?)?"
    rf"(?(currency)|(?:\s?(?P<unit>км\sч|{_spaced(UNITS | CURRENCIES)}|(?i:{any_of(_IN_ANY_CASE)})"
    rf"|{any_of(AMBIGUOUS_UNITS)}(?!\s?[\w-]))(?:{END}|(?<!{LETTER}|\d))(?![²³]|-\p{{L}}))?)"
)
_NUMBERED_FORMS = {form for noun in NUMBERED for form in noun.singular + noun.plural}
_ENDING = "[оеыиаяуь]{0,2}(?:го|му|ми|й|х|е|я|ю)|[оеыиь]{1,2}м|ти|ух|ум|мя"


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    short_months = {month[:length]: month for month in numbers.months for length in (3, 4) if len(month) > 5}
    return (
        Rule(
            rf"{_ALONE}{_WHOLE}(?:-(?P<suffix>(?i:{_ENDING}|м))|(?P<suffix>{_ENDING})){END}",
            _read_suffixed,
            r"\d-?\p{L}",
            example="9-го",
        ),
        Rule(
            rf"{_ALONE}(?P<digits>\d{{1,6}})-(?:(?:ти|ми|х)-?(?=лет|-))?(?P<rest>[а-яё]{{5,40}}){END}",
            _read_compound,
            r"\d-\p{L}",
            example="5-летний",
        ),
        Rule(
            rf"{_ALONE}(?:(?P<from>\d\d?)-)?(?P<day>[0-2]?\d|3[01])\s"
            rf"(?P<month>(?i:{any_of([*numbers.months, *short_months])})){END}",
            partial(_read_day, short_months),
            r"\d\s(?i:[яфмаисонд])",
            example="9 мая",
            kind="date",
        ),
        Rule(
            rf"{_ALONE}(?<!-|\d\s(?=\d{{3}}\D))(?:(?P<from>\d{{1,4}})-)?(?P<digits>\d{{1,4}})\s?"
            rf"(?P<noun>(?i:{any_of(_NUMBERED_FORMS)})|гг?|вв|в(?=\.)){END}",
            partial(_read_numbered, numbers),
            r"\d\s?\p{L}",
            example="в 1945 году",
            kind="date",
        ),
        Rule(rf"(?<=\d[./]\d{{4}}\s?)г{END}", lambda _: "года|г", r"\d\s?г", example="09.05.1945 г."),
        Rule(_MEASURE, partial(_read_measure, numbers), example="2,5 км"),
    )


RULE_SETS = numerals.RULE_SETS


def finish_numbers(described: Numbers) -> Numbers:
    nouns = UNITS | {"h": (HOUR,), "min": (MINUTE,), "s": (SECOND,)}
    numbers = replace(
        described,
        decimal=numerals.decimal,
        fraction=lambda *parts: either(numerals.fraction(*parts), described.fraction(*parts)),
        clock=lambda *parts: either(numerals.clock(*parts), described.clock(*parts)),
        units={symbol: "|".join(map(_forms, choices)) for symbol, choices in nouns.items()} | dict(described.units),
        libraries=("num2words",),
    )
    # Without months, the shared rules leave a date with a named month to the rules here.
    return replace(numbers, months=(), rules=_rules(numbers) + numbers.rules)
