"""The morphology and the context rules of French. Its words and templates are in fr.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product

from asrscore.normalizers.engine.readings import either, lazy, say
from asrscore.normalizers.engine.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import score_rule, with_preposition
from asrscore.normalizers.numbers.calendar import HOUR
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_num2words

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


def _before_noun(number: int) -> Iterable[str]:
    return with_preposition(_masculine(number), number, "|de|d")


RULE_SETS = {"masculine": _masculine, "cardinal": _cardinal, "ordinal": _ordinal, "before_noun": _before_noun}


_SUPERSCRIPTS = str.maketrans("ᵉʳˢᵈⁿᵐ", "ersdnm")


def _read_ordinal(match: Match) -> Iterable[str]:
    """Reads an ordinal in the gender and number of its suffix: 1re is "première" and never "premier"."""
    suffix = match["suffix"].translate(_SUPERSCRIPTS).lower()
    words, ending = list(_ordinal(int(re.sub(r"\D", "", match["digits"])))), suffix.removesuffix("s")
    fitting = [word for word in words if len(ending) > 1 and word.endswith(ending.replace("ere", "ère"))]
    plural = "s" if suffix.endswith("s") else ""
    return [word + plural for word in fitting or words]


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    suffix = numbers.ordinal_suffix
    return (
        Rule(
            rf"(?<!\d|\d[.,])(?<!\d/)(?P<digits>\d{{1,3}}(?:\s000){{1,4}}|\d{{1,15}})"
            rf"(?P<suffix>(?i:{suffix})){END}(?!\s(?i:janv|févr|avr|juil|oct|nov|déc))",
            _read_ordinal,
            rf"\d(?i:{suffix})",
            example="1re",
        ),
        Rule(
            rf"(?<![\d.,-])(?P<digits>\d{{1,3}})[°º](?!\s?[CF]{END})",
            lambda match: either(say(_cardinal(int(match["digits"])), "degrés|degré"), _ordinal(int(match["digits"]))),
            r"\d[°º]",
            example="20°",
        ),
        Rule(
            rf"(?<![\d.,:/-]){HOUR}\s?[hH]{END}(?!\s?[0-5]\d(?!\d))",
            lambda match: numbers.clock(int(match["hour"]), 0),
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
    )


_ELIDED = ("[cdjlmnst]", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu")
# A pattern that begins with the apostrophe is the quickest to search for.
_ELISION = re.compile("'(?:" + "|".join(rf"(?<=\b{word}')" for word in _ELIDED) + ")")


def _unify_script(text: str) -> str:
    if text.isascii():
        return text
    return text.replace("œ", "oe").replace("Œ", "Oe").replace("æ", "ae").replace("Æ", "Ae")


def _split_elisions(text: str) -> str:
    return _ELISION.sub(" ", text) if "'" in text else text


_ACCENTS = {"E": "ÉÈÊ", "A": "ÀÂ", "C": "Ç", "O": "Ô", "U": "ÛÙ", "I": "ÎÏ"}
_MAX_ACCENTS = 3
_BARE_WORD = (
    r"E(?:(?:[bcdfgjklmnprstvz]|[bcdfgptv][hlr]|qu)[aeiouyâéèêîô]|o)\p{Ll}{0,20}"
    r"|A(?:g[eé]e?s?|[mn]es?|neries?|pre(?:ment|té)?|[ct]re)|Ca|Ot(?:e[rz]?|ée?s?)"
    r"|(?<!\b\p{L}(?:\.\s?|[ -])|\p{Ll}\s)[AO](?![.'-]|\s\p{L}\b(?!'))"
    r"|(?=[A-Z]{0,20}[AEOU])[A-Z]{2,25}"
)
"""A word whose capitals may lack accents. An E that ends its syllable has one, and a spelled letter has none.

>>> import regex
>>> regex.findall(f"{START}(?:{_BARE_WORD}){END}", "A l'Etat, Elle, ETE, Ca, A-t-il, U.S.A", flags=regex.V1)
['A', 'Etat', 'ETE', 'Ca']
"""


@lazy
def _read_capitals(match: Match) -> Iterator[str]:
    """Yields the word as written, and then with more and more of its capitals accented."""
    word = match[0]
    bare = [index for index, letter in enumerate(word) if letter in _ACCENTS]
    for count in range(_MAX_ACCENTS + 1):
        # Few words have several accents other than on E, and more readings would not be tried.
        for places in combinations([index for index in bare if count < 2 or word[index] == "E"], count):
            choices = (
                _ACCENTS[letter][: 1 if count > 2 else None] if index in places else letter
                for index, letter in enumerate(word)
            )
            yield from map("".join, product(*choices))


_BARE_CAPITALS = Rule(
    rf"{START}(?:{_BARE_WORD}){END}", _read_capitals, rf"[A-Z](?<=\b(?=(?:{_BARE_WORD})\b).)", example="Etat"
)
_BEFORE_CHRIST, _AFTER_CHRIST = "avant jésus christ|avant j c", "après jésus christ|après j c"
_ERAS = {"av": _BEFORE_CHRIST, "avant": _BEFORE_CHRIST, **dict.fromkeys(("ap", "apr", "après"), _AFTER_CHRIST)}
_ERA = Rule(
    rf"{START}(?i:(?P<side>{any_of(_ERAS)})\.?\sJ\.?[- ]?C){END}",
    lambda match: either(_ERAS.get(match["side"].lower(), ()), [match[0]]),
    r"\b[Jj]\.?[- ]?[Cc]\b",
    example="av. J.-C.",
)
_CASED_RULES = (
    Rule(
        rf"{START}(?<!\.)M(?:\.(?!\p{{L}}\.)|(?=\s\p{{Lu}}\p{{Ll}}))",
        lambda _: "monsieur|m",
        r"\bM[. ]",
        example="M. Roux",
    ),
    Rule(rf"{START}(?<![.\d]\s?)m\.(?=\s\p{{L}})", lambda _: "m|monsieur", r"\bm\.", example="m. roux"),
    Rule(rf"{START}Me(?=\s\p{{Lu}}\p{{Ll}})", lambda _: "me|maître", r"\bMe\b", example="Me Roux"),
    Rule(rf"{START}(?i:c\.?-à-d){END}", lambda match: ["c'est à dire", match[0]], "-[àÀ]-", example="c.-à-d."),
    _BARE_CAPITALS,
)


def finish_numbers(numbers: Numbers) -> Numbers:
    return replace(numbers, rules=_rules(numbers) + numbers.rules, libraries=("num2words",))


def finish(language: Language) -> Language:
    cased_rules = (_ERA, *language.cased_rules, *_CASED_RULES)
    return replace(language, cased_rules=cased_rules, unify_script=_unify_script, split_elisions=_split_elisions)
