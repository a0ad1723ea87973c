"""Arabic cardinals in their genders and cases, and the nouns that agree with them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import each, either, joined, lazy, restyled, say
from asrscore.normalizers.engine.rules import END, LETTER, Match, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.ar_spelling import with_standard_ending
from asrscore.normalizers.numbers.amounts import (
    MAX_CARDINAL_DIGITS,
    SIGN,
    amount_pattern,
    parse_amount,
    quantity,
    sign_words,
    with_noun,
)
from asrscore.normalizers.numbers.grammar import SINGULAR, Numbers, Spell
from asrscore.normalizers.steps.spelling import in_turn, word_by_word

# From three to ten, the form in ة counts masculine nouns.
_WITH_MASCULINE = ("صفر", "واحد", "اثنان", "ثلاثة", "أربعة", "خمسة", "ستة", "سبعة", "ثمانية", "تسعة", "عشرة")
_WITH_FEMININE = ("صفر", "واحدة", "اثنتان", "ثلاث", "أربع", "خمس", "ست", "سبع", "ثمان", "تسع", "عشر")
_TENS = ("", "", "عشرون", "ثلاثون", "أربعون", "خمسون", "ستون", "سبعون", "ثمانون", "تسعون")
_SCALES = (
    (10**12, "تريليون", "تريليونات"),
    (10**9, "مليار", "مليارات"),
    (10**6, "مليون", "ملايين"),
    (1000, "ألف", "آلاف"),
)
_PRESENTATION_FORM = re.compile("[\ufb50-\ufbff\ufe80-\ufefc]")
_SCALE = "|".join(singular for _, singular, _ in _SCALES)
_DUAL = rf"اثن|اثنت|مئت|{_SCALE}"
_DECADE = "|".join(word[:-2] for word in _TENS[2:])


def _oblique(match: re.Match[str]) -> str:
    return f"{match[1] or match[2]}ي{match[3]}"


# Each is a choice that a speaker or a typist keeps to through a number.
_STYLES = (
    (rf"(?:({_DUAL})ا|({_DECADE})و)(ن?)\b", _oblique),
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
    for size, singular, plural in _SCALES:
        if number >= size:
            count, rest = divmod(number, size)
            noun = plural if 3 <= count % 100 <= 10 else singular
            counted = f"{_standard(count)} {noun}".replace("مئتان " + singular, "مئتا " + singular)
            head = {1: singular, 2: f"{singular}ان"}.get(count, counted)
            return _joined(head, _standard(rest, feminine) if rest else "")
    ones = _WITH_FEMININE if feminine else _WITH_MASCULINE
    if number >= 100:
        count, rest = divmod(number, 100)
        hundreds = {1: "مئة", 2: "مئتان"}.get(count, f"{_WITH_FEMININE[count]}مئة")
        return _joined(hundreds, _standard(rest, feminine) if rest else "")
    if number >= 20:
        return _joined(ones[number % 10] if number % 10 else "", _TENS[number // 10])
    if number > 10:
        start = {11: ("أحد", "إحدى"), 12: ("اثنا", "اثنتا")}.get(number, [ones[number - 10]] * 2)[feminine]
        return f"{start} {'عشرة' if feminine else 'عشر'}"
    return ones[number]


@lazy
def _standard_readings(number: int) -> Iterator[str]:
    yield from restyled([_standard(number), _standard(number, feminine=True)], *_STYLES)


@lazy
def _counted(cardinal: Spell, number: int, nouns: str) -> Iterator[str]:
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
        yield from say(either([_standard(number, feminine)], cardinal(number)), forms)


def _with_ending(noun: str, ending: str) -> str:
    """Adds an ending to the noun and its adjective, but not to a phrase such as "في الساعة"."""
    words, *phrase = re.split("(?= في | بال| فهر)", noun, maxsplit=1)
    return " ".join(re.sub("ة$", "ت", word) + ending for word in words.split()) + "".join(phrase)


def _read_measure(numbers: Numbers, match: Match) -> Iterable[str]:
    amount, symbol = parse_amount(numbers, match["amount"]), match["symbol"]
    if len(amount.whole) > MAX_CARDINAL_DIGITS:
        return ()
    currency = numbers.currencies.get(symbol)
    nouns, coins = (currency.major, currency.minor) if currency else (numbers.units[symbol], "")
    whole, cents = int(amount.whole or 0), int(amount.decimals.ljust(2, "0"))
    written_nouns = f"{nouns}|{symbol}" if symbol.isalpha() or symbol == "%" else nouns
    as_written = with_noun(quantity(numbers, amount), written_nouns, SINGULAR)

    def in_parts(cardinal: Spell) -> Iterable[str]:
        change = _counted(cardinal, cents, coins)
        return say(_counted(cardinal, whole, nouns), joined("و", change)) if whole else change

    if not amount.decimals or (currency and not cents):
        readings = either(_counted(numbers.cardinal, whole, nouns), as_written)
    elif coins and len(amount.decimals) <= 2:
        # Those with the dialects' numerals are too many to come before the others.
        readings = either(in_parts(_standard_readings), as_written, in_parts(numbers.cardinal))
    elif whole and cents == 50 and len(amount.decimals) == 1:
        readings = either(as_written, say(_counted(numbers.cardinal, whole, nouns), "ونصف|ونص"))
    else:
        readings = as_written
    return say(sign_words(numbers, match["sign"]), readings)


def _measure_rule(numbers: Numbers) -> Rule:
    amount = amount_pattern(numbers)
    return Rule(
        rf"(?P<sign>{SIGN})?(?<!\d|\d[.,:/٫-]|\p{{Sc}})"
        rf"(?:(?P<symbol>[$€£¥₩%])(?P<amount>{amount})(?!\d|[.,:/٫-]\d|\s?{any_of(numbers.scales)})"
        rf"|(?P<amount>{amount})\s?(?P<symbol>{any_of([*numbers.units, *numbers.currencies])})"
        rf"(?:{END}|(?<!{LETTER})(?!\d))(?![²³/]))",
        partial(_read_measure, numbers),
        example="5 km",
    )


def _without_presentation_forms(text: str) -> str:
    return _PRESENTATION_FORM.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


RULE_SETS: dict[str, Spell] = {
    "standard": _standard_readings,
    "minutes": lambda number: _counted(_standard_readings, number, "دقيقة/دقائق|دقيقة/دقايق"),
    "power_of_ten": lambda exponent: [_standard(10**exponent)],
}


def finish_numbers(numbers: Numbers) -> Numbers:
    return replace(numbers, rules=(_measure_rule(numbers), *numbers.rules))


def finish(language: Language) -> Language:
    return replace(
        language,
        unify_script=in_turn([_without_presentation_forms, language.unify_script or str]),
        unify_spelling=in_turn([language.unify_spelling or str, word_by_word(with_standard_ending)]),
    )
