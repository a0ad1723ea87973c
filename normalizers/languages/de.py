"""German."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, before_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words
from asrscore.normalizers.languages import western_numbers as western
from asrscore.normalizers.languages.de_spelling import VARIANTS, unify_spelling
from asrscore.normalizers.languages.de_words import (
    ABBREVIATIONS,
    CURRENCIES,
    DOTTED,
    ERAS,
    MONTHS,
    SCALES,
    UNITS,
)
from asrscore.normalizers.languages.function_words import GERMAN
from asrscore.normalizers.languages.western_numbers import ON_ITS_OWN
from asrscore.normalizers.numbers.amounts import Amount, bare_number, money, parse_amount
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.readings import each, either, lazy, restyled, say
from asrscore.normalizers.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.spacing import compounds

_library = from_num2words("de")
_library_ordinal = from_num2words("de", "ordinal")
_ENDINGS = "e|er|en|es|em"


def _styles(library: Iterable[str]) -> Iterable[str]:
    # num2words gives "einhunderteinstausend".
    mended = [re.sub(r"eins(?= milli| billi)", "eine", w.lower().replace("einstausend", "eintausend")) for w in library]
    return restyled(
        mended,
        (r"^ein(?=hundert|tausend)", ""),
        (r"(?<=tausend)ein(?=hundert)", ""),
        (r"(hundert|tausend)(?=\w)(?!.*(?:hundert|tausend)|ste)", r"\1und"),
        (r"zwei", "zwo"),
    )


@lazy
def _counting(number: int) -> Iterable[str]:
    return _styles(_library(number))


@lazy
def _before_noun(number: int) -> Iterator[str]:
    for words in _counting(number):
        if words.endswith("eins"):
            yield from (words[:-1] + ending for ending in each(f"|{_ENDINGS}"))


def _cardinal(number: int) -> Iterable[str]:
    return either(_counting(number), _before_noun(number))


def _year(number: int) -> Iterable[str]:
    century, rest = divmod(number, 100)
    zero = "null" if rest < 10 else ""
    in_pairs = say(_library(century), zero, _library(rest)) if rest else ()
    if 11 <= century < 20:
        tail = say("|und", _library(rest)) if rest else ""
        return either(_joined(say(_library(century), "hundert", tail)), in_pairs)
    if century == 20 and rest >= 10:
        return either(_counting(number), in_pairs)
    return ()


@lazy
def _joined(readings: Iterable[str]) -> Iterator[str]:
    return (words.replace(" ", "") for words in readings)


@lazy
def _ordinal(number: int, endings: str = _ENDINGS) -> Iterator[str]:
    stems = restyled(_styles(_library_ordinal(number)), ("^(?=hundertste|tausendste)", "ein"), ("siebte", "siebente"))
    return (stem[:-1] + ending for stem in stems for ending in each(endings))


_MONTH = any_of(name for month in MONTHS for name in each(month))
_POSSESSIVE = "(?:[mdsk]?ein|ihr|unser|eur|dies|jed)"
_TAKES_EN = re.compile(rf"\b(?:am|beim|im|vom|zum|zur|de[mns]|{_POSSESSIVE}e[mn])\s$", re.I)
"""A last word after which an ordinal can only end in -en.

>>> [text for text in ("Am ", "in ihrem ", "der ", "kam ") if _TAKES_EN.search(text)]
['Am ', 'in ihrem ']
"""
_DETERMINER = re.compile(rf"\b(?:der|die|das|ins|{_POSSESSIVE}(?:e[rs]?)?)\s$", re.I)
"""A last word after which an ordinal may have any ending.

>>> [text for text in ("Der ", "auf ihre ", "oder ") if _DETERMINER.search(text)]
['Der ', 'auf ihre ']
"""
_MONTH_NEXT = re.compile(rf"\s?{_MONTH}(?!\w)", re.I)
_SENTENCE_NEXT = re.compile(r"\s*$|\s+(?:D(?:er|ie|as|ann|a)|E[rs]|Eine?|Sie|Ich|Wir|Und|Aber|I[mn])\b")
"""The end of the text, or a word that often begins a sentence.

