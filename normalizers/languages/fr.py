"""French, with the numbers of Belgium and Switzerland."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, before_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words, fr_spelling, fr_words
from asrscore.normalizers.languages.western_numbers import score_rule, with_preposition
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.readings import either, lazy, say
from asrscore.normalizers.rules import END, START, Match, Rule, any_of

_standard = from_num2words("fr")
_TEENS = ("dix", "onze", "douze", "treize", "quatorze", "quinze", "seize", "dix sept", "dix huit", "dix neuf")
_SEVENTIES_AND_NINETIES = re.compile(rf"(soixante|quatre vingt) (?:et )?({'|'.join(_TEENS[::-1])})\b")
"""The standard words for 70 to 79 and 90 to 99, which Belgium and Switzerland say otherwise.

>>> _SEVENTIES_AND_NINETIES.sub(_decimal_tens, "soixante et onze mille quatre vingt dix sept")
'septante et un mille nonante sept'
"""
_EIGHTIES = re.compile(r"quatre vingts?( un\b)?")


def _decimal_tens(match: re.Match[str]) -> str:
    tens = "septante" if match[1] == "soixante" else "nonante"
    ones = _TEENS.index(match[2])
    return tens + {0: "", 1: " et un"}.get(ones, f" {''.join(_standard(ones))}")


@lazy
def _masculine(number: int) -> Iterator[str]:
    for words in _standard(number):
        yield words
        belgian = _SEVENTIES_AND_NINETIES.sub(_decimal_tens, words)
        yield belgian
        for eighty in ("huitante", "octante"):
            yield _EIGHTIES.sub(eighty + r"\1", belgian).replace(f"{eighty} un", f"{eighty} et un")


@lazy
def _cardinal(number: int) -> Iterator[str]:
    hundreds, rest = divmod(number, 100)
    in_hundreds = say(_standard(hundreds), "cent|cents", _masculine(rest) if rest else "")
    for words in either(_masculine(number), in_hundreds if 10 < hundreds < 20 else ()):
        # The plural of "vingt" and "cent" is silent, and goes before a noun or in a year.
        for spelling in (
            words,
            re.sub(r"(vingt|cent)s\b", r"\1", words),
            re.sub(r"(?<=te) et (?=un\b|onze)", " ", words),
            re.sub(r"(?<=mille) un$", " et un", words),
            words.replace("un mille", "une mille"),
        ):
            yield spelling
            if spelling.split()[-1] == "un":
                yield spelling + "e"


def _year(number: int) -> Iterable[str]:
    if not 1000 < number < 2000:
        return ()
    return either(_cardinal(number), say("mil", _masculine(number - 1000)))


@lazy
def _ordinal(number: int) -> Iterator[str]:
    """Makes the ordinal from the cardinal, because num2words gives "quatre-vingtsième"."""
    if number == 1:
        yield from ("premier", "première")
        return
    for words in _masculine(number):
        stem = re.sub(r"(?:(?<=vingt)s|(?<=cent)s|(?<=ion)s|(?<=iard)s|e)$", "", words)
        stem = re.sub(r"^un (?=milli\w+$)", "", stem).replace("cents ", "cent ")
        yield re.sub("neuf$", "neuv", re.sub("cinq$", "cinqu", stem)) + "ième"
    if number == 2:
        yield from ("second", "seconde")


def _read_ordinal(match: Match) -> Iterable[str]:
    """Reads an ordinal in the gender and number of its suffix: 1re is "première" and never "premier"."""
    suffix = match["suffix"].translate(_SUPERSCRIPTS).lower()
    words, ending = list(_ordinal(int(re.sub(r"\D", "", match["digits"])))), suffix.removesuffix("s")
    fitting = [word for word in words if len(ending) > 1 and word.endswith(ending.replace("ere", "ère"))]
    plural = "s" if suffix.endswith("s") else ""
    return [word + plural for word in fitting or words]


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    plural = "s" if numerator > 1 else ""
    named = {2: [f"demi{plural}", f"demie{plural}"], 3: ["tiers"], 4: [f"quart{plural}"]}.get(denominator, [])
    parts = named + [name + plural for name in _ordinal(denominator) if denominator > 2]
    yield from say(_cardinal(numerator), parts)
    if (numerator, denominator) == (1, 2):
        yield from (*named, "la moitié")
    yield from say(_cardinal(numerator), "sur", _cardinal(denominator))


def _feminine(number: int) -> list[str]:
    return [re.sub(r"\bun$", "une", words) for words in _masculine(number)]


def _hour(hour: int) -> Iterable[str]:
    named = {0: "minuit", 12: "midi", 24: "minuit"}.get(hour, ())
    return either(say(_feminine(hour), "heures" if hour > 1 else "heure"), named)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    if not minute:
        yield from _hour(hour)
        return
    minutes = say("|zéro" if minute < 10 else "", _cardinal(minute))
    in_full = say("|et", _feminine(minute), "minutes" if minute > 1 else "minute")
    named = {15: "et quart", 30: "et demie|et demi", 45: "trois quarts"}.get(minute, ())
    yield from say(_hour(hour), either(minutes, in_full, named))
    if minute > 30 and hour < 24:
        yield from say(_hour(hour + 1), "moins", "le quart|quart" if minute == 45 else _cardinal(60 - minute))


def _read_whole_hour(match: Match) -> Iterable[str]:
    return _hour(int(match["hour"]))


def _date(date: Date) -> Iterable[str]:
    if date.day and date.month_first:
        return ()
    month, year = month_name(NUMBERS, date), year_words(NUMBERS, date)
    if date.day is None:
        return say(month, year)
    day = "premier|un" if date.day == 1 else _masculine(date.day)
    return say(day, month, year)


_SUPERSCRIPTS = str.maketrans("ᵉʳˢᵈⁿᵐ", "ersdnm")
_ORDINAL_SUFFIX = r"(?:(?:i?[èe]me|[eè]|(?<=\b[1Ii])(?:i?[èe]re|i?er|re)|(?<=\b(?:2|II))(?:nde?|de))s?|[ᵉʳˢᵈⁿᵐ]{1,4})"
"""The suffix of an ordinal. Those of "premier" and "second" need their number, or "Vers" would be a numeral.

