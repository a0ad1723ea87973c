"""Modern Standard Arabic."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.ar_words import (
    CURRENCIES,
    FRACTIONS,
    MONTHS,
    ORDINALS,
    SCALES,
    TENS,
    UNITS,
    WITH_FEMININE,
    WITH_MASCULINE,
)
from asrscore.normalizers.numbers.amounts import SIGN, amount_pattern, parse_amount, quantity, sign_words, with_noun
from asrscore.normalizers.numbers.calendar import year_words
from asrscore.normalizers.numbers.grammar import SINGULAR, Currency, Date, Numbers
from asrscore.normalizers.readings import each, either, lazy, restyled, say
from asrscore.normalizers.rules import END, LETTER, START, Match, Rule, any_of

_SCALE = "|".join(singular for _, singular, _ in SCALES)
_DUAL = rf"اثن|اثنت|مئت|{_SCALE}"
_TENS = "|".join(word[:-2] for word in TENS[2:])


def _oblique(match: re.Match[str]) -> str:
    return f"{match[1] or match[2]}ي{match[3]}"


# Each is a choice that a speaker or a typist keeps to through a number.
_STYLES = (
    (rf"(?:({_DUAL})ا|({_TENS})و)(ن?)\b", _oblique),
    (rf"(?<=[نرة] )({_SCALE})\b", r"\1ا"),
    (rf"(مئت|{_SCALE})([اي])ن$", r"\1\2"),
    (r"ثمان(?=مئة|\b)", "ثماني"),
    (r"واحدة(?= و)", "إحدى"),
    ("[أإآ]", "ا"),
)


def _joined(*parts: str) -> str:
    return " و".join(filter(None, parts))


def _standard(number: int, feminine: bool = False) -> str:
    """Spells a number in the nominative, for a noun of the given gender."""
    for size, singular, plural in SCALES:
        if number >= size:
            count, rest = divmod(number, size)
            noun = plural if 3 <= count % 100 <= 10 else singular
            counted = f"{_standard(count)} {noun}".replace("مئتان " + singular, "مئتا " + singular)
            head = {1: singular, 2: f"{singular}ان"}.get(count, counted)
            return _joined(head, _standard(rest, feminine) if rest else "")
    ones = WITH_FEMININE if feminine else WITH_MASCULINE
    if number >= 100:
        count, rest = divmod(number, 100)
        hundreds = {1: "مئة", 2: "مئتان"}.get(count, f"{WITH_FEMININE[count]}مئة")
        return _joined(hundreds, _standard(rest, feminine) if rest else "")
    if number >= 20:
        return _joined(ones[number % 10] if number % 10 else "", TENS[number // 10])
    if number > 10:
        start = {11: ("أحد", "إحدى"), 12: ("اثنا", "اثنتا")}.get(number, [ones[number - 10]] * 2)[feminine]
        return f"{start} {'عشرة' if feminine else 'عشر'}"
    return ones[number]


@lazy
def _cardinal(number: int) -> Iterator[str]:
    yield from restyled([_standard(number), _standard(number, feminine=True)], *_STYLES)


@lazy
def _ordinal(number: int, feminine: bool) -> Iterator[str]:
    """Yields an ordinal up to 99, with the article."""
    tens, ones = divmod(number, 10)
    ending = "ة" if feminine else ""
    if number == 1:
        yield from ("الأولى", "الاولى") if feminine else ("الأول", "الاول")
    elif 1 < number <= 10:
        yield f"ال{ORDINALS[number]}{ending}"
    elif tens == 1:
        yield f"ال{ORDINALS[ones]}{ending} عشر{ending}"
    elif 2 <= tens < 10:
        for decade in (TENS[tens], TENS[tens][:-2] + "ين"):
            yield _joined(f"ال{ORDINALS[ones]}{ending}" if ones else "", f"ال{decade}")


def _read_definite(match: Match) -> Iterable[str]:
    """Reads digits after the article, or after a noun that things are numbered by."""
    number = int(match["digits"])
    definite = ["ال" + words.replace(" و", " وال") for words in _cardinal(number)]
    plain = say("ال" if match["article"] else "", _cardinal(number))
    return either(_ordinal(number, False), _ordinal(number, True), definite, plain)


@lazy
def _counted(number: int, nouns: str) -> Iterator[str]:
    """Reads a whole number with its noun, which stands alone for one and in the dual for two."""
    for noun in each(nouns):
        singular, _, plural = noun.partition("/")
        feminine = singular.split()[0].endswith("ة")
        if plural and number == 1:
            yield from say([singular], f"{_standard(1, feminine)}|")
        if plural and number == 2:
            for ending, two in (("ان", _standard(2, feminine)), ("ين", _standard(2, feminine)[:-2] + "ين")):
                yield from say([_with_ending(singular, ending)], f"|{two}")
        # Speakers often leave a foreign noun in the singular.
        forms = [plural, singular] if plural and 3 <= number % 100 <= 10 else [singular]
        if plural and not feminine and number % 100 > 10:
            forms.append(_with_ending(singular, "ا"))
        yield from say(either([_standard(number, feminine)], _cardinal(number)), forms)


def _with_ending(noun: str, ending: str) -> str:
    """Adds an ending to the noun and its adjective, but not to a phrase such as "في الساعة"."""
    words, *phrase = re.split("(?= في | بال| فهر)", noun, maxsplit=1)
    return " ".join(re.sub("ة$", "ت", word) + ending for word in words.split()) + "".join(phrase)


def _read_measure(match: Match) -> Iterable[str]:
    amount, symbol = parse_amount(NUMBERS, match["amount"]), match["symbol"]
    if len(amount.whole) > 15:
        return ()
    nouns, coins = CURRENCIES.get(symbol) or (UNITS[symbol], "")
    whole, cents = int(amount.whole or 0), int(amount.decimals.ljust(2, "0"))
    written_nouns = f"{nouns}|{symbol}" if symbol.isalpha() or symbol == "%" else nouns
    as_written = with_noun(quantity(NUMBERS, amount), written_nouns, SINGULAR)
    if not amount.decimals or (symbol in CURRENCIES and not cents):
        readings = either(_counted(whole, nouns), as_written)
    elif coins and len(amount.decimals) <= 2:
        in_parts = say(_counted(whole, nouns), ["و" + words for words in _counted(cents, coins)])
        readings = either(in_parts if whole else _counted(cents, coins), as_written)
    elif whole and cents == 50 and len(amount.decimals) == 1:
        readings = either(as_written, say(_counted(whole, nouns), "ونصف"))
    else:
        readings = as_written
    return say(sign_words(NUMBERS, match["sign"]), readings)


@lazy
def _decimal(whole: int, digits: str) -> Iterator[str]:
    scale = _standard(10 ** len(digits)) if len(digits) < 13 else ()
    parts = say(_cardinal(int(digits)), "من|من ال|في ال|بال", scale)
    yield from say(_cardinal(whole), "و", parts)
    if not whole:
        yield from parts
    if name := {"5": "نصف", "25": "ربع", "75": "ثلاثة أرباع"}.get(digits):
        yield from say(_cardinal(whole), "و", name) if whole else [name]


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    if denominator in FRACTIONS:
        singular, plural = FRACTIONS[denominator].split("/")
        if numerator in (1, 2):
            yield from (singular + ending for ending in ([""] if numerator == 1 else ["ان", "ين", "ا", "ي"]))
        elif numerator:
            yield from say(
                _cardinal(numerator), [plural] if 3 <= numerator % 100 <= 10 else [singular, f"{singular}ا", plural]
            )
    yield from say(_cardinal(numerator), "على|من", _cardinal(denominator))


def _hour(hour: int) -> Iterable[str]:
    named = either("الواحدة" if hour == 1 else _ordinal(hour, True), _cardinal(hour))
    if hour > 12:
        return either(named, _hour(hour - 12))
    if hour == 0:
        return either(named, _hour(12))
    return named


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    shares = {15: "الربع|ربع", 20: "الثلث|ثلث", 30: "النصف|نصف"}
    if not minute:
        yield from _hour(hour)
        return
    past = either(_counted(minute, UNITS["min"]), shares.get(minute, ()), _cardinal(minute))
    yield from say(_hour(hour), ["و" + words for words in past])
    if minute > 30:
        left = either(shares.get(60 - minute, ()), _counted(60 - minute, UNITS["min"]), _cardinal(60 - minute))
        yield from say(_hour(hour % 24 + 1), "إلا|الا", left)


def _day(day: int) -> Iterable[str]:
    return either(_cardinal(day), say(_ordinal(day, False), "من|"))


def _date(date: Date) -> Iterable[str]:
    return say(_day(date.day or 0), MONTHS[date.month - 1], "|عام|سنة", year_words(NUMBERS, date))


_AMOUNT = amount_pattern(Numbers(_cardinal))
_SCALE_WORDS = {word: word for _, *words in SCALES for word in words}
_ALONE = r"(?<!\d|\d[.,:/٫-]|\p{Sc})"
_ENDS = r"(?!\d|[.,:/٫-]\d)"

NUMBERS = Numbers(
    cardinal=_cardinal,
    point="فاصلة|فاصل|نقطة",
    decimal=_decimal,
    minus="سالب|ناقص",
    plus="زائد|موجب",
    to="إلى|الى",
    scales=_SCALE_WORDS,
    fraction=_fraction,
    fraction_joiner="و",
    units=UNITS,
    currencies={symbol: Currency(*nouns) for symbol, nouns in CURRENCIES.items()},
    cents_joiner="و",
    clock=_clock,
    date=_date,
    rules=(
        Rule(
            rf"(?P<sign>{SIGN})?{_ALONE}(?:(?P<symbol>[$€£¥₩%])(?P<amount>{_AMOUNT}){_ENDS}"
            rf"(?!\s?{any_of(_SCALE_WORDS)})"
            rf"|(?P<amount>{_AMOUNT})\s?(?P<symbol>{any_of([*UNITS, *CURRENCIES])})"
            rf"(?:{END}|(?<!{LETTER})(?!\d))(?![²³/]))",
            _read_measure,
            example="5 km",
        ),
        Rule(
            rf"(?:{START}(?P<article>ال)\s?|(?<={START}(?:القرن|الدور|الطابق|الفصل|المركز|المرتبة|الساعة)\s))"
            rf"(?P<digits>\d{{1,6}}){_ENDS}",
            _read_definite,
            "ال",
            example="القرن 20",
        ),
        Rule(
            rf"{_ALONE}(?:0?[1-9]|[12]\d|3[01])(?=\s{any_of(name for month in MONTHS for name in each(month))}{END})",
            lambda match: _day(int(match[0])),
            example="3 مارس",
        ),
        Rule(
            rf"(?<=\d\s?)م{END}(?![²³/]|\.\p{{L}})",
            lambda _: "م|متر|مترا|أمتار|ميلادي|ميلادية|للميلاد|مساء",
            r"\d\s?م",
            example="2020 م",
        ),
        Rule(rf"(?<=\d\s?)ه{END}", lambda _: "هجري|هجرية|للهجرة|ه", r"\d\s?ه", example="1445 ه"),
        Rule(rf"(?<=\d\s?)ص{END}", lambda _: "صباحا|ص", r"\d\s?ص", example="9 ص"),
    ),
    libraries=(),
)

# Short vowels, nunation, shadda, sukun, the dagger alif and tatweel. Hamza and madda are parts of letters.
_OPTIONAL = re.compile("[\u064b-\u0652\u0670\u0640]")
_PRESENTATION_FORM = re.compile("[\ufb50-\ufbff\ufe80-\ufefc]")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d{1,15}),(?=\d\d?(?!\d|[.,]\d))")
"""The digits before a comma that can only be a decimal mark, because one or two digits follow it.

>>> _DECIMAL_COMMA.findall("1,5 2,25 3,000 4,5,6")
['1', '2']
"""


def _unify_script(text: str) -> str:
    text = _PRESENTATION_FORM.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _DECIMAL_COMMA.sub(r"\1.", _OPTIONAL.sub("", text).replace("٪", "%").replace("ٱ", "ا"))


LANGUAGE = Language(
    "ar",
    numbers=NUMBERS,
    symbols={"&": "و", "%": UNITS["%"], "+": "زائد", "=": "يساوي"},
    unify_script=_unify_script,
    # The alif of "مائة" is silent.
    unify_spelling=lambda text: re.sub("مائ(?=ة|ت[اي])", "مئ", text),
)