>>> [text for text in ("", " Dann ging er", " Dorf") if _SENTENCE_NEXT.match(text)]
['', ' Dann ging er']
"""


def _read_number_with_stop(match: Match) -> Iterable[str]:
    """Reads "3.", which is an ordinal or ends a sentence. The words around it show which is likelier."""
    start, end = match.span()
    before = match.string[max(start - 12, 0) : start]
    after = match.string[end : end + 16]
    amount = Amount((match["digits"],))
    number = int(amount.whole)
    to = "bis|" if match["to"] else ""
    is_year = 1000 < number < 2100
    may_end = _SENTENCE_NEXT.match(after)
    if _TAKES_EN.search(before):
        # A plural can also count: "eins von den 3."
        counted = _counting(number) if may_end and before.endswith("en ") else ()
        return say(either(_ordinal(number, "en"), counted), to)
    if _MONTH_NEXT.match(after) and number <= 31:
        return say(_ordinal(number, _ENDINGS if _DETERMINER.search(before) else "er|en|e|em|es"), to)
    if _DETERMINER.search(before) and not may_end:
        return say(_ordinal(number), to)
    between_word_and_capital = before.strip()[-1:].isalpha() and after.lstrip()[:1].isupper()
    if to or not (may_end or is_year or between_word_and_capital):
        return say(either(_ordinal(number), bare_number(NUMBERS, amount)), to)
    if is_year and before:
        return bare_number(NUMBERS, amount)
    return either(bare_number(NUMBERS, amount), _ordinal(number))


def _read_day_and_month(match: Match) -> Iterable[str]:
    return _date(Date(int(match["day"]), int(match["month"]), None, None))


def _read_compound(match: Match) -> Iterable[str]:
    """Reads "20-jährig", "80er" and "100-Meter-Lauf", which are one word each when spelled out."""
    amount, tail = parse_amount(NUMBERS, match["digits"]), match["tail"]
    if tail.split("-")[0] in UNITS:
        return ()
    stems = either("ein" if amount.value == "1" else (), bare_number(NUMBERS, amount))
    readings = say(stems, [tail.replace("%", "prozent").replace("-", " ")])
    return _joined(readings) if tail[0].islower() or tail[0] == "%" else readings


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    halves = []
    if denominator == 2:
        endings = f"|{_ENDINGS}" if numerator == 1 else "e|en|"
        halves = [f"halb{ending}" for ending in each(endings)]
    parts = halves + [re.sub("erst(?=eln?$)", "eint", part) for part in _ordinal(denominator, "el|eln")]
    yield from say(either(_before_noun(numerator), _counting(numerator)), parts)
    if numerator == 1:
        yield from halves
    yield from say(_counting(numerator), "durch|von", _counting(denominator))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    if digits == "5" and whole:
        return either(say(_cardinal(whole), "einhalb|undeinhalb"), "anderthalb" if whole == 1 else ())
    return western.decimals_in_pairs(_counting, "komma", whole, digits)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    this, following = _counting(hour % 12 or 12), _counting(hour % 12 + 1)
    if hour == 1:
        hours = either("ein", _counting(hour), this)
    elif hour == 13:
        hours = either(_counting(hour), "ein", this)
    else:
        hours = either(_counting(hour), this)
    if not minute:
        yield from either(say(hours, "uhr|"), "mitternacht" if hour % 24 == 0 else ())
        return
    yield from say(hours, "uhr|", "|null" if minute < 10 else "", _counting(minute))
    yield from say(hours, _counting(minute), "uhr")
    named = {15: "viertel", 30: "halb", 45: "dreiviertel"}.get(minute, ())
    yield from say(named, following, "|uhr")
    past = min(minute, 60 - minute)
    side = say("nach", this) if minute < 30 else say("vor", following)
    if minute != 30:
        yield from say(either(say(_counting(past), "|minuten"), "viertel" if past == 15 else ()), side, "|uhr")
    if 20 <= past < 30:
        yield from say(_counting(30 - past), "vor halb" if minute < 30 else "nach halb", following)


@lazy
def _date(date: Date) -> Iterator[str]:
    if date.day and date.month_first:
        return
    month, year = month_name(NUMBERS, date), year_words(NUMBERS, date)
    if date.day is None:
        yield from say(month, year)
        return
    for ending in each("er|en|e|em"):
        in_digits = _ordinal(date.month, f"{ending}|er") if date.month_first is None else ()
        yield from say(_ordinal(date.day, ending), either(month, in_digits), year)
    if date.month_first is False:
        yield from say(_counting(date.day), month, year)


def _roman(number: int) -> Iterable[str]:
    """Reads a Roman numeral. After a name it takes an article: "Ludwig der Vierzehnte"."""
    return either(
        _ordinal(number),
        say("der|die", _ordinal(number, "e")),
        say("des|dem|den|der", _ordinal(number, "en")),
        _counting(number),
    )


_PARTS = "eins?|zwei|zwan|drei|vier|fünf|sechs?|sieb(?:en)?|acht|neun|zehn|elf|zwölf|und"
_GROUPED = r"(?P<digits>\d{1,3}(?:\.\d{3}){1,4}|\d{1,15})"
_SUFFIX = r"ern?|mal\p{L}{0,6}|fach\p{L}{0,3}|%ig\p{L}{0,2}|\p{Ll}{2,20}ig(?:e[mnrs]?)?"

NUMBERS: Numbers = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    year=_year,
    before_noun=_before_noun,
    digit_words={"2": "zwo"},
    decimal_mark=",",
    point="komma|punkt",
    decimal=_decimal,
    minus="minus",
    plus="plus",
    to="bis|und",
    scales=SCALES,
    fraction=_fraction,
    fraction_joiner="|und",
    units=UNITS,
    per="pro|je|im|am|die|das",
    currencies=CURRENCIES,
    cents_joiner="|und",
    clock=_clock,
    clock_mark=r":|\.(?=\d\d\s?uhr)|\.(?=\d\d\s?(?:bis|und|-)\s?\d\d?\.\d\d\s?uhr)",
    clock_suffix=r"\s?(?:uhr|h)",
    months=MONTHS,
    date=_date,
    roman=_roman,
    roman_neighbours=(
        "akt artikel band benedikt elisabeth friedrich heinrich johannes kapitel karl leo ludwig napoleon otto paul "
        "phase pius teil typ wilhelm"
    ),
    rules=(
        # Here too, or "44 v. Chr." would be volts.
        dotted(ERAS),
        Rule(
            rf"(?<=^|{START}(?i:am|vom|zum|bis|ab|de[mnr])\s)(?P<day>0?[1-9]|[12]\d|3[01])\.(?P<month>0?[1-9]|1[0-2])"
            r"\.(?!\s?\d)",
            _read_day_and_month,
            r"\d\.\d\d?\.",
            example="am 3.10.",
        ),
        Rule(
            rf"{ON_ITS_OWN}(?<!\d\s(?=\d{{3}}\.))(?P<digits>\d{{1,7}})\.(?![\d.])(?P<to>\s?-(?=\s?\d))?",
            _read_number_with_stop,
            r"\d\.",
            example="der 3. Tag",
        ),
        western.short_month_rule(MONTHS, r"\d\.\s?", example="3. Okt"),
        Rule(
            rf"{ON_ITS_OWN}(?P<digits>\d{{1,15}})-?s?t(?P<ending>e[mnrs]?|ens){END}",
            lambda match: _ordinal(int(match["digits"]), match["ending"]),
            r"\d-?s?te",
            example="3te",
        ),
        Rule(
            rf"{ON_ITS_OWN}{_GROUPED}(?:-(?P<tail>\p{{L}}{{1,40}}+(?:-\p{{L}}{{1,40}}+){{0,4}})|(?P<tail>{_SUFFIX})){END}",
            _read_compound,
            r"\d[-%]?\p{L}",
            example="20-jährig",
        ),
        Rule(
            rf"{ON_ITS_OWN}{_GROUPED},--?\s?(?:€|EUR{END})",
            lambda match: money(NUMBERS, parse_amount(NUMBERS, match["digits"]), CURRENCIES["€"]),
            r"\d,-",
            example="5,- €",
        ),
        Rule(
            rf"{ON_ITS_OWN}1(?=\s(?!(?i:{_MONTH}|{any_of([*UNITS, *SCALES, *CURRENCIES])}){END})\p{{Lu}}\p{{Ll}}{{2}})",
            lambda _: either(_before_noun(1), "eins"),
            r"\b1\s\p{Lu}",
            example="1 Katze",
        ),
        western.score_rule(_counting, "zu"),
        after_number({"x": "mal if attached|x|mal", "×": "mal"}),
        before_number({"x": "x|mal"}),
        Rule(
            r"§§?", lambda match: "paragraf|paragraph" if match[0] == "§" else "paragrafen|paragraphen", example="§ 5"
        ),
        Rule(rf"{START}S\.(?=\s?\d)", lambda _: "seite|s", r"S\.", example="S. 12"),
    ),
    libraries=("num2words",),
)

LANGUAGE = Language(
    "de",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.GERMAN,
    # Not "um", "eh" or "er", which are words, nor "mhm", which is a yes.
    fillers=("ä+h+m*", "äm+", "ö+h+m*", "ehm+", "hm+", "mmm+"),
    symbols={"&": "und", "%": "prozent", "@": "at", "+": "plus", "=": "gleich|ist gleich"},
    cased_rules=(
        dotted(ERAS | DOTTED),
        western.spelled_compound_rule(_PARTS, "hundert|tausend|zig|ßig", example="einundzwanzig"),
    ),
    one_letter_words="",
    function_words=GERMAN,
    optional_spaces=compounds(GERMAN, numeral=rf"(?:{_PARTS}|hundert|tausend|zig|ßig|ssig){{2,16}}"),
    unify_spelling=unify_spelling,
    abbreviations=ABBREVIATIONS,
    spelling_variants=VARIANTS,
)