>>> import regex
>>> words = ("1re", "2nde", "3ème", "XIXe", "3re", "Vers")
>>> [word for word in words if regex.fullmatch(f"[0-9IVX]+{_ORDINAL_SUFFIX}", word)]
['1re', '2nde', '3ème', 'XIXe']
"""
_ERA = Rule(
    rf"{START}(?i:(?P<side>{any_of(fr_words.ERAS)})\.?\sJ\.?[- ]?C){END}",
    lambda match: either(fr_words.ERAS.get(match["side"].lower(), ()), [match[0]]),
    r"\b(?i:J\.?[- ]?C)\b",
    example="av. J.-C.",
)

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    year=_year,
    before_noun=lambda number: with_preposition(_masculine(number), number, "|de|d"),
    decimal_mark=",",
    point="virgule|point",
    decimal=lambda whole, digits: say(_cardinal(whole), "et demi|et demie") if whole and digits == "5" else (),
    minus="moins",
    plus="plus",
    to="à|au|et",
    scales={
        **{word: word for word in ("mille", "million", "millions", "milliard", "milliards")},
        "k": "mille",
        "M": "millions|million",
        **dict.fromkeys(("Md", "Mds", "Mrd"), "milliards|milliard"),
    },
    ordinal_suffix=_ORDINAL_SUFFIX,
    ordinal_suffix_example="e",
    fraction=_fraction,
    fraction_joiner="et|",
    and_a_half="et demi|et demie",
    fraction_of="de|d",
    units=fr_words.UNITS,
    per="par|le|la|au|à l|de l|du",
    currencies=fr_words.CURRENCIES,
    cents_joiner="|et",
    scale_joiner="|de|d",
    clock=_clock,
    clock_mark=r":|\s?h\s?",
    clock_suffix=r"\s?(?:h|heures?|min)",
    months=(
        *("janvier|janv", "février|févr|fév", "mars", "avril|avr", "mai", "juin", "juillet|juil|juill"),
        *("août|aout", "septembre", "octobre|oct", "novembre|nov", "décembre|déc"),
    ),
    date=_date,
    roman=lambda number: either(_masculine(number), _ordinal(number)),
    roman_neighbours=(
        "acte arrondissement article benoît chapitre charles élisabeth françois henri jean louis napoléon paul pie "
        "république siècle siècles tome"
    ),
    rules=(
        Rule(
            rf"(?<!\d|\d[.,])(?<!\d/)(?P<digits>\d{{1,3}}(?:\s000){{1,4}}|\d{{1,15}})"
            rf"(?P<suffix>(?i:{_ORDINAL_SUFFIX})){END}(?!\s(?i:janv|févr|avr|juil|oct|nov|déc))",
            _read_ordinal,
            rf"\d(?i:{_ORDINAL_SUFFIX})",
            example="1re",
        ),
        Rule(
            rf"(?<![\d.,-])(?P<digits>\d{{1,3}})[°º](?!\s?[CF]{END})",
            lambda match: either(say(_cardinal(int(match["digits"])), "degrés|degré"), _ordinal(int(match["digits"]))),
            r"\d[°º]",
            example="20°",
        ),
        Rule(
            rf"(?<![\d.,:/-])(?P<hour>[01]?\d|2[0-4])\s?[hH]{END}(?!\s?[0-5]\d(?!\d))",
            _read_whole_hour,
            r"\d\s?[hH]",
            example="14 h",
        ),
        Rule(r"(?<=\d\s?[hHjJ]\s?)/(?=\s?\d)", lambda _: "sur", r"/\s?\d", example="24h/24"),
        Rule(rf"(?<=\d\s){START}sept\.(?=\s\d{{4}})", lambda _: "septembre|sept", r"sept\.", example="3 sept. 2020"),
        # After a year, this may be no metre.
        Rule(
            r"(?<=\d{4}\s)[Mm]\.(?=\s\p{L})",
            lambda match: "monsieur|m|mètres" if match[0] == "M." else "mètres|m|monsieur",
            r"\d\s[Mm]\.",
            example="en 2020 M. Roux",
        ),
        score_rule(_cardinal, "à|sur|pour"),
        before_number(fr_words.BEFORE_NUMBER),
        after_number(dict.fromkeys("x×", "x|fois|par|sur")),
    ),
    libraries=("num2words",),
)

_ELISION = re.compile(r"\b([cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)'")


def _unify_script(text: str) -> str:
    if text.isascii():
        return text
    return text.replace("œ", "oe").replace("Œ", "Oe").replace("æ", "ae").replace("Æ", "Ae")


LANGUAGE = Language(
    "fr",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.FRENCH,
    fillers=("h?euh+", "heu", "hum+", "hm+", "mmm+", "mmh+"),
    symbols={
        "&": "et",
        "%": "pour cent",
        "@": "arobase",
        "+": "plus",
        "=": "égale|égal",
        "€": "euros|euro",
        "$": "dollars|dollar",
    },
    cased_rules=(
        _ERA,
        dotted(fr_words.DOTTED),
        Rule(
            rf"{START}(?<!\.)M(?:\.(?!\p{{L}}\.)|(?=\s\p{{Lu}}\p{{Ll}}))",
            lambda _: "monsieur|m",
            r"\bM[. ]",
            example="M. Roux",
        ),
        Rule(rf"{START}(?<![.\d]\s?)m\.(?=\s\p{{L}})", lambda _: "m|monsieur", r"\bm\.", example="m. roux"),
        Rule(rf"{START}Me(?=\s\p{{Lu}}\p{{Ll}})", lambda _: "me|maître", r"\bMe\b", example="Me Roux"),
        Rule(rf"{START}(?i:c\.?-à-d){END}", lambda match: ["c'est à dire", match[0]], "-[àÀ]-", example="c.-à-d."),
        fr_spelling.BARE_CAPITALS,
    ),
    # With the elided words, so that "l a" is never "la".
    one_letter_words="acdjlmnsty",
    unify_script=_unify_script,
    split_elisions=lambda text: _ELISION.sub(r"\1 ", text) if "'" in text else text,
    unify_spelling=fr_spelling.unify_spelling,
    abbreviations=fr_words.ABBREVIATIONS,
    spelling_variants=fr_spelling.VARIANTS,
)
