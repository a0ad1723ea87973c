"""Builds a `Language` from num2words and CLDR alone, for a language that has no file in `languages/`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import product
from math import inf
from typing import cast

from babel import Locale, localedata

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.function_words import AFRIKAANS, DUTCH
from asrscore.normalizers.numbers.amounts import SIGN, amount_pattern, bare_number, parse_amount
from asrscore.normalizers.numbers.grammar import Numbers, Spell
from asrscore.normalizers.numbers.libraries import (
    cldr_languages,
    from_all,
    from_cldr,
    from_num2words,
)
from asrscore.normalizers.readings import lazy, say
from asrscore.normalizers.rules import Match, Rule
from asrscore.normalizers.spacing import compounds

_UNSPACED = ("km", "lo", "my", "yue")
_AGGLUTINATIVE = ("az", "et", "eu", "fi", "hu", "kk", "kn", "ky", "ml", "rw", "ta", "te", "uz", "xh", "zu")
_NUMERAL = "(?:een|twee|drie|vier|v(?:ij|y)f|[sz]es|sewe|zeven|a(?:ch|g)t|negen?|\\w{2,5}tig|tien|honderd|dui[sz]end)+"
_COMPOUNDS = {"nl": compounds(DUTCH, _NUMERAL), "af": compounds(AFRIKAANS, _NUMERAL)}
# The codes under which the libraries list a language, where they differ from ours.
_NUM2WORDS_CODES = {"kk": "kz", "nb": "no"}
_CLDR_CODES = {"nb": "no"}

# From these numbers on, a library gives some numbers the words of others: 3000 is "dva tisoč" in Slovene, and 11,000
# "on min" in Azerbaijani. In Amharic, num2words never returns from 1,010,100.
_CLDR_FAULTS_FROM = {"ga": 20_000, "lt": 100_000, "sl": 3000, "sr": 10**9, "zu": 11_000}
_NUM2WORDS_FAULTS_FROM = {"am": 0, "az": 0, "cy": 10**9, "ro": 10**12}
# These lose zeros: the year 2000 is read as 2, and 100,001 as 1001.
_FAULTY_RULESETS = {**dict.fromkeys(("ak", "yue", "yue_Hans"), "numbering-year"), "ky": "cardinal*"}

# Patterns to find in CLDR's words, each with what people say instead: mostly "hundred" for "one hundred".
_EVERYDAY_FORMS = {
    "hy": {r"\bմեկ ?(?=հարյուր)|^մեկ (?=հազար)": "", "միլիօն": "միլիոն", "իննասուն": "իննսուն"},
    "sv": {r"\bett(?=hundra)|^et(?=tusen)": ""},
}

# Words for the decimal mark and the minus sign, where CLDR has none, lacks the usual one, or has another language's.
_POINT = {
    "az": "tam|nöqtə|vergül",
    "bn": "দশমিক",
    "cs": "celá|celé|celých|čárka",
    "id": "koma|titik",
    "kk": "бүтін",
    "kn": "ಬಿಂದು",
    "ky": "бүтүн",
    "lo": "ຈຸດ",
    "se": "rihkku|komma",
    "sk": "celá|celé|celých|čiarka",
    "sl": "cela|celi|cele|celih|vejica",
    "sr": "кома|запета|зарез|koma|zapeta|zarez",
    "su": "koma|titik",
    "te": "బిందువు",
    "tet": "vírgula",
    "tg": "нуқта",
    "yue": "點|点",
}
_MINUS = {
    "az": "mənfi|əksi",
    "bn": "ঋণাত্মক|মাইনাস",
    "hy": "մինուս|հանած",
    "id": "minus|negatif|min",
    "lo": "ລົບ",
    "lt": "minus",
    "sr": "минус|minus",
    "tet": "menus",
    "tg": "минус",
    "yue": "負|负",
}


def general_language(code: str) -> Language:
    """Builds the language with this code. It reads numbers if either library can spell them."""
    return Language(
        code,
        numbers=general_numbers(code),
        unspaced=code in _UNSPACED,
        prefers_cer=code in _UNSPACED + _AGGLUTINATIVE,
        optional_spaces=_COMPOUNDS.get(code),
    )


def general_numbers(code: str) -> Numbers | None:
    """Builds a number grammar from the libraries. Returns None if neither knows the language.

    >>> dutch = general_numbers("nl")
    >>> next(iter(dutch.cardinal(12))), dutch.point, dutch.minus
    ('twaalf', 'komma', 'min')
    """
    from num2words import CONVERTER_CLASSES  # Imported here to keep start-up quick.

    locales = [name for name in cldr_languages() if name.split("_")[0] in (code, _CLDR_CODES.get(code))]
    # num2words takes an unknown code by its first two letters, and so would spell Filipino numbers in Finnish.
    num2words_code = _NUM2WORDS_CODES.get(code, code)
    converters = [num2words_code] if num2words_code in CONVERTER_CLASSES else []
    if not locales and not converters:
        return None
    cardinal = _cardinal_speller(code, locales, converters)
    point = _POINT.get(code) or _word_among_digits(locales, Decimal("5.7"), cardinal(5), cardinal(7))
    minus_before = _MINUS.get(code) or _word_among_digits(locales, -5, [""], cardinal(5))
    numbers = Numbers(
        cardinal=cardinal,
        year=_within(1100, 2100, _from_locales(locales, "numbering-year")),
        decimal_mark=decimal_mark(code) or ".",
        point=point,
        minus=minus_before or Numbers.minus,
    )
    minus_after = _word_among_digits(locales, -5, cardinal(5), [""])
    if not minus_after:
        return numbers
    # Ewe says the sign after the number.
    negative = rf"(?=-){SIGN}(?P<amount>{amount_pattern(numbers)})"
    rule = Rule(negative, partial(_read_negative, numbers, minus_after), r"-\d", example="-5")
    return replace(numbers, rules=(rule,))


def decimal_mark(locale: str) -> str | None:
    """Returns the decimal mark of a CLDR locale, or None if CLDR has no such locale.

    >>> decimal_mark("es"), decimal_mark("es_MX"), decimal_mark("es_JP")
    (',', '.', None)
    """
    if not localedata.exists(locale):
        return None
    mark = Locale.parse(locale).number_symbols["latn"]["decimal"]
    return "," if mark == "," else "."


def _cardinal_speller(code: str, locales: list[str], converters: list[str]) -> Spell:
    """Combines CLDR's readings with those of num2words, each up to the number at which its faults begin."""
    cldr = _from_locales(locales, "numbering", "cardinal*")
    cldr = _with_everyday_forms(_EVERYDAY_FORMS.get(code, {}), cldr)
    cldr = _within(0, _CLDR_FAULTS_FROM.get(code, inf), cldr)
    num2words = from_all(*map(from_num2words, converters))
    num2words = _within(0, _NUM2WORDS_FAULTS_FROM.get(code, inf), num2words)
    return _without_ambiguous_readings(from_all(cldr, num2words))


