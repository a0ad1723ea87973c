"""Russian numerals, each reading in one case throughout and in agreement with its noun."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from asrscore.normalizers.languages.ru_words import (
    ACCUSATIVE,
    CASES,
    DATIVE,
    GENITIVE,
    HOUR,
    MINUTE,
    NOMINATIVE,
    Noun,
)
from asrscore.normalizers.numbers.amounts import Amount
from asrscore.normalizers.numbers.grammar import Spell
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.readings import either, lazy, say

# "p" stands for the plural.
GENDERS = "mfnp"
_LEADING_ONE = re.compile(r"^од\w+ (?=тысяч|милли|трилли)")
_ONE_WHOLE = ("целая", "целой", "целой", "целую", "целой", "целой")
_WHOLES = ("целых", "целых", "целым", "целых", "целыми", "целых")
_COLLECTIVE = {2: "двое", 3: "трое", 4: "четверо", 5: "пятеро", 6: "шестеро", 7: "семеро"}


@cache
def _speller(kind: str, case: int, gender: str) -> Spell:
    plural = gender == "p"
    return from_num2words(
        "ru", kind, case="ngdaip"[case], gender="m" if plural else gender, plural=plural, animate=False
    )


@lazy
def cardinal_in(number: int, case: int, gender: str) -> Iterator[str]:
    for words in _speller("cardinal", case, gender)(number):
        short = _LEADING_ONE.sub("", words)
        other = short.replace("восемью", "восьмью").replace("тысячей", "тысячью").replace("нол", "нул")
        yield from dict.fromkeys((short, words, other))


@lazy
def ordinal_in(number: int, case: int, gender: str) -> Iterator[str]:
    """Spells an ordinal. num2words gets only the last group of digits, because it makes 12345 "двенадцатый тысяч …"."""
    last = next((number % 1000**power for power in range(1, 6) if number % 1000**power), 0)
    head = cardinal_in(number - last, NOMINATIVE, "m") if number > last else ""
    yield from say(head, _speller("ordinal", case, gender)(last))


@lazy
def cardinal(number: int) -> Iterator[str]:
    # Only "один" has a plural ("одни сутки"), and only it and "два" have genders.
    genders = {1: GENDERS, 2: "mf"}.get(number % 10, "m")
    yield from (words for case in CASES for gender in genders for words in cardinal_in(number, case, gender))
    if number in _COLLECTIVE:
        yield _COLLECTIVE[number]


@lazy
def ordinal(number: int, genders: str = GENDERS) -> Iterator[str]:
    return (words for gender in genders for case in CASES for words in ordinal_in(number, case, gender))


@lazy
def combining(number: int) -> Iterator[str]:
    """Spells a number as the start of a compound, as in "пятидесятитрёхлетний"."""
    for words in cardinal_in(number, GENITIVE, "m"):
        words = re.sub(r"\b(ст|девяност)а\b", r"\1о", re.sub(r"\bодно(го|й)\b", "одно", words))
        yield re.sub("тысяч[и]?$", "тысяче", words).replace(" ", "")


def _parts(numerator: int, denominator: int, case: int) -> Iterable[str]:
    """Reads a fraction as a cardinal and an ordinal, as in "три пятых"."""
    if numerator % 10 == 1 and numerator % 100 != 11:
        return say(cardinal_in(numerator, case, "f"), ordinal_in(denominator, case, "f"))
    parts_case = GENITIVE if case in (NOMINATIVE, ACCUSATIVE) else case
    return say(cardinal_in(numerator, case, "f"), ordinal_in(denominator, parts_case, "p"))


@lazy
def fraction(numerator: int, denominator: int) -> Iterator[str]:
    for case in CASES:
        yield from _parts(numerator, denominator, case)


@lazy
def decimal_in(whole: int, digits: str, case: int, gender: str) -> Iterator[str]:
    ends_in_one = whole % 10 == 1 and whole % 100 != 11
    wholes = _ONE_WHOLE[case] if ends_in_one else _WHOLES[case]
    count = cardinal_in(whole, case, "f")
    if len(digits) < 10:
        yield from say(count, f"{wholes}|{wholes} и|и", _parts(int(digits), 10 ** len(digits), case))
    if digits[0] != "0":
        yield from say(cardinal_in(whole, case, gender), "и", cardinal_in(int(digits), case, gender))
    if digits == "5" and whole == 1:
        if case in (NOMINATIVE, ACCUSATIVE):
            yield "полторы" if gender == "f" else "полтора"
        else:
            yield "полутора"
    elif digits == "5" and whole:
        yield from say(cardinal_in(whole, case, gender), "с половиной")


def decimal(whole: int, digits: str) -> Iterable[str]:
    return either(*(decimal_in(whole, digits, case, gender) for case in CASES for gender in "mf"))


def amount_in(amount: Amount, case: int, gender: str) -> Iterable[str]:
    whole = int(amount.whole)
    return decimal_in(whole, amount.decimals, case, gender) if amount.decimals else cardinal_in(whole, case, gender)


def noun_after(amount: Amount, noun: Noun, case: int) -> Iterable[str]:
    if not amount.decimals:
        return noun.after(int(amount.whole), case)
    # The genitive singular is the rule. Speakers also use the plural.
    forms = [noun.singular[GENITIVE], *noun.many]
    if case not in (NOMINATIVE, ACCUSATIVE):
        forms.append(noun.plural[case])
    return forms


def counted(number: int, noun: Noun, case: int) -> Iterable[str]:
    return say(cardinal_in(number, case, noun.gender), noun.after(number, case))


@lazy
def clock(hour: int, minute: int) -> Iterator[str]:
    for case in CASES:
        hours, bare_hours = counted(hour, HOUR, case), cardinal_in(hour, case, "m")
        if hour == 1:
            hours, bare_hours = either(hours, [HOUR.singular[case]]), either(bare_hours, [HOUR.singular[case]])
        if minute:
            minutes = either(cardinal_in(minute, case, "f"), cardinal_in(minute, case, "m"))
            yield from say(hours, "|и", counted(minute, MINUTE, case))
            digit_hours = either(bare_hours, say("ноль", bare_hours)) if hour == 0 else bare_hours
            zero = "ноль" if minute < 10 else ""
            yield from say(digit_hours, zero, minutes)
        else:
            yield from either(say(hours, "|ровно|ноль минут"), say(bare_hours, "ноль ноль|"))


def day_of_month(day: int) -> Iterable[str]:
    return either(*(ordinal_in(day, case, "n") for case in (GENITIVE, NOMINATIVE, DATIVE, *CASES[4:])))


def _minutes_left(number: int) -> Iterable[str]:
    return either(cardinal_in(number, GENITIVE, "f"), counted(number, MINUTE, GENITIVE))


RULE_SETS: dict[str, Spell] = {
    "cardinal": cardinal,
    "ordinal": ordinal,
    "day": day_of_month,
    "nominative": lambda number: cardinal_in(number, NOMINATIVE, "m"),
    "feminine": lambda number: either(*(cardinal_in(number, case, "f") for case in CASES)),
    "masculine_ordinal": lambda number: ordinal(number, "m"),
    "genitive_ordinal": lambda number: ordinal_in(number, GENITIVE, "m"),
    "minutes": lambda number: counted(number, MINUTE, NOMINATIVE),
    "minutes_left": _minutes_left,
}
