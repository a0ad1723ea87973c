"""Steps that suit any language. Only `remove_diacritics` takes accents or tone marks off letters."""

import unicodedata
from functools import partial
from itertools import groupby

import regex

from asrscore.normalizers.machine_tokens import REMOVE_MACHINE_TOKENS
from asrscore.normalizers.pipeline import Step
from asrscore.normalizers.writing import UNSPACED

_INVISIBLE = regex.compile(r"[[\p{Cf}\p{Cc}\p{Variation_Selector}\u034f]--[\s\x1c-\x1f]]+", regex.V1)
r"""Format characters, control characters and variation selectors, but not white space.

>>> _INVISIBLE.sub("", "co\u00adop\u200b\tshop")
'coop\tshop'
"""
_APOSTROPHE = regex.compile(r"[’‘‛`´′＇׳]|ʼ")
_DASH = regex.compile(r"[‐‑‒–−﹣－]")

# Unicode calls these punctuation, but they are spoken as words.
_SPOKEN = r"%‰‱٪％&＆@#§"
_PUNCTUATION = regex.compile(
    rf"""[[\p{{P}}|~～^♩-♬]--[{_SPOKEN}]]
    (?! (?<=\d[.,:/'٫٬．])\d                              # inside a number
      | (?<=(?<![\w.])\.)\d                              # .5
      | (?<=(?<![[\w--[{UNSPACED}]]%)-])-)\p{{Sc}}?\.?\d  # a minus sign
      | (?<=[\p{{L}}\p{{M}}]['״])\p{{L}}                  # we're
      | (?<=[lL]·)[lL]                                   # Catalan col·legi
    )""",
    regex.V1 | regex.VERBOSE,
)
"""A punctuation mark, except where it is part of a number or a word.

>>> _PUNCTUATION.sub("_", "Well, we're at -3.5% (or .5) - mid-May.")
"Well_ we're at -3.5% _or .5_ _ mid_May_"
"""
_PUNCTUATION_IN_WORD = regex.compile(rf"(?<=[{UNSPACED}])[\p{{P}}--[{_SPOKEN}]]++(?=[{UNSPACED}])|[՛՜՞]", regex.V1)
"""Marks that are removed without leaving a space: those inside unspaced text, and Armenian's inside a word.

>>> _PUNCTUATION_IN_WORD.sub("", "你好，世界。 ինչո՞ւ")
'你好世界。 ինչու'
"""
_DIACRITIC = regex.compile(r"[\u0300-\u036f]+")


def _remove_invisibles(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return str(_INVISIBLE.sub("", text))


def unify_marks(text: str) -> str:
    """Replaces the variants of the apostrophe and of the hyphen with the ASCII ones."""
    if text.isascii():
        return text.replace("`", "'")
    return str(_DASH.sub("-", _APOSTROPHE.sub("'", text)))


def lowercase(text: str) -> str:
    """Lowers case as `str.lower` does, except that İ becomes a plain i, without a combining dot."""
    return text.replace("İ", "i").lower()


def _remove_punctuation(text: str) -> str:
    if not text.isascii():
        text = _PUNCTUATION_IN_WORD.sub("", text)
    return str(_PUNCTUATION.sub(" ", text))


def remove_diacritics(text: str) -> str:
    """Drops the accents and tone marks of Latin, Greek and Cyrillic letters. Vowel signs stay.

    >>> remove_diacritics("déjà किताब")
    'deja किताब'
    """
    return unicodedata.normalize("NFC", _DIACRITIC.sub("", unicodedata.normalize("NFD", text)))


def _remove_repetitions(text: str) -> str:
    return " ".join(word for word, _ in groupby(text.split()))


# NFC, not NFKC, which would turn 10² into 102.
UNICODE_STEPS = (
    Step("remove_invisibles", _remove_invisibles),
    Step("compose_unicode", partial(unicodedata.normalize, "NFC")),
    Step("unify_marks", unify_marks),
)
LOWERCASE = Step("lowercase", lowercase)
REMOVE_PUNCTUATION = Step("remove_punctuation", _remove_punctuation)

# The steps that a user may add by name. The last two hide real errors, so no preset has them.
ADDABLE_STEPS = {
    step.name: step
    for step in (
        *UNICODE_STEPS,
        REMOVE_MACHINE_TOKENS,
        LOWERCASE,
        REMOVE_PUNCTUATION,
        Step("remove_diacritics", remove_diacritics),
        Step("remove_repetitions", _remove_repetitions),
    )
}
