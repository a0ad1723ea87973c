"""The morphology and the context rules of Italian. Its words and templates are in it.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrscore.normalizers.engine.readings import either, lazy, restyled, say
from asrscore.normalizers.engine.rules import END, START, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import (
    NUMBER_SIGN,
    ON_ITS_OWN,
    ordinal_rule,
    score_rule,
    short_month_rule,
    spelled_compound_rule,
    with_decimals_in_pairs,
    with_preposition,
)
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_cldr
from asrscore.normalizers.steps.abbreviations import dotted
from asrscore.normalizers.steps.spelling import pairs

# Not num2words, which gives "centodicotto".
_library = from_cldr("it", "numbering")
_FIRST_TEN = "prim second terz quart quint sest settim ottav non decim"


@lazy
def _masculine(number: int) -> Iterator[str]:
    # Only at the end of a compound does "tre" take an accent.
    styles = [re.sub(r"\Btre\b", "tré", words.replace("tré", "tre")) for words in _library(number)]
    for size, name in ((10**9, "miliardi"), (10**6, "milioni")):
        count, rest = divmod(number, size)
        if 1000 <= count < 10**6:  # "tremila miliardi"
            styles += say(_masculine(count), name, say("e", _library(rest)) if rest else "")
    yield from restyled(
        styles,
        (r"(mili\w+) (?:e )?", r"\1 e "),
        (r"(mili\w+) (?:e )?(?!.* mili)", r"\1 e "),
        (" e ", " "),
        ("tré", "tre"),
        ("uno(?=mila| mili)", "un"),
        (r"(?<=\w)un(?=mila| mili)", "uno"),
        ("centott", "centoott"),
        ("centoun", "centun"),
        (r"(mille|mila)(?=\w)", r"\1 e "),
        (r"^cento(?=(?:uno|due|tr[eé]|quattro|cinque|sei|sette|nove|dieci)$)", "cento e "),
    )


def _cardinal(number: int) -> Iterable[str]:
    return either(_masculine(number), _before_one(number, "un"), _before_one(number, "una"))


@lazy
def _before_one(number: int, one: str) -> Iterator[str]:
    """Yields the readings that end in "uno", with `one` in place of that ending."""
    return (words.removesuffix("uno") + one for words in _masculine(number) if words.endswith("uno"))


def _before_noun(number: int) -> Iterable[str]:
    return ["un"] if number == 1 else with_preposition(_masculine(number), number, "di|d")


def _ordinal_stem(number: int) -> Iterable[str]:
    """Makes the ordinal from the cardinal, because CLDR gives "unmilasimo" for 10,000."""
    if number <= 10:
        return [_FIRST_TEN.split()[number - 1]] if number else []
    stems = []
    for words in _masculine(number):
        stem = re.sub("mila$", "mille", words.removeprefix("un ").replace(" ", "").replace("tré", "tre"))
        stem = stem if stem.endswith(("tre", "sei")) else stem[:-1]
        stems.append(f"{stem}esim".replace("diecesim", "decim"))
    return stems


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    return [stem + suffix[-1] for stem in _ordinal_stem(number)]


RULE_SETS = {"masculine": _masculine, "cardinal": _cardinal, "before_noun": _before_noun, "ordinal_stem": _ordinal_stem}


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        ordinal_rule(_ordinal_for, r"[°ºªᵒᵃoa]|esim[oaie]", _cardinal, numbers.units["°"], False),
        short_month_rule(numbers.months, r"\d[º°]\s", example="1° ott"),
        score_rule(_cardinal, "a"),
        Rule(NUMBER_SIGN, lambda _: "numero", example="n° 5"),
        # Among the numbers too, or "14 d.C." would be fourteen days.
        dotted({"a c": "avanti cristo", "d c": "dopo cristo"}),
        Rule(
            rf"{ON_ITS_OWN}(?P<tens>[2-9]0|100)(?=\sanni{END})",
            lambda match: restyled(_library(int(match["tens"])), (".$", "")),  # "vent'anni"
            r"0\sanni",
            example="20 anni",
        ),
    )


_PARTS = (
    "uno?|due|tr[eé]|quattro|cinque|sei|sette|otto|nove|dieci|(?:un|do|tre|quattor|quin|se)dici|dicias|dician|dici|"
    "venti?|(?:tre|quara|cinqua|sessa|setta|otta|nova)nta?"
)
_ELISION = re.compile(r"(?<=\w)'(?=\w)")
# Keyboards without accents write "E'" for "È". After an opening quote it may be a closing one.
_TYPED_ACCENTS = pairs("""
    e:è gia:già piu:più puo:può cosi:così pero:però cio:ciò cioe:cioè perche:perché poiche:poiché citta:città sara:sarà
    si:sì
""")
_TYPED_ACCENT = re.compile(rf"\b({'|'.join(_TYPED_ACCENTS)})'(?!\w)", re.IGNORECASE)
_OPENING_QUOTE = re.compile(r"(?<!\w)'[^\W\d]")


def _unify_script(text: str) -> str:
    """Restores the accents that were typed as apostrophes, unless the text has a quotation in single quotes.

    >>> _unify_script("e' gia' qui"), _unify_script("dice 'si'")
    ('è già qui', "dice 'si'")
    """
    if "'" not in text or _OPENING_QUOTE.search(text):
        return text
    return _TYPED_ACCENT.sub(lambda word: _TYPED_ACCENTS.get(word[1].lower(), word[0]), text)


def _split_elisions(text: str) -> str:
    return _ELISION.sub(" ", text) if "'" in text else text


_CASED_RULES = (
    Rule(rf"{START}(?<!\.)S\.(?=\s\p{{Lu}}\p{{Ll}})", lambda _: "s|san|santa|santo|sant", r"S\.", example="S. Marco"),
    spelled_compound_rule(_PARTS, "cento?|mille|mila", example="duemilaventi"),
)


def finish_numbers(numbers: Numbers) -> Numbers:
    decimal = with_decimals_in_pairs(numbers.decimal, numbers.cardinal, numbers.point)
    return replace(numbers, decimal=decimal, rules=_rules(numbers) + numbers.rules, libraries=("unicode-rbnf",))


def finish(language: Language) -> Language:
    cased_rules = language.cased_rules + _CASED_RULES
    return replace(language, cased_rules=cased_rules, unify_script=_unify_script, split_elisions=_split_elisions)
