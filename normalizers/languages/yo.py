"""The cardinals of Yoruba, which counts in twenties: 45 is "five short of ten short of three twenties".

A number has several readings because its parts fuse in several ways.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from unicodedata import normalize

from asrscore.normalizers.engine.readings import each, either, lazy, say
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.african_numbers import largest_scale, runs_together

# The three series: after a noun, as a noun, and in counting aloud. Each lists 1 to 10.
_ADJECTIVES, _NOUNS, _COUNTS = range(3)
_UP_TO_TEN = (
    "kan méjì mẹ́ta mẹ́rin márùn-ún|márùún|márùn|márún mẹ́fà méje mẹ́jọ mẹ́sàn-án|mẹ́sàán|mẹ́sàn|mẹ́sán mẹ́wàá|mẹ́wà|mẹ́wá",
    "ọ̀kan|ení èjì ẹ̀ta ẹ̀rin àrún|àrùn-ún|àrùún ẹ̀fà èje ẹ̀jọ ẹ̀sán|ẹ̀sàn-án|ẹ̀sàán ẹ̀wá|ẹ̀wàá",
    "oókan eéjì ẹẹ́ta ẹẹ́rin aárùn-ún|aárùún ẹẹ́fà eéje ẹẹ́jọ ẹẹ́sàn-án|ẹẹ́sàán ẹẹ́wàá",
)
# 1 to 5 at the head of a compound, where a last mid tone usually falls.
_HEADS = (
    "mọ́kàn|mọ́kan méjì mẹ́tà|mẹ́ta mẹ́rìn|mẹ́rin márùn|márùn-ún|márùún|márún",
    "ọ̀kàn|ọ̀kan èjì ẹ̀tà|ẹ̀ta ẹ̀rìn|ẹ̀rin àrùn|àrún|àrùn-ún|àrùún",
    "oókàn|oókan eéjì ẹẹ́tà|ẹẹ́ta ẹẹ́rìn|ẹẹ́rin aárùn|aárùn-ún",
)
# 15 and 25 contract their "five short of".
_FIVE_SHORT = ("mẹ́ẹ̀ẹ́|mẹ́ẹ̀|mẹ́ẹ́", "ẹ̀ẹ́", "ẹẹ́ẹ̀ẹ́")
_CONTRACTED = {15: "dógún", 25: "dọ́gbọ̀n"}
# How many twenties, as they end a word.
_SCORES = {
    2: "ójì",
    3: "ọ́ta",
    4: "ọ́rin|ọ́rìn|ọ́rìín",
    5: "ọ́rùn-ún|ọ́rùún|ọ́rùn|ọ́rún",
    6: "ọ́fà",
    7: "óje",
    8: "ọ́jọ",
    9: "ọ́sàn-án|ọ́sàán|ọ́sàn|ọ́sán",
    10: "ọ́wàá|ọ́wá",
}
# Round numbers whose names are not made of twenties in that way: alone, and after "ní" has fused with them.
_NAMED_TENS = {20: ("ogún", "lógún"), 30: ("ọgbọ̀n", "lọ́gbọ̀n"), 200: ("igba", "nígba|lúgba")}
_HUNDREDS = {
    200: "igba",
    300: "ọ̀ọ́dúnrún|ọ̀ọ́dún",
    400: "irinwó|irínwó",
    500: "ẹ̀ẹ́dẹ́gbẹ̀ta",
    600: "ẹgbẹ̀ta",
    700: "ẹ̀ẹ́dẹ́gbẹ̀rin",
    800: "ẹgbẹ̀rin",
    900: "ẹ̀ẹ́dẹ́gbẹ̀rún|ẹ̀ẹ́dẹ́gbẹ̀rùn-ún",
}
_OLDER_NAMES = {
    1100: "ẹ̀ẹ́dẹ́gbẹ̀fà",
    1200: "ẹgbẹ̀fà",
    1300: "èédégbèje",
    1400: "egbèje",
    1500: "ẹ̀ẹ́dẹ́gbẹ̀jọ",
    1600: "ẹgbẹ̀jọ",
    1700: "ẹ̀ẹ́dẹ́gbẹ̀sán",
    1800: "ẹgbẹ̀sán",
    2000: "ẹgbàá|ẹgbàwá|ẹgbẹ̀wá",
    3000: "ẹgbẹ̀ẹ́dógún",
    4000: "ẹgbàajì|ẹgbàájì",
    5000: "ẹgbẹ̀ẹ́dọ́gbọ̀n|ẹ̀ẹ́dẹ́gbàata",
    6000: "ẹgbàata|ẹgbàáta",
    7000: "ẹ̀ẹ́dẹ́gbàarin",
    8000: "ẹgbàarin|ẹgbàárin",
    9000: "ẹ̀ẹ́dẹ́gbàarùn-ún",
    10_000: "ẹgbàarùn-ún|ẹgbàárùn-ún|ẹgbàarùn|ẹgbàárùn",
    20_000: "ọ̀kẹ́|ẹgbàawàá",
}
_SCALES = {
    1000: "ẹgbẹ̀rún|ẹgbẹ̀rùn-ún|ẹgbẹ̀rùún",
    10**6: "mílíọ̀nù|mílíọ́nù",
    10**9: "bílíọ̀nù|bílíọ́nù",
    10**12: "tírílíọ̀nù|tirílíọ̀nù",
}
_BAG, _BAG_OF_COWRIES = "ọ̀kẹ́", 20_000


@lazy
def _fused(*parts: str | Iterable[str]) -> Iterator[str]:
    return (words.replace(" ", "") for words in say(*parts))


def _round(number: int, after_ni: bool = False) -> Iterable[str]:
    """Spells a multiple of ten from 20 to 200."""
    if number in _NAMED_TENS:
        return each(_NAMED_TENS[number][after_ni])
    ending = _SCORES[(number + 10) // 20]
    if number % 20:
        return _fused("láàád|làád|láàd|lád" if after_ni else "àád", ending)
    # The first vowel harmonizes with the next.
    is_open = ending.startswith("ọ")
    return _fused((("og", "ọg"), ("lóg", "lọ́g"))[after_ni][is_open], ending)


@lazy
def _up_to_200(number: int, series: int) -> Iterator[str]:
    if number <= 10:
        yield from each(_UP_TO_TEN[series].split()[number - 1])
        return
    ones, heads = number % 10, _HEADS[series].split()
    if number < 15:
        yield from _fused(heads[ones - 1], "lá|làá")
    elif not ones:
        yield from _round(number)
    else:
        if number in _CONTRACTED:
            yield from _fused(_FIVE_SHORT[series], _CONTRACTED[number])
        step, verb, base = (ones, "lé", number - ones) if ones < 5 else (10 - ones, "dín", number - ones + 10)
        yield from _fused(heads[step - 1], verb, _round(base, after_ni=True))
        if series == _ADJECTIVES:
            yield from say(_round(base), "ó|", verb, _up_to_200(step, series))


@lazy
def _spelled(number: int, series: int = _ADJECTIVES) -> Iterator[str]:
    if number <= 200:
        yield from _up_to_200(number, series)
    if 100 <= number < 1000:
        hundreds, rest = divmod(number, 100)
        modern = say(_round(100), "|kan" if hundreds == 1 else _spelled(hundreds))
        added = say("ó lé|àti|lé|ó lé ní", _spelled(rest, series)) if rest else ""
        yield from say(either(_HUNDREDS.get(number - rest, ()), modern), added)
    elif number >= 1000:
        multiplier, scale, rest = largest_scale(_SCALES, number)
        joiner = "àti" if runs_together(multiplier, rest) else "àti|ó lé|lé|ó lé ní"
        added = say(joiner, _spelled(rest, series)) if rest else ""
        yield from say(either(_times(scale, multiplier), _OLDER_NAMES.get(number - rest, ())), added)
        yield from each(_OLDER_NAMES.get(number, ()))
        if number % _BAG_OF_COWRIES == 0 and number <= 200 * _BAG_OF_COWRIES:
            yield from _times(_BAG, number // _BAG_OF_COWRIES)


@lazy
def _times(scale: str, multiplier: int) -> Iterator[str]:
    # "Àti" is kept for what follows the multiplier, so that 205,000 is not 200,005.
    counts = [words for words in _spelled(multiplier) if "àti" not in words]
    if multiplier == 1:
        yield from say(scale, "kan|")
    elif multiplier >= 20 and multiplier % 10 == 0:
        yield from either(say(scale, "lọ́nà|", counts), say(counts, scale) if multiplier <= 200 else ())
    else:
        yield from say(scale, "|lọ́nà", counts)


def _cardinal(number: int) -> Iterable[str]:
    if not number:
        return each("òdo|òfo|oódo")
    return either(*(_spelled(number, series) for series in (_ADJECTIVES, _NOUNS, _COUNTS)))


def _unify_script(text: str) -> str:
    """Makes the mark under ẹ, ọ and ṣ a dot. It is also typed as a vertical line."""
    return normalize("NFC", text.replace("\u0329", "\u0323")) if "\u0329" in text else text


RULE_SETS = {"cardinal": _cardinal, "adjective": _spelled}


def finish(language: Language) -> Language:
    return replace(language, unify_script=_unify_script)
