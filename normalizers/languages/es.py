"""The morphology and the context rules of Spanish. Its words and templates are in es.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrscore.normalizers.engine.readings import either, lazy, restyled, say
from asrscore.normalizers.engine.rules import END, START, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import (
    ACCENTED_CAPITAL,
    NUMBER_SIGN,
    first_of_month_rule,
    latin_ordinal,
    ordinal_rule,
    score_rule,
    short_month_rule,
    with_decimals_in_pairs,
    with_preposition,
)
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_num2words

_library = from_num2words("es")
_PLACES = (
    "primero segundo tercero cuarto quinto sexto séptimo|sétimo octavo noveno|nono",
    "décimo vigésimo trigésimo cuadragésimo quincuagésimo sexagésimo septuagésimo octogésimo nonagésimo",
    "centésimo ducentésimo tricentésimo cuadringentésimo quingentésimo sexcentésimo septingentésimo "
    "octingentésimo noningentésimo",
)
# For "treintaidós", which is as right as "treinta y dos".
_STRESSED = {"un": "ún", "dos": "dós", "tres": "trés", "seis": "séis"}
_UNSTRESSED = str.maketrans("éóú", "eou", " ")


def _shortened(words: str) -> str:
    return re.sub(r"uno\b", "un", words).replace("veintiun", "veintiún")


def _masculine(number: int) -> list[str]:
    """Spells a number in the masculine, and corrects num2words, which gives "cuarenta y uno mil"."""
    return [re.sub(r"\w*uno(?= )", lambda one: _shortened(one[0]), words) for words in _library(number)]


def _feminine(number: int) -> list[str]:
    # What counts millions stays masculine.
    return [re.sub(r"(?<=ient)o(?=s(?!.*ll[oó]n))|(?<=un)o$", "a", words) for words in _masculine(number)]


@lazy
def _cardinal(number: int) -> Iterable[str]:
    return restyled(
        [*_masculine(number), *_feminine(number), *map(_shortened, _masculine(number))],
        (r"[uú]n(?= mil\b(?!.*ll[oó]n))", "una"),
        (r"(?<=nta) y (?=\w)(un\b|dos|tres|seis)?", lambda one: "i" + _STRESSED.get(one[1], "")),
    )


def _before_noun(number: int) -> Iterable[str]:
    return with_preposition([*map(_shortened, _masculine(number))], number, "de")


def _as_one_word(number: int) -> str:
    return _shortened("".join(_masculine(number))).replace(" y ", "i").translate(_UNSTRESSED)


@lazy
def _masculine_ordinal(number: int) -> Iterator[str]:
    for size, name in ((10**12, "billonésimo"), (10**6, "millonésimo"), (1000, "milésimo")):
        count, rest = divmod(number, size)
        if count:
            multiplier = _as_one_word(count) if count > 1 else ""
            yield from say(multiplier + name, _masculine_ordinal(rest) if rest else "")
            return
    if not number:
        return
    apart = latin_ordinal(number, _PLACES)
    joined = [re.sub(r"(?<!cent)é(s?[ic]+mo) (?=\w+$)", r"e\1", words).replace("oo", "o") for words in apart]
    yield from {11: ["undécimo"], 12: ["duodécimo"]}.get(number, [])
    yield from either(joined, apart) if number < 30 else either(apart, joined)


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    masculine = list(_masculine_ordinal(number))
    short = [words[:-1] for words in masculine if words.endswith(("primero", "tercero"))]
    if suffix.endswith("r"):
        return short
    ending = suffix[-2:] if suffix.endswith("s") else suffix[-1]
    return [re.sub(r"o\b", ending, words) for words in masculine] + (short if ending == "o" else [])


def _ordinal(number: int) -> Iterable[str]:
    return either(_ordinal_for(number, "o"), _ordinal_for(number, "a"))


def _part(denominator: int) -> Iterable[str]:
    ordinals = {1: [], 2: ["medio"], 3: ["tercio"]}.get(denominator, _masculine_ordinal(denominator))
    if denominator <= 10:
        return ordinals
    in_avo = restyled([_as_one_word(denominator).removesuffix("a") + "avo"], ("ntai", "nti"))
    return either(in_avo, ordinals) if denominator % 100 else either(ordinals, in_avo)


def _feminine_part(denominator: int) -> Iterable[str]:
    if denominator <= 2:
        return ()
    feminine = [re.sub(r"o\b", "a", part.replace("tercio", "tercero")) for part in _part(denominator)]
    return say(feminine, "parte|" if denominator % 10 == 0 else "parte")  # "una décima" needs no noun.


RULE_SETS = {
    "masculine": _masculine,
    "feminine": _feminine,
    "cardinal": _cardinal,
    "before_noun": _before_noun,
    "ordinal": _ordinal,
    "part": _part,
    "feminine_part": _feminine_part,
}


# A form matches however it is spaced, so one reading covers "expresidente" too.
_DETACHED_PREFIX = Rule(
    rf"{START}(?i:ex|vice|anti) \p{{L}}{{4,30}}+{END}",
    lambda match: [match[0]],
    r"\b(?i:ex|vice|anti)\b",
    example="ex ministra",
)


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        ordinal_rule(
            _ordinal_for, r"°|[ºªᵒᵃ][sˢ]?|ᵉʳ|e?r|(?:[dmnrtv]|er|av)?[oa]s?", _cardinal, numbers.units["°"], True
        ),
        first_of_month_rule(numbers.months, "uno|primero"),
        short_month_rule(numbers.months, r"\d\.?[º°]?\sde\s", example="1.º de oct"),
        score_rule(_cardinal, "a"),
        Rule(NUMBER_SIGN, lambda _: "número", example="n.º 5"),
        Rule(
            rf"(?<=\d\s?)(?i:a\.\s?m|am){END}",
            lambda _: "am|de la mañana|de la madrugada",
            r"(?i)a\.?\s?m\b",
            example="9 a. m.",
            kind="time",
        ),
        Rule(
            rf"(?<=\d\s?)(?i:p\.\s?m|pm){END}",
            lambda _: "pm|de la tarde|de la noche",
            r"(?i)p\.?\s?m\b",
            example="9 p. m.",
            kind="time",
        ),
    )


def finish_numbers(numbers: Numbers) -> Numbers:
    decimal = with_decimals_in_pairs(numbers.decimal, numbers.cardinal, numbers.point)
    return replace(numbers, decimal=decimal, rules=_rules(numbers) + numbers.rules, libraries=("num2words",))


def finish(language: Language) -> Language:
    return replace(language, cased_rules=(ACCENTED_CAPITAL, *language.cased_rules, _DETACHED_PREFIX))
