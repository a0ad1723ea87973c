"""Wolof, which counts in fives and tens."""

from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.african_numbers import largest_scale
from asrscore.normalizers.numbers.grammar import Currency, Numbers
from asrscore.normalizers.readings import each, either, lazy, say

_ONES = ("tus|sero", "benn", "ñaar", "ñett|ñatt", "ñeent|ñent", "juróom")
_SCALES = {10: "fukk", 100: "téeméer", 1000: "junni", 10**6: "milyoŋ|million|tamndareet", 10**9: "milyaar|milliard"}


@lazy
def _counting(number: int) -> Iterator[str]:
    if number <= 5:
        yield from each(_ONES[number])
        return
    if number < 10:
        yield from say(_ONES[5], _ONES[number - 5])
        return
    if number >= 10**12:
        return  # A multiplier with "ak junni" in it could not be told from the rest.
    multiplier, scale, rest = largest_scale(_SCALES, number)
    heads: Iterable[str]
    if multiplier == 1 and number < 100:
        heads = each(scale)
    elif multiplier == 1:
        heads = say("|benn" if number < 10**6 else "benn|", scale)
    elif number < 100:
        heads = either("fanweer|fanuweer" if multiplier == 3 else (), say(_counting(multiplier), scale))
    else:
        heads = say(either(_linked(multiplier), _counting(multiplier)), scale)
    yield from say(heads, say("ak", _counting(rest)) if rest else "")


@lazy
def _linked(number: int) -> Iterator[str]:
    """Spells a number with the ending that ties it to its noun: "ñaari fan". "Benn" takes none."""
    if not number:
        return
    for words in _counting(number):
        if words.endswith("benn"):
            yield words
        elif words.endswith("i"):
            yield words + "y"
        else:
            yield words + "i"


LANGUAGE = Language(
    "wo",
    numbers=Numbers(
        cardinal=lambda number: either(_counting(number), _linked(number)),
        before_noun=_linked,
        decimal_mark=",",
        point="wirgil|virgule",
        decimal=lambda whole, digits: say(_counting(whole), "ak genn wàll") if whole and digits == "5" else (),
        minus="moins",
        to="ba",
        units={
            "%": "ci téeméer|ci téeméer boo jël|pour cent",
            "km": "kilomeetar|kilomet",
            "m": "meetar|met",
            "kg": "kilo",
            "g": "garaam",
            "l": "liitar",
        },
        # Francs have none: they are counted in fives, as "dërëm".
        currencies={"$": Currency("dolaar"), "€": Currency("ëro|euro")},
        libraries=(),
    ),
    prefers_cer=True,
    symbols={"&": "ak"},
)
