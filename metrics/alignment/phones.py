"""Splits the IPA into phones, and gives each phone one spelling.

A phone is a letter with its ties, diacritics, modifier letters and length. Stress and tone belong to their syllable's
vowel, so they add no phone, but a wrong one is an error. Any other sign that is not a boundary counts as a phone.
"""

import re
from functools import cache
from unicodedata import normalize

import regex

from asrscore.errors import warn

_TIE = "\u0361"
_SPELLINGS = str.maketrans(
    {
        "g": "ɡ",
        ":": "ː",
        "ˁ": "ˤ",
        "\u035c": _TIE,  # the tie below
        "\u030a": "\u0325",  # The rings for voiceless, and the lines for syllabic, go above a letter with a tail.
        "\u030d": "\u0329",
        "ɚ": "ə˞",
        "ɝ": "ɜ˞",
        "ʦ": "t͡s",
        "ʣ": "d͡z",
        "ʧ": "t͡ʃ",
        "ʤ": "d͡ʒ",
        "ʨ": "t͡ɕ",
        "ʥ": "d͡ʑ",
    }
)
_BOUNDARY = re.compile(r"[./\[\],;‿‖-]|(?<!\S)\|+(?!\S)")
"""What stands between phones. A bar that touches a letter may be typed for a click.

>>> _BOUNDARY.sub("_", "/a.b/ | [|a]")
'_a_b_ _ _|a_'
"""

_STRESS = "ˈˌ"
_TONES = "0-9⁰¹²³⁴-⁹˥-˩"
_VOWELS = "aeiouyæøœɐɑɒɔɘəɛɜɞɤɨɩɪɯɵɶɷɿʅʉʊʌʏᵻᵿ"
_LETTER = r"[\p{L}--\p{Lm}]"
_MODIFIER = rf"[[\p{{M}}\p{{Lm}}\p{{Sk}}'’]--[{_STRESS}{_TONES}]]"
# The heart of a syllable: a vowel that is not marked as a glide, or a consonant that is marked as syllabic.
_NUCLEUS = rf"(?:[{_VOWELS}](?!\p{{M}}{{0,4}}\u032f)|{_LETTER}(?=\p{{M}}{{0,4}}\u0329))"
_MARGIN = rf"(?:(?!{_NUCLEUS})(?:{_LETTER}|{_MODIFIER}|\s))"
_PRENASAL = rf"[ᵐᶬⁿᶯᶮᵑᶰ](?=[{_LETTER}--[{_VOWELS}mɱnɳɲŋɴ]])"
_SAMPLE_ROWS = 40
_LEAST_TOKENS = 20


def unify_phones(text: str) -> str:
    """Drops the boundaries, spells each sign one way, and moves stress and tone to their vowel.

    >>> unify_phones("/ˈʧi:z/ gan˥˩")
    't͡ʃˈiːz ɡa˥˩n'
    """
    text = _BOUNDARY.sub(" ", normalize("NFD", text).translate(_SPELLINGS))
    text = _space_in_phone().sub("", " ".join(text.split()))
    text = _early_stress().sub(r"\g<onset>\g<stress>", text)
    text = _late_tone().sub(r"\g<vowel>\g<tone>\g<coda>", text)
    return normalize("NFC", " ".join(text.split()))


def phones(text: str) -> list[str]:
    """
    >>> phones("t͡ʃˈiːz aⁿda"), phones("HH AH0 <unk>")
    (['t͡ʃ', 'ˈiː', 'z', 'a', 'ⁿd', 'a'], ['HH', 'AH0', '<unk>'])
    """
    return list(_phone().findall(text))


def warn_if_split_already(references: list[str]) -> bool:
    """Warns if spaces set the phones apart and some of those will be split further, and returns whether it did."""
    sample = references[:: len(references) // _SAMPLE_ROWS + 1]
    tokens = [token for reference in sample for token in reference[:1000].split()]
    longer = [token for token in tokens if len(phones(token)) > 1]
    # Of words, far fewer than a third are a single phone.
    if not longer or len(tokens) < _LEAST_TOKENS or 3 * len(longer) > 2 * len(tokens):
        return False
    warn(
        f"The references seem to have a space after each phone, but units='phones' counts {longer[0]!r:.20} as "
        "several. To count each token as one, as published phone error rates do, use units='words' (--units words)."
    )
    return True


@cache
def _space_in_phone() -> regex.Pattern[str]:
    """A model that writes each character apart has these spaces in "t ͡ ʃ i ː"."""
    return regex.compile(rf" (?={_MODIFIER}{{1,4}}(?!\S))|(?<={_TIE}) ", regex.V1)


@cache
def _early_stress() -> regex.Pattern[str]:
    return regex.compile(rf"(?P<stress>[{_STRESS}])(?P<onset>{_MARGIN}{{1,24}}+)(?={_NUCLEUS})", regex.V1)


@cache
def _late_tone() -> regex.Pattern[str]:
    vowel = rf"{_NUCLEUS}(?:(?!{_PRENASAL}|{_TIE}){_MODIFIER}|{_TIE}{_LETTER}){{0,8}}+"
    return regex.compile(rf"(?P<vowel>{vowel})(?P<coda>{_MARGIN}{{1,24}}+)(?P<tone>[{_TONES}]++)", regex.V1)


@cache
def _phone() -> regex.Pattern[str]:
    return regex.compile(
        rf"""<[a-zɡ]{{1,9}}>                                 # a model's token for an unknown phone
        | [{_STRESS}]?+ {_MODIFIER}{{0,4}}+                  # A modifier that follows no letter belongs to the next.
          (?: [A-Z]++ | \S )                                 # ARPAbet writes a phone in capitals.
          (?: {_TIE}\p{{M}}{{0,4}}+[{_STRESS}]?+{_LETTER} | (?!{_PRENASAL}){_MODIFIER} | [{_TONES}] )*+
        | \S++""",
        regex.VERBOSE | regex.V1,
    )
