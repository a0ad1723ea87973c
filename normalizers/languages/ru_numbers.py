"""Declines the Russian nouns that are written as symbols, and then the numerals that agree with them.

Each reading keeps to one case throughout.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from asrscore.normalizers.engine.readings import either, lazy, say
from asrscore.normalizers.numbers.amounts import Amount
from asrscore.normalizers.numbers.grammar import Spell
from asrscore.normalizers.numbers.libraries import from_num2words

# Declensions list their forms in this order.
CASES = NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, PREPOSITIONAL = range(6)


@dataclass(frozen=True)
class Noun:
    gender: str
    singular: tuple[str, ...]
    plural: tuple[str, ...]
    # The forms after two to four, and after five or more.
    few: tuple[str, ...]
    many: tuple[str, ...]

    def after(self, number: int, case: int) -> tuple[str, ...]:
        """Returns the forms that agree with a whole number."""
        ones = 0 if 10 < number % 100 < 15 else number % 10
        if ones == 1:
            return (self.singular[case],)
        if number % 1000 and case not in (NOMINATIVE, ACCUSATIVE):
            return (self.plural[case],)
        return self.few if 2 <= ones <= 4 else self.many

    def followed_by(self, words: str) -> "Noun":
        forms = (self.singular, self.plural, self.few, self.many)
        return Noun(self.gender, *(tuple(f"{form} {words}" for form in group) for group in forms))

    def qualified(self, stem: str, vowel: str = "ы") -> "Noun":
        """Returns the noun with an adjective before it. The noun must be masculine."""

        def joined(endings: str, forms: tuple[str, ...]) -> tuple[str, ...]:
            pairs = zip(endings.replace("ы", vowel).split(), forms, strict=False)
            return tuple(f"{stem}{ending} {form}" for ending, form in pairs)

        singular, plural = joined("ый ого ому ый ым ом", self.singular), joined("ые ых ым ые ыми ых", self.plural)
        return Noun(self.gender, singular, plural, joined("ых", self.few), joined("ых ых", self.many))


def _declined(gender: str, stem: str, endings: str) -> Noun:
    """Declines a noun. `endings` lists six singular and six plural endings, with "-" for none."""
    forms = tuple(stem + ending.strip("-") for ending in endings.split())
    return Noun(gender, forms[:6], forms[6:], (forms[GENITIVE],), (forms[6 + GENITIVE],))


def _masculine(word: str) -> Noun:
    return _declined("m", word, f"- а у - ом е {'и ов ам и' if word[-1] in 'кгх' else 'ы ов ам ы'} ами ах")


def _feminine(word: str) -> Noun:
    return _declined("f", word[:-1], "а ы е у ой е ы - ам ы ами ах")


def _soft(stem: str) -> Noun:
    return _declined("m", stem, "ь я ю ь ем е и ей ям и ями ях")


def _with_bare_count(word: str) -> Noun:
    """Declines a masculine noun that may go without an ending after a number, as in "пять вольт"."""
    return replace(_masculine(word), many=(word, f"{word}ов"))


HOUR, MINUTE, SECOND = _masculine("час"), _feminine("минута"), _feminine("секунда")
YEAR = replace(_masculine("год"), singular=("год", "года", "году", "год", "годом", "году"))
CENTURY = _declined("m", "век", "- а у - ом е а ов ам а ами ах")
_DEGREE = _masculine("градус")
_KOPECK = _declined("f", "копе", "йка йки йке йку йкой йке йки ек йкам йки йками йках")
_CENT = _masculine("цент")
_PIECE = _declined("f", "штук", "а и е у ой е и - ам и ами ах")
_LENGTHS = {
    "м m": _masculine("метр"),
    "км km": _masculine("километр"),
    "дм dm": _masculine("дециметр"),
    "см cm": _masculine("сантиметр"),
    "мм mm": _masculine("миллиметр"),
}


def _by_symbol(entries: dict[str, tuple[Noun, ...]]) -> dict[str, tuple[Noun, ...]]:
    """Gives each symbol of a key such as "km км" its own entry."""
    return {symbol: nouns for symbols, nouns in entries.items() for symbol in symbols.split()}


SCALES = _by_symbol(
    {
        "тыс": (_declined("f", "тысяч", "а и е у ей е и - ам и ами ах"),),
        "млн": (_masculine("миллион"),),
        "млрд": (_masculine("миллиард"),),
        "трлн": (_masculine("триллион"),),
    }
)
CURRENCIES = _by_symbol(
    {
        "₽ руб р RUB": (_soft("рубл"),),
        "$ долл USD": (_masculine("доллар"), _masculine("доллар").followed_by("сша")),
        "€ EUR": (_declined("m", "евро", "- " * 12),),
        "£ GBP": (_masculine("фунт"), _masculine("фунт").followed_by("стерлингов")),
        "¥": (_feminine("иена"), _feminine("йена"), _soft("юан")),
        "₴ грн UAH": (_declined("f", "грив", "на ны не ну ной не ны ен нам ны нами нах"),),
    }
)
HUNDREDTHS = {
    **dict.fromkeys(("₽", "руб", "р", "RUB", "₴", "грн", "UAH"), _KOPECK),
    **dict.fromkeys(("$", "долл", "USD", "€", "EUR"), _CENT),
    **dict.fromkeys(("£", "GBP"), _masculine("пенс")),
}
UNITS = _by_symbol(
    {
        **{symbols: (noun,) for symbols, noun in _LENGTHS.items()},
        **{
            symbol + power: (noun.qualified(*adjective),)
            for symbols, noun in _LENGTHS.items()
            for symbol in symbols.split()
            for powers, adjective in (("²2", ("квадратн",)), ("³3", ("кубическ", "и")))
            for power in powers
        },
        "кв.м": (_LENGTHS["м m"].qualified("квадратн"),),
        "кв.км": (_LENGTHS["км km"].qualified("квадратн"),),
        "куб.м": (_LENGTHS["м m"].qualified("кубическ", "и"), _masculine("кубометр")),
        "км/ч км/час km/h": (_LENGTHS["км km"].followed_by("в час"),),
        "км/с": (_LENGTHS["км km"].followed_by("в секунду"),),
        "м/с м/сек m/s": (_LENGTHS["м m"].followed_by("в секунду"),),
        "об/мин": (_masculine("оборот").followed_by("в минуту"),),
        "%": (_masculine("процент"),),
        "°": (_DEGREE,),
        "°C °С ℃": (_DEGREE.followed_by("цельсия"), _DEGREE.followed_by("по цельсию"), _DEGREE),
        "°F": (_DEGREE.followed_by("фаренгейта"), _DEGREE.followed_by("по фаренгейту")),
        "мкм": (_masculine("микрометр"), _with_bare_count("микрон")),
        "нм": (_masculine("нанометр"),),
        "га": (_with_bare_count("гектар"),),
        "г гр": (_with_bare_count("грамм"),),
        "кг kg": (_with_bare_count("килограмм"),),
        "мг mg": (_with_bare_count("миллиграмм"),),
        "мкг": (_with_bare_count("микрограмм"),),
        "т": (_feminine("тонна"),),
        "л": (_masculine("литр"),),
        "мл ml": (_masculine("миллилитр"),),
        "ч": (HOUR,),
        "мин": (MINUTE,),
        "сек": (SECOND,),
        "мс": (_feminine("миллисекунда"),),
        "мес": (_declined("m", "месяц", "- а у - ем е ы ев ам ы ами ах"),),
        "шт": (_PIECE,),
        "коп": (_KOPECK,),
        "чел": (replace(_declined("m", "человек", "- а у а ом е и - ам - ами ах"), many=("человек",)),),
        "ккал": (_declined("f", "килокалори", "я и и ю ей и и й ям и ями ях"),),
        "дБ": (_with_bare_count("децибел"),),
        **{
            prefix + symbol: (_with_bare_count(spoken + word),)
            for symbol, word in (("Вт", "ватт"), ("Гц", "герц"))
            for prefix, spoken in (("", ""), ("к", "кило"), ("М", "мега"), ("Г", "гига"))
        },
        **{
            f"{prefix}Б {prefix}б {prefix}байт": (_with_bare_count(f"{spoken}байт"),)
            for prefix, spoken in (("К", "кило"), ("М", "мега"), ("Г", "гига"), ("Т", "тера"))
        },
    }
)
# Also prepositions. They are units only where no word or number follows.
AMBIGUOUS_UNITS = {"с": (SECOND,), "В": (_with_bare_count("вольт"),)}

# Nouns before which digits may be an ordinal with no suffix: "в 5 классе".
NUMBERED = (
    *(YEAR, CENTURY),
    *map(_masculine, ("класс", "курс", "квартал", "том", "сезон", "раунд", "тур", "этап", "ряд", "подъезд")),
    _declined("m", "этаж", "- а у - ом е и ей ам и ами ах"),
    _declined("n", "мест", "о а у о ом е а - ам а ами ах"),
    _declined("n", "числ", "о а у о ом е а - ам а ами ах"),
    _declined("f", "страниц", "а ы е у ей е ы - ам ы ами ах"),
    *map(_feminine, ("глава", "группа")),
    MINUTE,
)


# "p" stands for the plural.
_GENDERS = "mfnp"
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
def _cardinal_in(number: int, case: int, gender: str) -> Iterator[str]:
    for words in _speller("cardinal", case, gender)(number):
        short = _LEADING_ONE.sub("", words)
        other = short.replace("восемью", "восьмью").replace("тысячей", "тысячью").replace("нол", "нул")
        yield from dict.fromkeys((short, words, other))


@lazy
def ordinal_in(number: int, case: int, gender: str) -> Iterator[str]:
    """Spells an ordinal. num2words gets only the last group of digits, because it makes 12345 "двенадцатый тысяч …"."""
    last = next((number % 1000**power for power in range(1, 6) if number % 1000**power), 0)
    head = _cardinal_in(number - last, NOMINATIVE, "m") if number > last else ""
    yield from say(head, _speller("ordinal", case, gender)(last))


@lazy
def cardinal(number: int) -> Iterator[str]:
    # Only "один" has a plural ("одни сутки"), and only it and "два" have genders.
    genders = {1: _GENDERS, 2: "mf"}.get(number % 10, "m")
    yield from (words for case in CASES for gender in genders for words in _cardinal_in(number, case, gender))
    if number in _COLLECTIVE:
        yield _COLLECTIVE[number]


@lazy
def ordinal(number: int, genders: str = _GENDERS) -> Iterator[str]:
    return (words for gender in genders for case in CASES for words in ordinal_in(number, case, gender))


@lazy
def combining(number: int) -> Iterator[str]:
    """Spells a number as the start of a compound, as in "пятидесятитрёхлетний"."""
    for words in _cardinal_in(number, GENITIVE, "m"):
        words = re.sub(r"\b(ст|девяност)а\b", r"\1о", re.sub(r"\bодно(го|й)\b", "одно", words))
        yield re.sub("тысяч[и]?$", "тысяче", words).replace(" ", "")


def _parts(numerator: int, denominator: int, case: int) -> Iterable[str]:
    """Reads a fraction as a cardinal and an ordinal, as in "три пятых"."""
    if numerator % 10 == 1 and numerator % 100 != 11:
        return say(_cardinal_in(numerator, case, "f"), ordinal_in(denominator, case, "f"))
    parts_case = GENITIVE if case in (NOMINATIVE, ACCUSATIVE) else case
    return say(_cardinal_in(numerator, case, "f"), ordinal_in(denominator, parts_case, "p"))


@lazy
def fraction(numerator: int, denominator: int) -> Iterator[str]:
    for case in CASES:
        yield from _parts(numerator, denominator, case)


@lazy
def _decimal_in(whole: int, digits: str, case: int, gender: str) -> Iterator[str]:
    ends_in_one = whole % 10 == 1 and whole % 100 != 11
    wholes = _ONE_WHOLE[case] if ends_in_one else _WHOLES[case]
    count = _cardinal_in(whole, case, "f")
    if len(digits) < 10:
        yield from say(count, f"{wholes}|{wholes} и|и", _parts(int(digits), 10 ** len(digits), case))
    if digits[0] != "0":
        yield from say(_cardinal_in(whole, case, gender), "и", _cardinal_in(int(digits), case, gender))
    if digits == "5" and whole == 1:
        if case in (NOMINATIVE, ACCUSATIVE):
            yield "полторы" if gender == "f" else "полтора"
        else:
            yield "полутора"
    elif digits == "5" and whole:
        yield from say(_cardinal_in(whole, case, gender), "с половиной")


def decimal(whole: int, digits: str) -> Iterable[str]:
    return either(*(_decimal_in(whole, digits, case, gender) for case in CASES for gender in "mf"))


def amount_in(amount: Amount, case: int, gender: str) -> Iterable[str]:
    whole = int(amount.whole)
    return _decimal_in(whole, amount.decimals, case, gender) if amount.decimals else _cardinal_in(whole, case, gender)


def noun_after(amount: Amount, noun: Noun, case: int) -> Iterable[str]:
    if not amount.decimals:
        return noun.after(int(amount.whole), case)
    # The genitive singular is the rule. Speakers also use the plural.
    forms = [noun.singular[GENITIVE], *noun.many]
    if case not in (NOMINATIVE, ACCUSATIVE):
        forms.append(noun.plural[case])
    return forms


def counted(number: int, noun: Noun, case: int) -> Iterable[str]:
    return say(_cardinal_in(number, case, noun.gender), noun.after(number, case))


@lazy
def clock(hour: int, minute: int) -> Iterator[str]:
    for case in CASES:
        hours, bare_hours = counted(hour, HOUR, case), _cardinal_in(hour, case, "m")
        if hour == 1:
            hours, bare_hours = either(hours, [HOUR.singular[case]]), either(bare_hours, [HOUR.singular[case]])
        if minute:
            minutes = either(_cardinal_in(minute, case, "f"), _cardinal_in(minute, case, "m"))
            yield from say(hours, "|и", counted(minute, MINUTE, case))
            digit_hours = either(bare_hours, say("ноль", bare_hours)) if hour == 0 else bare_hours
            zero = "ноль" if minute < 10 else ""
            yield from say(digit_hours, zero, minutes)
        else:
            yield from either(say(hours, "|ровно|ноль минут"), say(bare_hours, "ноль ноль|"))


def day_of_month(day: int) -> Iterable[str]:
    return either(*(ordinal_in(day, case, "n") for case in (GENITIVE, NOMINATIVE, DATIVE, *CASES[4:])))


def _minutes_left(number: int) -> Iterable[str]:
    return either(_cardinal_in(number, GENITIVE, "f"), counted(number, MINUTE, GENITIVE))


RULE_SETS: dict[str, Spell] = {
    "cardinal": cardinal,
    "ordinal": ordinal,
    "day": day_of_month,
    "nominative": lambda number: _cardinal_in(number, NOMINATIVE, "m"),
    "feminine": lambda number: either(*(_cardinal_in(number, case, "f") for case in CASES)),
    "masculine_ordinal": lambda number: ordinal(number, "m"),
    "genitive_ordinal": lambda number: ordinal_in(number, GENITIVE, "m"),
    "minutes": lambda number: counted(number, MINUTE, NOMINATIVE),
    "minutes_left": _minutes_left,
}
