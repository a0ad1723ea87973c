"""Hausa. The hooked letters ɓ, ɗ, ƙ and ƴ are letters of their own, in number words too."""

import re
from collections.abc import Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.african_numbers import largest_scale, noun_first, runs_together
from asrscore.normalizers.numbers.grammar import Currency, Numbers
from asrscore.normalizers.readings import each, lazy, say

_ONES = ("sifili|sifiri", "ɗaya", "biyu", "uku", "huɗu", "biyar", "shida|shidda", "bakwai", "takwas", "tara")
_TENS = (
    *("", "goma", "ashirin", "talatin", "arba'in", "hamsin", "sittin"),
    *("saba'in|sab'in", "tamanin", "casa'in|tis'in|tasa'in"),
)
_SCALES = {100: "ɗari", 1000: "dubu", 10**6: "miliyan", 10**9: "biliyan", 10**12: "tiriliyan"}
_OLDER_NAMES = {200: "metan|metin", 1000: "alif|zambar"}


@lazy
def _cardinal(number: int) -> Iterator[str]:
    if number < 10:
        yield from each(_ONES[number])
    elif number < 100:
        tens, ones = divmod(number, 10)
        lead = "goma sha|sha|goma da" if tens == 1 else say(_TENS[tens], "da")
        if ones:
            yield from say(lead, _ONES[ones])
        else:
            yield from each(_TENS[tens])
        if ones > 7:  # Counted down from the next ten: 19 is "twenty, one there is not".
            yield from say(_cardinal(10 * tens + 10), _ONES[10 - ones], "babu")
    else:
        multiplier, scale, rest = largest_scale(_SCALES, number)
        # "Guda" marks what follows as units.
        joiner = "da guda" if runs_together(multiplier, rest) else "da"
        tail = say(joiner, _cardinal(rest)) if rest else ""
        yield from say(scale, "ɗaya|" if multiplier == 1 else _cardinal(multiplier), tail)
        yield from say(_OLDER_NAMES.get(number - rest, ()), tail)


_HOOKED_Y = re.compile(r"(?:ʼ|(?<=[\w'])'|'(?!(?:[^']|(?<=\w)'(?=\w)){1,300}(?<=\S)'(?!\w)))([yY])")
"""The letter ƴ typed as 'y. An apostrophe that has a closing one after it is a quotation mark instead.

>>> _unify_script("'ya'ya"), _unify_script("'yau'")
('ƴaƴa', "'yau'")
"""


def _unify_script(text: str) -> str:
    return _HOOKED_Y.sub(lambda match: "ƴ" if match[1] == "y" else "Ƴ", text)


_UNITS = {
    "km": "kilomita",
    "m": "mita",
    "cm": "santimita|sentimita",
    "mm": "milimita",
    "kg": "kilo|kilogiram",
    "g": "giram",
    "l": "lita",
    "°": "digiri",
    "°C": "digiri",
}
_PERCENT = say("kashi|kaso", "{}", "cikin ɗari|a cikin ɗari|daga cikin ɗari|bisa ɗari|")
_NOUNS = noun_first({"₦": "naira", "$": "dala", "£": "fam", "€": "yuro"})

LANGUAGE = Language(
    "ha",
    numbers=Numbers(
        cardinal=_cardinal,
        point="da ɗigo|ɗigo",
        decimal=lambda whole, digits: say(_cardinal(whole), "da rabi") if whole and digits == "5" else (),
        minus="ɗebe|korau",
        to="zuwa",
        fraction=lambda numerator, denominator: {(1, 2): ["rabi"], (1, 4): ["kwata", "rubu'i"]}.get(
            (numerator, denominator), ()
        ),
        fraction_joiner="da",
        # After a written "kashi", the sign stands for the rest alone.
        units={**noun_first(_UNITS), "%": "|".join([*_PERCENT, "cikin ɗari"])},
        currencies={symbol: Currency(noun, "kwabo {}" if symbol == "₦" else "") for symbol, noun in _NOUNS.items()},
        cents_joiner="da",
        libraries=(),
    ),
    symbols={"&": "da"},
    unify_script=_unify_script,
)
