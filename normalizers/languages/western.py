"""The number grammar and the rules that the languages of western Europe have in common."""

import re
from collections.abc import Callable, Iterable, Sequence

from asrscore.normalizers.engine.readings import Choices, either, first, say
from asrscore.normalizers.engine.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.numbers.amounts import with_noun
from asrscore.normalizers.numbers.calendar import any_month
from asrscore.normalizers.numbers.grammar import Spell, singular_or_plural
from asrscore.normalizers.steps.cleaning import remove_diacritics

_Decimal = Callable[[int, str], Iterable[str]]

ON_ITS_OWN = rf"{START}(?<!\d[.,:/]|(?<![.ºª°])[-+]|\p{{Sc}}\s?)"
"""The start of a number that is not the end of a longer number, a range, a signed number or a sum of money.

>>> import regex
>>> regex.findall(f"{ON_ITS_OWN}[0-9]", "1.2, 3-4, -5, $6, 7", flags=regex.V1)
['1', '3', '7']
"""

# A whole number, with or without full stops between its thousands.
GROUPED_DIGITS = r"(?P<digits>\d{1,3}(?:\.\d{3}){1,4}|\d{1,15})"

_RAISED = str.maketrans("º°ᵒªᵃᵉʳˢ", "oooaaers", ".")
NUMBER_SIGN = rf"(?:#|№|{START}(?:[nN]\.?[º°]\.?|[nN](?:ro?)?\.|(?<=\w\s)No\.))(?=\s?\d)"
"""An abbreviation of "number" before digits. "No." is one only with a capital and after a word, or it may be a denial.

>>> import regex
>>> regex.findall(NUMBER_SIGN, "#1, n.º 2, Nro. 3, casa No. 4, que no. 5? No. 6", flags=regex.V1)
['#', 'n.º', 'Nro.', 'No.']
"""


def with_preposition(counts: Iterable[str], number: int, word: str) -> Iterable[str]:
    """Adds the preposition that round millions take before a noun, as in "un millón de euros"."""
    return say(counts, word) if number and number % 10**6 == 0 else counts


def with_decimals_in_pairs(decimal: _Decimal, cardinal: Spell, point: str) -> _Decimal:
    """Adds the reading of four or six decimals in pairs: 3,1416 is "tres coma catorce dieciséis"."""

    def read(whole: int, digits: str) -> Iterable[str]:
        if len(digits) not in (4, 6):
            return decimal(whole, digits)
        pairs = []
        for pair in re.findall("..", digits):
            zero = cardinal(0) if pair.startswith("0") else ""
            pairs.append(say(zero, cardinal(int(pair))))
        return either(decimal(whole, digits), say(cardinal(whole), point, *pairs))

    return read


def latin_ordinal(number: int, places: Sequence[str]) -> Iterable[str]:
    """Reads an ordinal below 1000 with a word for each digit. `places` lists the words for ones, tens and hundreds.

    >>> list(latin_ordinal(21, ["primero segundo", "décimo vigésimo"]))
    ['vigésimo primero']
    """
    digits = zip(reversed(str(number)), places, strict=False)
    ones_first = [words.split()[int(digit) - 1] for digit, words in digits if digit != "0"]
    return say(*reversed(ones_first))


def ordinal_rule(
    ordinal: Callable[[int, str], Iterable[str]], suffix: str, cardinal: Spell, degree: str, ring_is_degrees: bool
) -> Rule:
    """Builds a rule for ordinals whose suffix shows the ending, as in "3.ª".

    `ordinal` takes the number and the suffix in plain letters. The signs ° and º are typed for each other, so either
    can be read as an ordinal or as degrees. With `ring_is_degrees`, ° is read as degrees first.
    """

    def read(match: Match) -> Iterable[str]:
        number, written = int(re.sub(r"\D", "", match["digits"])), match["suffix"]
        readings = ordinal(number, written.translate(_RAISED).lower())
        degrees = with_noun(cardinal(number), degree, singular_or_plural(str(number)))
        if written == "°" and ring_is_degrees:
            return either(degrees, readings)
        if written in ("°", "º"):
            return either(readings, degrees)
        if written in ("a", "o"):  # "4a" may be a flat or a class.
            return either(readings, say(cardinal(number), written))
        return readings

    pattern = rf"{ON_ITS_OWN}{GROUPED_DIGITS}(?P<suffix>\.?(?:{suffix})){END}(?!(?<=[°º])\s?[CF]{END})"
    return Rule(pattern, read, rf"\d\.?(?:{suffix})", example="3.ª")


def score_rule(cardinal: Spell, word: str) -> Rule:
    """Builds a rule for scores and ratios that cannot be clock times, such as "3:2" and "1:1000"."""
    return Rule(
        rf"{ON_ITS_OWN}(?P<left>\d{{1,3}}):(?P<right>\d|[6-9]\d|[1-9]\d{{2,8}})(?!\d|[.,:]\d)",
        lambda match: say(cardinal(int(match["left"])), f"{word}|", cardinal(int(match["right"]))),
        r"\d:\d",
        example="3:2",
    )


def short_month_rule(months: Sequence[str], after: str, *, example: str) -> Rule:
    """Builds a rule for an abbreviated month. `after` is the pattern of the day before it, which another rule reads."""
    names = {short: month.split("|")[0] for month in months for short in month.split("|")[1:]}
    return Rule(
        rf"{START}(?<={after})(?i:{any_of(names)}){END}",
        lambda match: [names.get(match[0].lower(), match[0]), match[0]],
        f"(?i:{any_of(names)})",
        example=example,
    )


def first_of_month_rule(months: Sequence[str], readings: Choices) -> Rule:
    """Builds a rule for the first of a month, the only day that Spanish and Portuguese may say as an ordinal."""
    pattern = rf"{ON_ITS_OWN}0?1(?=\s(?i:de)\s{any_month(months)}{END})"
    return Rule(pattern, lambda _: readings, r"1\s(?i:de)", example=f"1 de {first(months[0])}", kind="date")


def spelled_compound_rule(part: str, scale: str, *, example: str) -> Rule:
    """Builds a rule for a number that is spelled as one word. Like any form, it then matches however it is spaced."""
    pattern = rf"{START}(?i:(?=\w{{0,40}}(?:{scale}))(?:{part}|{scale}){{2,16}}){END}"
    return Rule(pattern, lambda match: [match[0]], f"(?i:{scale})", example=example)


# Capitals are often typed without their accent. A short word would become another: Spanish "Él".
ACCENTED_CAPITAL = Rule(
    rf"{START}[ÁÉÍÓÚÂ]\p{{Ll}}{{3,20}}{END}",
    lambda match: [match[0], remove_diacritics(match[0][0]) + match[0][1:]],
    "[ÁÉÍÓÚÂ]",
    example="África",
)
