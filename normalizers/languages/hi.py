"""Hindi, which counts in lakhs and crores."""

from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import ENGLISH_READERS, respell_english
from asrscore.normalizers.languages.hi_words import (
    BELOW_HUNDRED,
    ENGLISH_ORDINALS,
    IRREGULAR_ORDINAL_STEMS,
    MONTHS,
    SCALES,
    UNITS,
)
from asrscore.normalizers.numbers.calendar import year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.readings import Choices, each, either, lazy, say
from asrscore.normalizers.rules import END, START, Match, Rule, any_of


def _standard(number: int) -> Iterable[str]:
    for size, name in SCALES:
        if number >= size:
            count, rest = divmod(number, size)
            return say(_standard(count), name, _standard(rest) if rest else "")
    return BELOW_HUNDRED[number]


def _with_quarters(whole: int, quarters: int) -> Iterable[str]:
    """Reads a whole number and one to three quarters, which have words of their own."""
    if quarters == 1:
        if whole == 0:
            return ["पाव"]
        return either(say("सवा", _standard(whole)), "सवा" if whole == 1 else ())
    if quarters == 2:
        named = {0: "आधा|आधी|आधे", 1: "डेढ़", 2: "ढाई|अढ़ाई"}.get(whole)
        return each(named) if named else say("साढ़े", _standard(whole))
    return say("पौने", _standard(whole + 1)) if whole else ["पौन", "पौना", "पौने"]


def _in_hundreds(number: int) -> Iterable[str]:
    hundreds, rest = divmod(number, 100)
    if not 10 < hundreds < 100 or not hundreds % 10:
        return ()
    return say(BELOW_HUNDRED[hundreds], "सौ", BELOW_HUNDRED[rest] if rest else "")


