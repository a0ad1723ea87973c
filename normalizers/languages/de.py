"""The morphology and the context rules of German. Its words and templates are in de.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import each, either, lazy, restyled, say
from asrscore.normalizers.engine.rules import END, START, Match, Place, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import (
    GROUPED_DIGITS,
    ON_ITS_OWN,
    score_rule,
    short_month_rule,
    spelled_compound_rule,
    with_decimals_in_pairs,
)
from asrscore.normalizers.numbers.amounts import Amount, bare_number, money, parse_amount
from asrscore.normalizers.numbers.calendar import any_month
from asrscore.normalizers.numbers.counts import number_at
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.steps.abbreviations import dotted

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


@lazy
def _joined(readings: Iterable[str]) -> Iterator[str]:
    return (words.replace(" ", "") for words in readings)


@lazy
def _ordinal_stem(number: int) -> Iterator[str]:
    stems = restyled(_styles(_library_ordinal(number)), ("^(?=hundertste|tausendste)", "ein"), ("siebte", "siebente"))
    return (stem[:-1] for stem in stems)


@lazy
def _ordinal(number: int, endings: str = _ENDINGS) -> Iterator[str]:
    return (stem + ending for stem in _ordinal_stem(number) for ending in each(endings))


RULE_SETS = {"counting": _counting, "before_noun": _before_noun, "ordinal_stem": _ordinal_stem}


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
_SENTENCE_NEXT = re.compile(r"\s*$|\s+(?:D(?:er|ie|as|ann|a)|E[rs]|Eine?|Sie|Ich|Wir|Und|Aber|I[mn])\b")
"""The end of the text, or a word that often begins a sentence.

>>> [text for text in ("", " Dann ging er", " Dorf") if _SENTENCE_NEXT.match(text)]
['', ' Dann ging er']
"""


def _read_number_with_stop(numbers: Numbers, month: str, match: Match) -> Iterable[str]:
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
    if re.match(rf"\s?{month}(?!\w)", after, re.I) and number <= 31:
        return say(_ordinal(number, _ENDINGS if _DETERMINER.search(before) else "er|en|e|em|es"), to)
    if _DETERMINER.search(before) and not may_end:
        return say(_ordinal(number), to)
    between_word_and_capital = before.strip()[-1:].isalpha() and after.lstrip()[:1].isupper()
    if to or not (may_end or is_year or between_word_and_capital):
        return say(either(_ordinal(number), bare_number(numbers, amount)), to)
    if is_year and before:
        return bare_number(numbers, amount)
    return either(number_at(numbers, Place(match.string, *match.span("digits"))), _ordinal(number))


def _read_compound(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads "20-jährig", "80er" and "100-Meter-Lauf", which are one word each when spelled out."""
    amount, tail = parse_amount(numbers, match["digits"]), match["tail"]
    if tail.split("-")[0] in numbers.units:
        return ()
    stems = either("ein" if amount.value == "1" else (), bare_number(numbers, amount))
    readings = say(stems, [tail.replace("%", "prozent").replace("-", " ")])
    return _joined(readings) if tail[0].islower() or tail[0] == "%" else readings


_PARTS = "eins?|zwei|zwan|drei|vier|fünf|sechs?|sieb(?:en)?|acht|neun|zehn|elf|zwölf|und"
_SUFFIX = r"ern?|mal\p{L}{0,6}|fach\p{L}{0,3}|%ig\p{L}{0,2}|\p{Ll}{2,20}ig(?:e[mnrs]?)?"
_ERAS = {"v chr": "vor christus|vor christi geburt", "n chr": "nach christus|nach christi geburt"}


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    month = any_month(numbers.months)
    measure = any_of([*numbers.units, *numbers.scales, *numbers.currencies])
    return (
        # Among the numbers too, or "44 v. Chr." would be volts.
        dotted(_ERAS),
        Rule(
            rf"(?<=^|{START}(?i:am|vom|zum|bis|ab|de[mnr])\s)(?P<day>0?[1-9]|[12]\d|3[01])\.(?P<month>0?[1-9]|1[0-2])"
            r"\.(?!\s?\d)",
            lambda match: numbers.date(Date(int(match["day"]), int(match["month"]), None, None)),
            r"\d\.\d\d?\.",
            example="am 3.10.",
            kind="date",
        ),
        Rule(
            rf"{ON_ITS_OWN}(?<!\d\s(?=\d{{3}}\.))(?P<digits>\d{{1,7}})\.(?![\d.])(?P<to>\s?-(?=\s?\d))?",
            partial(_read_number_with_stop, numbers, month),
            r"\d\.",
            example="der 3. Tag",
        ),
        short_month_rule(numbers.months, r"\d\.\s?", example="3. Okt"),
        Rule(
            rf"{ON_ITS_OWN}(?P<digits>\d{{1,15}})-?s?t(?P<ending>e[mnrs]?|ens){END}",
            lambda match: _ordinal(int(match["digits"]), match["ending"]),
            r"\d-?s?te",
            example="3te",
        ),
        Rule(
            rf"{ON_ITS_OWN}{GROUPED_DIGITS}(?:-(?P<tail>\p{{L}}{{1,40}}+(?:-\p{{L}}{{1,40}}+){{0,4}})|(?P<tail>{_SUFFIX})){END}",
            partial(_read_compound, numbers),
            r"\d[-%]?\p{L}",
            example="20-jährig",
        ),
        Rule(
            rf"{ON_ITS_OWN}{GROUPED_DIGITS},--?\s?(?:€|EUR{END})",
            lambda match: money(numbers, parse_amount(numbers, match["digits"]), numbers.currencies["€"]),
            r"\d,-",
            example="5,- €",
            kind="money",
        ),
        Rule(
            rf"{ON_ITS_OWN}1(?=\s(?!(?i:{month}|{measure}){END})\p{{Lu}}\p{{Ll}}{{2}})",
            lambda _: either(_before_noun(1), "eins"),
            r"\b1\s\p{Lu}",
            example="1 Katze",
        ),
        score_rule(_counting, "zu"),
        Rule(
            r"§§?", lambda match: "paragraf|paragraph" if match[0] == "§" else "paragrafen|paragraphen", example="§ 5"
        ),
        Rule(rf"{START}S\.(?=\s?\d)", lambda _: "seite|s", r"S\.", example="S. 12"),
    )


def finish_numbers(numbers: Numbers) -> Numbers:
    decimal = with_decimals_in_pairs(numbers.decimal, _counting, "komma")
    return replace(numbers, decimal=decimal, rules=_rules(numbers) + numbers.rules, libraries=("num2words",))


def finish(language: Language) -> Language:
    spelled = spelled_compound_rule(_PARTS, "hundert|tausend|zig|ßig", example="einundzwanzig")
    return replace(language, cased_rules=(*language.cased_rules, spelled))
