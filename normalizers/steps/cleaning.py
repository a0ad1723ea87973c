"""Steps that suit any language. Only `remove_diacritics` takes accents or tone marks off letters."""

import re
import unicodedata
from itertools import groupby

import regex

from asrscore.normalizers.engine.encodings import compose, remove_invisibles, unify_marks
from asrscore.normalizers.engine.pipeline import Step
from asrscore.normalizers.engine.writing import UNSPACED
from asrscore.normalizers.steps.machine_tokens import REMOVE_MACHINE_TOKENS

_TIBETAN = re.compile(r"[\u0f00-\u0fff]")
_TIBETAN_SYLLABLE = regex.compile(r"[\p{Tibetan}&&[\p{L}\p{M}]]+", regex.V1)

# Unicode calls these punctuation, but they are spoken as words.
_SPOKEN = (
    r"%‰‱٪؉؊％﹪&＆﹠⁊@#§"
    r"၌၍၎၏"  # Burmese particles
    r"៘"  # Khmer "et cetera"
    r"\u0f85\u1807"  # letters in effect: the Tibetan paluta and the Sibe syllable boundary
)
_PUNCTUATION = regex.compile(
    rf"""[[\p{{P}}|~～^♩-♬]--[{_SPOKEN}]]
    (?! (?<=\d[.,:/'٫٬．])\d                              # inside a number
      | (?<=(?<![\w.])\.)\d                              # .5
      | (?<=(?<![[\w--[{UNSPACED}]]%)-])-)\p{{Sc}}?\.?\d  # a minus sign
      | (?<=[\p{{L}}\p{{M}}]['״])\p{{L}}                  # we're
      | (?<=[lL]·)[lL]                                   # Catalan col·legi
      | (?<=(?<!(?<![\w'])'[^']{{0,200}})[גזצץדחת]\p{{M}}*')  # a geresh that changes a sound and closes no quotation
    )""",
    regex.V1 | regex.VERBOSE,
)
"""A punctuation mark, except where it is part of a number or a word.

>>> _PUNCTUATION.sub("_", "Well, we're at -3.5% (or .5) - mid-May.")
"Well_ we're at -3.5% _or .5_ _ mid_May_"
"""
_PUNCTUATION_IN_WORD = regex.compile(
    rf"(?<=[[{UNSPACED}]--\p{{Tibetan}}])[\p{{P}}--[{_SPOKEN}]]++(?=[{UNSPACED}])|[՛՜՞\u180a]", regex.V1
)
"""Marks that are removed without leaving a space: those inside unspaced text, or an Armenian or Mongolian word.

Tibetan is left out, because its marks end a syllable.

>>> _PUNCTUATION_IN_WORD.sub("", "你好，世界。 ինչո՞ւ")
'你好世界。 ինչու'
"""
_DIACRITIC = regex.compile(r"[\u0300-\u036f]+")


def lowercase(text: str) -> str:
    """Lowers case as `str.lower` does, except that İ becomes a plain i, without a combining dot."""
    return text.replace("İ", "i").lower()


def _remove_punctuation(text: str) -> str:
    if text.isascii():
        return str(_PUNCTUATION.sub(" ", text))
    text = _PUNCTUATION_IN_WORD.sub("", text)
    text = _PUNCTUATION.sub(" ", text)
    if _TIBETAN.search(text):
        # Each syllable gets one tsheg, so that ལ་ག and ལག still differ where spaces are ignored.
        text = _TIBETAN_SYLLABLE.sub(r"\g<0>་", text)
    return text


def remove_diacritics(text: str) -> str:
    """Drops the accents and tone marks of Latin, Greek and Cyrillic letters. Vowel signs stay.

    >>> remove_diacritics("déjà किताब")
    'deja किताब'
    """
    return unicodedata.normalize("NFC", _DIACRITIC.sub("", unicodedata.normalize("NFD", text)))


def _remove_repetitions(text: str) -> str:
    return " ".join(word for word, _ in groupby(text.split()))


UNICODE_STEPS = (
    Step("remove_invisibles", remove_invisibles),
    Step("compose_unicode", compose),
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
