"""Turkish."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.amounts import SIGN, amount_pattern, parse_amount, quantity, sign_words
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.numbers.libraries import from_cldr
from asrscore.normalizers.readings import either, lazy, say
from asrscore.normalizers.rules import Match, Rule

_cardinal = from_cldr("tr", "numbering")
_VOWELS = "aeıioöuü"


def _last_vowel(words: str) -> str:
    return next(letter for letter in reversed(words) if letter in _VOWELS)


@lazy
def _ordinal(number: int) -> Iterator[str]:
    for words in _cardinal(number):
        vowel = "ıiıiuüuü"[_VOWELS.index(_last_vowel(words))]
        yield re.sub("dört$", "dörd", words) + ("" if words[-1] in _VOWELS else vowel) + f"nc{vowel}"


@lazy
def _locative(number: int) -> Iterator[str]:
    for words in _cardinal(number):
        consonant = "t" if words[-1] in "çkşt" else "d"
        vowel = "a" if _last_vowel(words) in "aıou" else "e"
        yield words + consonant + vowel


def _fraction(numerator: int, denominator: int) -> Iterable[str]:
    named = {(1, 2): "yarım", (1, 4): "çeyrek"}.get((numerator, denominator), ())
    return either(
        say(_locative(denominator), _cardinal(numerator)),
        say(_cardinal(numerator), "bölü", _cardinal(denominator)),
        named,
    )


@lazy
def _decimal(whole: int, digits: str) -> Iterator[str]:
    if digits == "5":
        yield from say(_cardinal(whole), "buçuk") if whole else ["yarım"]
    if len(digits) <= 3:
        yield from say(_cardinal(whole), "tam", _locative(10 ** len(digits)), _cardinal(int(digits)))


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    hours = say("|sıfır" if hour < 10 else "", _cardinal(hour))
    if minute == 0:
        yield from say(hours, "|sıfır sıfır")
    else:
        yield from say(hours, "sıfır" if minute < 10 else "", _cardinal(minute))
    if minute == 30:
        yield from say(_cardinal(hour), "buçuk")


def _date(date: Date) -> Iterable[str]:
    if date.day and date.month_first:
        return ()
    return say(_cardinal(date.day) if date.day else "", month_name(NUMBERS, date), year_words(NUMBERS, date))


def _read_percentage(match: Match) -> Iterable[str]:
    start, end = (quantity(NUMBERS, parse_amount(NUMBERS, n)) if n else "" for n in match.group("amount", "until"))
    counts = say(start, f"|{NUMBERS.to}", "|yüzde", end) if match["until"] else start
    sign = sign_words(NUMBERS, match["sign"])
    return either(say("yüzde", sign, counts), say(sign, "yüzde|%", counts))


def _read_dotted_ordinal(match: Match) -> Iterable[str]:
    """Reads an ordinal such as "3. kat". Its full stop may also end a sentence, unless a word in lower case follows."""
    number = int(match["digits"])
    return _ordinal(number) if match["lower"] else either(_cardinal(number), _ordinal(number))


def _read_dotted_time(match: Match) -> Iterable[str]:
    as_decimal = quantity(NUMBERS, parse_amount(NUMBERS, match[0]))
    return either(_clock(int(match["hour"]), int(match["minute"])), as_decimal)


def _lowercase(text: str) -> str:
    # Other software lowers İ to an i with a second dot.
    return text.replace("İ", "i").replace("I", "ı").lower().replace("i\u0307", "i")


_SOFTENING = re.compile(rf"(dört|buçuk|çeyrek)'(?=[{_VOWELS}])")
_SOFTENED = {"dört": "dörd", "buçuk": "buçuğ", "çeyrek": "çeyreğ"}
_BEFORE_SUFFIX = re.compile(r"(?<=[^\W\d])'")


def _join_suffixes(text: str) -> str:
    """Removes the apostrophe before a suffix, and softens the consonant that it kept hard.

    >>> _join_suffixes("dört'ü ankara'da")
    'dördü ankarada'
    """
    if "'" not in text:
        return text
    return _BEFORE_SUFFIX.sub("", _SOFTENING.sub(lambda match: _SOFTENED[match[1]], text))


_AMOUNT = amount_pattern(Numbers(_cardinal, decimal_mark=","))
_METRES = {"m": "metre", "km": "kilometre", "cm": "santimetre", "mm": "milimetre"}
_UNITS = {
    "%": "yüzde {}",
    "‰": "binde {}",
    "°": "derece",
    "°C": "derece|santigrat derece|derece santigrat",
    **_METRES,
    **{symbol + power: f"{noun}kare" for symbol, noun in _METRES.items() for power in "²2"},
    **{symbol + power: f"{noun}küp" for symbol, noun in _METRES.items() for power in "³3"},
    "cm": "santimetre|santim",
    "kg": "kilogram|kilo",
    "g": "gram",
    "gr": "gram",
    "mg": "miligram",
    "l": "litre",
    "lt": "litre",
    "ml": "mililitre",
    "dk": "dakika",
    "sn": "saniye",
    **dict.fromkeys(("km/s", "km/sa", "km/h"), "kilometre bölü saat|kilometre saat|saatte {} kilometre"),
    "kW": "kilovat",
    "MW": "megavat",
    "MB": "megabayt",
    "GB": "gigabayt",
}

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    decimal_mark=",",
    point="virgül|nokta",
    decimal=_decimal,
    minus="eksi",
    plus="artı",
    to="ila|ile",
    scales={word: word for word in ("bin", "milyon", "milyar", "trilyon")},
    fraction=_fraction,
    fraction_joiner="tam",
    units=_UNITS,
    currencies={
        **dict.fromkeys(("₺", "TL"), Currency("lira|türk lirası|tl", "kuruş")),
        **dict.fromkeys(("$", "USD"), Currency("dolar", "sent")),
        **dict.fromkeys(("€", "EUR"), Currency("avro|euro", "sent")),
        "£": Currency("sterlin|pound", "peni"),
    },
    clock=_clock,
    months=(
        *("ocak", "şubat", "mart", "nisan", "mayıs", "haziran"),
        *("temmuz", "ağustos", "eylül", "ekim", "kasım", "aralık"),
    ),
    date=_date,
    rules=(
        Rule(
            rf"(?P<sign>{SIGN})?(?<!\d\s?(?=%\s))(?<!\d)%\s?(?P<sign>-)?(?P<amount>{_AMOUNT})(?:-%?(?P<until>{_AMOUNT}))?",
            _read_percentage,
            "%",
            example="%5",
        ),
        Rule(
            r"(?<![^\s(\"“])(?<![\d\p{Sc}]\s)(?P<digits>[1-9]\d{0,2})\.(?=\s?(?:(?P<lower>\p{Ll})|\p{Lu})|\s?$)",
            _read_dotted_ordinal,
            r"\d\.",
            example="3. kat",
        ),
        Rule(
            r"(?<![\d.,\p{Sc}-])(?P<hour>[01]?\d|2[0-4])\.(?P<minute>[0-5]\d)(?!\d|[.,]\d)"
            r"(?:(?<=[sS]aat\s[\d.]{4,5})|(?='))",
            _read_dotted_time,
            r"\d\.\d",
            example="saat 10.30",
        ),
    ),
    libraries=("unicode-rbnf",),
)

LANGUAGE = Language(
    "tr",
    numbers=NUMBERS,
    prefers_cer=True,
    fillers=("ıı+", "eee+", "hmm+"),
    symbols={"&": "ve", "%": "yüzde", "+": "artı", "=": "eşittir"},
    lowercase=_lowercase,
    unify_spelling=_join_suffixes,
    abbreviations={"dr": "doktor", "prof": "profesör", "doç": "doçent", "vb": "ve benzeri", "vs": "vesaire|ve saire"},
)