@lazy
def _cardinal(number: int) -> Iterator[str]:
    yield from either(_standard(number), _in_hundreds(number))
    for size, name in SCALES:
        count, rest = divmod(number, size)
        if number == size:
            yield from each(name)
        if 0 < count < 100 and rest and rest % (size // 4) == 0:
            yield from say(_with_quarters(count, 4 * rest // size), name)
        # As in "एक लाख करोड़".
        if size == 10**7 and count >= 100 and not rest:
            yield from say(_cardinal(count), name)


@lazy
def _ordinal(number: int, vowel: str) -> Iterator[str]:
    """Yields the ordinals that end in this vowel sign, which shows gender and case."""
    yield from (stem + vowel for stem in each(IRREGULAR_ORDINAL_STEMS.get(number, ())))
    if not 1 <= number <= 4:
        stems = either(_cardinal(number), {6: "छठ", 9: "न"}.get(number, ()))
        nasals = ("ं", "ँ", "") if vowel == "ा" else ("ं", "")
        for stem in stems:
            yield from (f"{stem}व{vowel}{nasal}" for nasal in nasals)


def _read_ordinal(match: Match) -> Iterable[str]:
    number = int(match["digits"])
    if match["vowel"]:
        return _ordinal(number, match["vowel"])
    return either(ENGLISH_ORDINALS.get(number, ()), *(_ordinal(number, vowel) for vowel in "ाीे"))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    quarters = {"25": 1, "5": 2, "75": 3}.get(digits.rstrip("0"))
    return _with_quarters(whole, quarters) if quarters else ()


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    yield from say(_cardinal(numerator), "बटा|बटे", _cardinal(denominator))
    if denominator in (3, 4):
        part = "तिहाई" if denominator == 3 else "चौथाई"
        yield from say(either(_cardinal(numerator), "" if numerator == 1 else ()), part)
    if denominator in (2, 4) and 0 < numerator < denominator:
        yield from _with_quarters(0, 4 * numerator // denominator)


def _read_mixed_fraction(match: Match) -> Iterable[str]:
    whole, numerator, denominator = int(match["whole"]), int(match["numerator"]), int(match["denominator"])
    in_parts = say(_cardinal(whole), NUMBERS.fraction_joiner, _fraction(numerator, denominator))
    return either(_with_quarters(whole, 4 * numerator // denominator), in_parts)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    if not minute:
        yield from say(_standard(hour), "बजे|बजा|")
        return
    yield from say(_standard(hour), "बजकर|बजके|बजे", _standard(minute), "मिनट|")
    yield from say(_standard(hour), "शून्य" if minute < 10 else "", _standard(minute), "|बजे")
    if minute % 15 == 0 and hour:
        yield from say(_with_quarters(0 if (hour, minute) == (12, 45) else hour, minute // 15), "बजे|")
    if minute > 30:
        yield from say(_standard(1 if hour == 12 else hour + 1), "बजने में", _standard(60 - minute), "मिनट|")


def _read_long_clock(match: Match) -> Iterable[str]:
    hours, minutes, seconds = (_standard(int(part)) for part in match[0].split(":"))
    in_full = say(hours, "बजकर|बजके|घंटे|घंटा", minutes, "मिनट", "|और", seconds, UNITS["s"])
    return either(_clock(*map(int, match[0].split(":")[:2])) if match[0].endswith(":00") else (), in_full)


def _date(date: Date) -> Iterable[str]:
    day: Choices = ""
    if date.day == 1:
        day = "एक|पहली"
    elif date.day is not None:
        day = _standard(date.day)
    month, year = MONTHS[date.month - 1], year_words(NUMBERS, date)
    if date.month_first:
        return say(month, "|की" if date.day else "", day, year)
    return either(say(day, month, year), say(month, day, year) if date.month_first is None else ())


_RUPEE = Currency("रुपया/रुपये|रुपए|रुपयों|रूपए|रूपये", "पैसा/पैसे")

NUMBERS = Numbers(
    cardinal=_cardinal,
    year=lambda number: _in_hundreds(number) if number < 2000 else (),
    digit_words={"0": "ज़ीरो|जीरो", "5": "पांच", "6": "छः|छे"},
    point="दशमलव|पॉइंट|प्वाइंट",
    decimal=_decimal,
    minus="माइनस|ऋण|ऋणात्मक",
    plus="प्लस",
    to="से",
    scales={
        **{word: word for _, names in SCALES for word in each(names)},
        **{word: word for word in ("मिलियन", "बिलियन", "ट्रिलियन")},
        "cr": "करोड़",
        "k": "हज़ार|हजार",
    },
    fraction=_fraction,
    fraction_joiner="सही|और|पूर्णांक",
    units=UNITS,
    currencies={
        **dict.fromkeys(("₹", "Rs", "Rs.", "INR", "रु", "रु.", "रू.", "रु॰"), _RUPEE),
        **dict.fromkeys(("$", "USD"), Currency("डॉलर|डालर|अमेरिकी डॉलर", "सेंट")),
        **dict.fromkeys(("€", "EUR"), Currency("यूरो", "सेंट")),
        "£": Currency("पाउंड|पौंड|पाउन्ड", "पेंस|पेनी"),
        "¥": Currency("येन|जापानी येन|युआन", "सेन"),
        "元": Currency("युआन|चीनी युआन"),
        "₩": Currency("वॉन|वोन", "जिओन|जॉन"),
        "₺": Currency("लीरा|तुर्की लीरा", "कुरुस"),
        "₽": Currency("रूबल", "कोपेक"),
        "৳": Currency("टका", "पैसा/पैसे"),
        "₦": Currency("नाइरा|नायरा", "कोबो"),
    },
    cents_joiner="|और",
    clock=_clock,
    clock_suffix=r"\s?बजे",
    months=MONTHS,
    date=_date,
    date_orders=("dmy", "mdy"),
    rules=(
        Rule(
            rf"(?<!\d|\d[.,])(?P<digits>\d{{1,12}})(?:-?[वलरथठ](?P<vowel>[ाीे])[ंँ]?|\sव(?P<vowel>[ाीे])[ंँ]|st|nd|rd|th){END}",
            _read_ordinal,
            r"\d[-\s]?[वलरथठsnrt]",
            example="5वीं",
        ),
        Rule(
            r"(?<![\d.,/+-]|\p{Sc})(?P<whole>[1-9]\d{0,2})\s(?:(?P<numerator>1)/(?P<denominator>2)|(?P<numerator>[13])/(?P<denominator>4))"
            r"(?![\d/]|[.,]\d|\s?[%°a-zA-Z])",
            _read_mixed_fraction,
            "/[24]",
            example="2 1/2",
        ),
        Rule(r"(?<![\d:])(?:[01]?\d|2[0-4]):[0-5]\d:[0-5]\d(?![\d:])", _read_long_clock, r":\d\d:", example="10:30:15"),
        Rule(rf"(?<=\d\s?)ई{END}(?!\W{{0,2}}पू)", lambda _: "ईस्वी|ईसवी|ई", r"\d\s?ई", example="1947 ई"),
    ),
    libraries=(),
)

# Without their full stop these are other words.
_TITLES = {"प्रो": "प्रोफ़ेसर|प्रोफेसर|प्रो", "पं": "पंडित|पं", "स्व": "स्वर्गीय|स्व", "कु": "कुमारी|कु"}

LANGUAGE = Language(
    "hi",
    version=2,
    numbers=NUMBERS,
    fillers=("उम्म+", "अम्म+"),
    symbols={"&": "और|एंड", "%": UNITS["%"], "+": "प्लस", "=": "बराबर"},
    cased_rules=(
        Rule(
            rf"{START}(?P<short>{any_of(_TITLES)})[.॰]",
            lambda match: _TITLES[match["short"]],
            r"[ोंवु][.॰]",
            example="प्रो. शर्मा",
        ),
    ),
    abbreviations={"डॉ": "डॉक्टर|डाक्टर", "ई पू": "ईसा पूर्व", "ईपू": "ईसा पूर्व"},
    unify_spelling=respell_english,
    latin_readers=ENGLISH_READERS,
)
