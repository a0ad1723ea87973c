"""English."""

from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, before_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words, en_spelling, en_words
from asrscore.normalizers.languages.en_units import CURRENCIES, UNITS
from asrscore.normalizers.languages.function_words import ENGLISH
from asrscore.normalizers.languages.western_numbers import ON_ITS_OWN, score_rule, short_month_rule
from asrscore.normalizers.numbers.amounts import Amount, bare_number, counted, parse_amount, quantity
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.readings import either, lazy, say
from asrscore.normalizers.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.spacing import compounds

_british = from_num2words("en")
_british_ordinal = from_num2words("en", "ordinal")
_OH = "oh|o|zero"


def _with_and_without_and(british: Iterable[str]) -> Iterator[str]:
    for words in british:
        *rest, last = words.split(" and ")
        styles = [words.replace(" and ", " "), words, " and ".join(filter(None, [" ".join(rest), last]))]
        yield from styles
        if words.startswith("one "):
            yield from (article + style.removeprefix("one ") for style in styles for article in ("a ", ""))


@lazy
def _cardinal(number: int) -> Iterator[str]:
    yield from _with_and_without_and(_british(number))
    hundreds, rest = divmod(number, 100)
    if 10 < hundreds < 100 and hundreds % 10:
        yield from say(_british(hundreds), "hundred", say("|and", _british(rest)) if rest else "")
    for scale, size in (("million", 10**6), ("billion", 10**9), ("trillion", 10**12)):
        decimals = str(number % size + size)[1:].rstrip("0")
        if size <= number < 1000 * size and 0 < len(decimals) < 4:
            yield from say(quantity(NUMBERS, Amount((str(number // size),), decimals)), scale)
        elif 2 * number == size:
            yield f"half a {scale}"


@lazy
def _ordinal(number: int) -> Iterator[str]:
    return _with_and_without_and(_british_ordinal(number))


def _two_digits(number: int) -> Iterable[str]:
    return say(_OH, _british(number)) if number < 10 else _british(number)


def _in_pairs(number: int) -> Iterable[str]:
    """Reads a number as years, rooms and flights are spoken: "nineteen oh five", "seven forty seven"."""
    head, tail = divmod(number, 100)
    if not 1 <= head < 100 or number % 1000 == 0:
        return ()
    pairs = say(_british(head), _two_digits(tail) if tail else "hundred")
    return either(_cardinal(number), pairs) if 2000 < number < 2010 else pairs


@lazy
def _decimal(whole: int, digits: str) -> Iterator[str]:
    if not whole:
        spelled = (_OH if digit == "0" else _british(int(digit)) for digit in digits)
        yield from say("point", either(say(*spelled), _british(int(digits)) if digits[0] != "0" else ()))
    if digits == "5" and whole:
        yield from say(_cardinal(whole), "and a half")
    elif digits == "5":
        yield from ("a half", "half a", "half an", "half of a")


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    names = {2: ["half"], 4: ["quarter"]}.get(denominator, [])
    ordinals = []
    if denominator > 2:
        ordinals = [words for words in _ordinal(denominator) if not words.startswith("a ")]
    if numerator == 1:
        yield from say(either(_cardinal(numerator), "a|an"), names + ordinals)
        yield from names
    else:
        plurals = ["halves" if part == "half" else f"{part}s" for part in names + ordinals]
        yield from say(_cardinal(numerator), plurals)
    yield from say(either(_cardinal(numerator), _in_pairs(numerator)), "over|out of|slash", _cardinal(denominator))


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    on_dial = _british(hour % 12 or 12)
    hours = either(_british(hour), on_dial, _two_digits(hour))
    if 12 < hour < 24:
        yield from say(_british(hour), _two_digits(minute) if minute else "o'clock")
        yield from say(on_dial, _two_digits(minute) if minute else "", "pm")
    if not minute:
        yield from say(hours, "o'clock||zero zero")
        yield from say(_two_digits(hour), "hundred|hundred hours")
        yield from {0: ["midnight"], 12: ["noon", "midday"], 24: ["midnight"]}.get(hour, [])
        return
    yield from say(hours, _two_digits(minute))
    named = {15: "quarter|a quarter", 30: "half"}
    if minute <= 30:
        yield from say(either(say(_british(minute), "|minutes"), named.get(minute, ())), "past|after", on_dial)
    else:
        before = either(say(_british(60 - minute), "|minutes"), named.get(60 - minute, ()))
        yield from say(before, "to", _british((hour + 1) % 12 or 12))


@lazy
def _date(date: Date) -> Iterator[str]:
    month, year = month_name(NUMBERS, date), year_words(NUMBERS, date)
    if date.day is None:
        yield from say(month, year)
        return
    day = either(_ordinal(date.day), _cardinal(date.day))
    if date.month_first is not False:
        yield from say(month, either(day, say("the", _ordinal(date.day))), year)
    if date.month_first is not True:
        yield from say("|the", _ordinal(date.day), "of|", month, year)
        yield from say(_cardinal(date.day), month, year)


def _read_decade(match: Match) -> Iterable[str]:
    number = int(match["decade"])
    years = either(_in_pairs(number), _cardinal(number))
    plurals = [year[:-1] + "ies" if year.endswith("y") else year + "s" for year in years]
    if number < 1000 and match["after_determiner"] is None:  # "30s" may also be a duration, but not "the 30s".
        return either(plurals, say(_cardinal(number), "seconds"))
    return plurals


def _read_scaled(match: Match) -> Iterable[str]:
    """Reads 5M, 20k and "1 million", which is also "a million". A letter may be just that, as in 401k."""
    amount, written = parse_amount(NUMBERS, match["amount"]), match["scale"].strip()
    scaled = say(quantity(NUMBERS, amount), NUMBERS.scales[written.lower()])
    as_written = say(either(quantity(NUMBERS, amount), bare_number(NUMBERS, amount)), written)
    if written == "m":
        return either(counted(NUMBERS, amount, UNITS["m"]), as_written, scaled)
    return either(as_written, scaled) if written in "kKB" else either(scaled, as_written)


def _read_loose_day(match: Match) -> Iterable[str]:
    """Reads a number that may or may not be a day of the month: "these 2 may go", "May 5 and 6"."""
    day = int(match[0])
    return either(_cardinal(day), say("|the", _ordinal(day), "|of"))


def _read_height(match: Match) -> Iterable[str]:
    feet, inches = (_cardinal(int(match[part] or 0)) for part in ("feet", "inches"))
    if not match["feet"]:  # The mark may also close a quotation.
        return say(inches, "|inch|inches")
    return say(feet, "foot|feet|", inches, "|inch|inches")


def _read_dotted_time(match: Match) -> Iterable[str]:
    decimal = quantity(NUMBERS, parse_amount(NUMBERS, match[0]))
    return either(decimal, _clock(int(match["hour"]), int(match["minute"])))


def _read_hour_with_meridiem(match: Match) -> Iterable[str]:
    """Reads a time before a.m. or p.m. There "5.30" is not a decimal, and "5:00" may be just "five"."""
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if minute:
        time: Iterable[str] = _clock(hour, minute)
    elif match["minute"]:
        time = say(_british(hour), "|o'clock")
    else:
        time = _british(hour)
    return say(time, [match["half"].lower() + "m"])


_MONTHS = (
    *("january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul"),
    *("august|aug", "september|sep|sept", "october|oct", "november|nov", "december|dec"),
)
_MONTH = f"(?i:{any_of('|'.join(_MONTHS).split('|'))})"
_DAY = r"(?:[12]\d|3[01]|[1-9])"
_AND = r"(?i:(?:st|nd|rd|th)?(?:-| (?:and|or|to|through) ))"
_TWO_DAYS = rf"\b\d\d?{_AND}\d\d?\b"
_NO_YEAR = r"(?!,? \d{4})"
_NO_MEASURE = rf"(?![\w:/]|[.,]\d|\s?(?:%|\p{{Sc}}|(?!in\b)(?i:{any_of(UNITS)}){END}))"
"""The end of a number that has no unit, currency or further digits after it. Here "in" is not a unit.

>>> import regex
>>> regex.findall(f"[0-9]{_NO_MEASURE}", "1 km, 2%, 3 €, 4 in May, 5 cats", flags=regex.V1)
['4', '5']
"""
_RULES = (
    Rule(
        rf"{START}(?<![\p{{Sc}}\d.,+-]|\p{{Sc}} |[A-Z]{{3}} |Rs\.? )(?P<amount>\d{{1,3}}(?:\.\d{{1,3}})?)"
        rf"(?P<scale>[kKmMB]|bn|mn|(?<=\b1) (?:hundred|thousand|[mb]illion)){END}"
        r"(?!\s?[\p{Sc}/²³]| [A-Z]{3}\b)",
        _read_scaled,
        r"\d(?:[kKMBbm]|(?<=1) [htmb])",
        example="20k",
    ),
    Rule(
        rf"{START}(?<!\d[.,]|\p{{Sc}})"
        r"(?P<after_determiner>(?<='|\b(?i:the|my|your|his|her|our|their|early|late|mid)[ -]))?"
        rf"(?P<decade>[1-9]\d{{0,2}}0)'?[sS]{END}",
        _read_decade,
        "0'?[sS]",
        example="the 1980s",
    ),
    Rule(
        rf"(?<![\d.,:])(?P<hour>0?[1-9]|1[0-2])(?:[:.]?(?P<minute>[0-5]\d))?\s?(?i:(?P<half>[ap])\.?\s?m){END}",
        _read_hour_with_meridiem,
        r"(?i)\d\s?[ap]\.?\s?m",
        example="5.30 pm",
    ),
    Rule(
        r"(?<=\b(?i:at|by|till|until|before|after|around|about) )(?P<hour>1?\d|2[0-3])\.(?P<minute>[0-5]\d)"
        + _NO_MEASURE,
        _read_dotted_time,
        r"\d\.[0-5]\d\b(?<=[a-zA-Z] [\d.]{4,5})",
        example="at 5.30",
    ),
    # In lower case and without a year, two of the months are as likely to be verbs.
    Rule(rf"(?<=\b(?:may|march) ){_DAY}{_NO_MEASURE}{_NO_YEAR}", _read_loose_day, r"(?:may|march) \d", example="may 5"),
    Rule(rf"{ON_ITS_OWN}{_DAY}(?= (?:may|march)\b{_NO_YEAR})", _read_loose_day, r"\d (?:may|march)", example="5 may"),
    # The calendar reads one day beside a month, and none in a range.
    Rule(
        rf"(?<=\b{_MONTH}\.? (?:{_DAY}{_AND}|(?={_DAY}-\d))){_DAY}{_NO_MEASURE}",
        _read_loose_day,
        _TWO_DAYS,
        example="May 5 and 6",
    ),
    Rule(
        rf"(?<![\w.,:/]){_DAY}(?=(?:{_AND}{_DAY}|(?<=\d-\d\d?)) {_MONTH}\b)",
        _read_loose_day,
        _TWO_DAYS,
        example="5 and 6 May",
    ),
    short_month_rule(_MONTHS, r"\d(?i:st|nd|rd|th) (?i:of) ", example="3rd of Oct"),
    Rule(
        rf"""{ON_ITS_OWN}(?:(?P<feet>\d)' ?(?P<inches>1[01]|\d)(?![\w.,]?\d|\w)|(?P<inches>\d\d?)(?=["”″]))""",
        _read_height,
        r"""\d(?:' ?\d|["”″])""",
        example="5'11",
    ),
    score_rule(_cardinal, "to|on|by"),
    Rule(r"(?<=\b\d\d?-)0(?![\w.,:-]?\d|\w)", lambda _: "zero|nil|nothing|oh|love", "-0", example="3-0"),
    Rule(rf"{START}No\.(?=\s?\d)", lambda _: "number|no", r"No\.", example="No. 5"),
    Rule(
        r"(?<=\d )in(?= (?:wide|long|tall|high|deep|thick|by)\b)",
        lambda _: "in|inches|inch",
        r"\d in ",
        example="5 in wide",
    ),
    before_number(en_words.BEFORE_NUMBER),
    after_number(en_words.AFTER_NUMBER),
)

_NUMBERED = (
    *("alexander", "benedict", "charles", "edward", "elizabeth", "george", "henry", "james", "john", "louis"),
    *("napoleon", "paul", "philip", "pius", "richard", "william", "act", "article", "book", "chapter", "class"),
    *("grade", "part", "phase", "scene", "section", "stage", "title", "type", "volume", "war"),
)
_NO_DETERMINER = r"(?<!\b(?:the|this|that|on|which|any|every|in|my|each) )"
_BEFORE_ROMAN_ONE = (
    rf"{any_of(map(str.title, _NUMBERED))}|(?i:phase|world war|{_NO_DETERMINER}(?:chapter|type|stage|class))"
)

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    year=_in_pairs,
    article="a|an",
    digit_words={"0": "oh|o|nought"},
    point="point|dot",
    decimal=_decimal,
    minus="minus|negative",
    plus="plus",
    to="to|through|and",
    scales={
        **{word: word for word in ("hundred", "thousand", "million", "billion", "trillion")},
        "k": "thousand|k",
        **dict.fromkeys(("m", "mm", "mn"), "million"),
        **dict.fromkeys(("b", "bn"), "billion"),
        "tn": "trillion",
    },
    ordinal_suffix=r"(?<=(?<!1)1)st|(?<=(?<!1)2)nd|(?<=(?<!1)3)rd|th",
    ordinal_suffix_example="th",
    fraction=_fraction,
    fraction_joiner="and|",
    and_a_half="and a half",
    fraction_of="of a|of an|a|an",
    units=UNITS,
    per="per|a|an",
    currencies=CURRENCIES,
    cents_joiner="|and",
    clock=_clock,
    months=_MONTHS,
    date=_date,
    date_orders=("mdy", "dmy"),
    roman=lambda number: either(_cardinal(number), say("the|", _ordinal(number))),
    roman_neighbours=" ".join(_NUMBERED),
    # "Give Tom IV fluids" and "the part I like", but "Henry IV was" and "a type I error".
    roman_lookalikes={"IV": f"(?i:{any_of(_NUMBERED)})", "I": _BEFORE_ROMAN_ONE},
    roman_comes_first=False,
    rules=_RULES,
    libraries=("num2words",),
)

LANGUAGE = Language(
    "en",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.ENGLISH,
    fillers=en_spelling.FILLERS,
    symbols=en_words.SYMBOLS,
    cased_rules=(dotted(en_words.DOTTED), en_spelling.ACCENTED_NOUN, en_spelling.NOUN_CONTRACTION),
    one_letter_words="aio",
    function_words=ENGLISH,
    hyphen_counts=en_words.OTHER_WITHOUT_HYPHEN,
    optional_spaces=compounds(ENGLISH, numeral=r"\w+teen(?:th)?s?"),
    unify_spelling=en_spelling.unify_spelling,
    abbreviations=en_words.ABBREVIATIONS,
    contractions=en_spelling.CONTRACTIONS,
    spelling_variants=en_spelling.VARIANTS,
)
