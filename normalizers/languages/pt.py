"""The morphology and the context rules of Portuguese. Its words and templates are in pt.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrscore.normalizers.engine.readings import either, lazy, restyled, say
from asrscore.normalizers.engine.rules import Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import (
    ACCENTED_CAPITAL,
    NUMBER_SIGN,
    ON_ITS_OWN,
    first_of_month_rule,
    latin_ordinal,
    ordinal_rule,
    score_rule,
    short_month_rule,
    with_decimals_in_pairs,
    with_preposition,
)
from asrscore.normalizers.numbers.calendar import HOUR
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_all, from_num2words

# 10**9 is "um bilhão" in Brazil and "mil milhões" in Portugal.
_library = from_all(from_num2words("pt_BR"), from_num2words("pt"))
_PLACES = (
    "primeiro segundo terceiro quarto quinto sexto sétimo oitavo nono",
    "décimo vigésimo trigésimo quadragésimo quinquagésimo sexagésimo septuagésimo|setuagésimo octogésimo nonagésimo",
    "centésimo ducentésimo trecentésimo|tricentésimo quadringentésimo quingentésimo sexcentésimo|seiscentésimo "
    "septingentésimo|setingentésimo octingentésimo noningentésimo|nongentésimo",
)


def _masculine(number: int) -> Iterable[str]:
    """Spells a number in the masculine, with and without "e" between the groups of a long number."""
    return restyled(
        _library(number),
        ("catorze", "quatorze"),
        (r"^(?!.*trilh)(?:um bilhão|(.*)bilhões)", r"\1mil milhões"),
        (r"\bmil (?!e |milh)", "mil e "),
        *((rf"({scale}lh?i?(?:ão|ões)) (?:e )?", r"\1 e ") for scale in ("tri", "bi", "mi")),
        (r"(ão|ões) e ", r"\1 "),
        (r"^mil\b(?! milh)", "um mil"),
    )


def _to_feminine(words: str) -> str:
    # What counts millions stays masculine.
    return re.sub(
        r"(?:\bum|dois|entos)\b(?!.*(?:ão|ões))(?<!^um(?= mil))",
        lambda word: {"um": "uma", "dois": "duas", "entos": "entas"}[word[0]],
        words,
    )


@lazy
def _feminine(number: int) -> Iterable[str]:
    return map(_to_feminine, _masculine(number))


def _with_meia(number: int) -> Iterable[str]:
    """Adds the Brazilian reading of a 6 among other digits as "meia". On its own, that word means a half."""
    if number < 100 or "6" not in str(number):
        return ()
    return either(_masculine(number), say(*("meia" if digit == "6" else _library(int(digit)) for digit in str(number))))


@lazy
def _masculine_ordinal(number: int) -> Iterator[str]:
    for size, name in ((10**12, "trilionésimo"), (10**9, "bilionésimo"), (10**6, "milionésimo"), (1000, "milésimo")):
        count, rest = divmod(number, size)
        if count:
            times = either(_masculine_ordinal(count), _library(count)) if count > 1 else ""
            yield from say(times, name, _masculine_ordinal(rest) if rest else "")
            return
    if number:
        yield from latin_ordinal(number, _PLACES)
    yield from {11: ["undécimo"], 12: ["duodécimo"]}.get(number, [])


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    return [re.sub(r"(?:(?<=[mrdv])|(?<=[rx]t)|(?<=int)|(?<=non))o\b", suffix, w) for w in _masculine_ordinal(number)]


def _ordinal(number: int) -> Iterable[str]:
    return either(_ordinal_for(number, "o"), _ordinal_for(number, "a"))


def _before_noun(number: int) -> Iterable[str]:
    return with_preposition(_masculine(number), number, "de")


def _part(denominator: int) -> Iterable[str]:
    ordinals = {1: [], 2: ["meio"], 3: ["terço"]}.get(denominator, _masculine_ordinal(denominator))
    named = [part for part in ordinals if " " not in part]
    in_avos = say(_masculine(denominator), "avos") if denominator > 10 else ()
    return either(in_avos, named) if denominator % 100 else either(named, in_avos)


RULE_SETS = {
    "masculine": _masculine,
    "feminine": _feminine,
    "before_noun": _before_noun,
    "ordinal": _ordinal,
    "part": _part,
    "year": _with_meia,
}


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        ordinal_rule(_ordinal_for, r"°|[ºªᵒᵃoa][sˢ]?", numbers.cardinal, numbers.units["°"], True),
        first_of_month_rule(numbers.months, "primeiro|um"),
        short_month_rule(numbers.months, r"\d\.?[º°]?\sde\s", example="1.º de fev"),
        score_rule(numbers.cardinal, "a|para"),
        Rule(NUMBER_SIGN, lambda _: "número", example="n.º 5"),
        Rule(
            rf"{ON_ITS_OWN}{HOUR}\s?[hH]\b(?!\s[0-5]\d(?!\d))",
            lambda match: numbers.clock(int(match["hour"]), 0),
            r"\d\s?[hH]",
            example="14h",
            kind="time",
        ),
    )


def finish_numbers(numbers: Numbers) -> Numbers:
    decimal = with_decimals_in_pairs(numbers.decimal, numbers.cardinal, numbers.point)
    return replace(numbers, decimal=decimal, rules=_rules(numbers) + numbers.rules, libraries=("num2words",))


def finish(language: Language) -> Language:
    return replace(language, cased_rules=(ACCENTED_CAPITAL, *language.cased_rules))