def _from_locales(locales: list[str], *rulesets: str) -> Spell:
    """Combines these CLDR rule sets of all the locales, except the faulty ones."""
    usable = [(locale, name) for locale in locales for name in rulesets if name != _FAULTY_RULESETS.get(locale)]
    return from_all(*(from_cldr(locale, name) for locale, name in usable))


def _within(start: int, stop: float, spell: Spell) -> Spell:
    """Limits `spell` to the numbers from `start` to below `stop`."""
    return lambda number: spell(number) if start <= number < stop else ()


def _with_everyday_forms(forms: Mapping[str, str], spell: Spell) -> Spell:
    """Follows each reading with its everyday forms. Each replacement builds on the one before."""

    @lazy
    def spell_both_ways(number: int) -> Iterator[str]:
        for words in spell(number):
            yield words
            for pattern, replacement in forms.items():
                words = re.sub(pattern, replacement, words)
                yield words

    return spell_both_ways


def _without_ambiguous_readings(spell: Spell) -> Spell:
    """Drops the readings that also mean another number: in Fula, "thousand ten and one" is 10,001 or 11,000."""

    @lazy
    def spell_unambiguously(number: int) -> Iterator[str]:
        ambiguous: set[str] = set()
        for scale in (10**3, 10**6, 10**9, 10**12):
            multiplier, rest = divmod(number, scale)
            if multiplier and multiplier % 10 == 0 and 0 < rest < 100:
                ambiguous.update(spell((multiplier + rest) * scale))
        return (words for words in spell(number) if words not in ambiguous)

    return spell_unambiguously


def _word_among_digits(locales: list[str], number: int | Decimal, before: Iterable[str], after: Iterable[str]) -> str:
    """Finds CLDR's word for a sign or a decimal mark, or returns "" if there is none.

    It spells `number`, and takes one of `before` off the start and one of `after` off the end.

    >>> _word_among_digits(["en"], Decimal("5.7"), ["five"], ["seven"])
    'point'
    """
    # Most languages have these rules only in their cardinal rule sets, and unicode-rbnf does not look there.
    texts = _from_locales(locales, "numbering", "cardinal*")(cast(int, number))
    heads = sorted(set(before), key=len, reverse=True)
    tails = sorted(set(after), key=len, reverse=True)
    for text, head, tail in product(texts, heads, tails):
        if text.startswith(head) and text.endswith(tail):
            word = text[len(head) : len(text) - len(tail)].strip()
            if word:
                return word
    return ""


def _read_negative(numbers: Numbers, minus: str, match: Match) -> Iterable[str]:
    return say(bare_number(numbers, parse_amount(numbers, match["amount"])), minus)
