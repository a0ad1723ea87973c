"""Splits written text into words and punctuation marks."""

from collections.abc import Iterator
from functools import cache

import regex

from asrscore.normalizers.normalizer import Normalizer
from asrscore.normalizers.pipeline import Reader
from asrscore.normalizers.writing import UNSPACED

# The characters of one entry are the same mark in other scripts or typography. The first stands for them all.
MARKS = {
    "period": ".。．｡।॥۔։።။។",
    "comma": ",，،፣၊",
    "ideographic_comma": "、､",
    "question_mark": "?？؟፧",
    "exclamation_mark": "!！",
    "inverted_question_mark": "¿",
    "inverted_exclamation_mark": "¡",
    "colon": ":：",
    "semicolon": ";；؛፤",
    "ellipsis": "…",
    "dash": "—–―-",
    "quotation_mark": '"«»“”„‹›「」『』＂《》',
    "parenthesis": "()（）",
}
STANDARD = {character: characters[0] for characters in MARKS.values() for character in characters}
NAMES = {characters[0]: name for name, characters in MARKS.items()}

# The readers whose forms hold points that end no sentence: German "3. Mai", French "M. Roux".
_READERS = ("read_numbers", "read_roman_numerals", "read_titles")


@cache
def _token_pattern() -> "regex.Pattern[str]":
    breaks = regex.escape("".join(STANDARD).replace("-", ""))
    return regex.compile(
        rf"""(?P<mark> \.{{3,}} | …+ | -{{2,}} | [—―]+ | -(?![^\s{breaks}]) )
        | [{UNSPACED}]
        | (?: [^\s{breaks}{UNSPACED}-]
            | -(?!-)                                      # a hyphen, also after a cut-off word
            | (?<=\d)[.,:．–](?=\d)                        # inside a number or a range
            | (?<![\w.])\.(?=\d)                          # .5
            | (?<=[\p{{Ll}}\p{{Lu}}\d])\.(?=\p{{Ll}})       # example.com, a.m
            | (?<=\b\p{{Lu}})\.(?=\p{{Lu}}\b)              # U.S
            | (?<=\.\p{{L}})\.(?=\s*\S)(?!\.)             # the last point of U.S., unless it ends the text
          )++
        | (?P<mark> [{breaks}] )""",
        regex.VERBOSE,
    )


def tokens(text: str, normalizer: Normalizer) -> list[str]:
    """Words as written, and marks by their standard character. No word is a key of NAMES.

    >>> tokens("Well... the U.S. paid 3.5 to example.com, didn't it?", Normalizer("en"))
    ['Well', '…', 'the', 'US', 'paid', '35', 'to', 'examplecom', ',', "didn't", 'it', '?']
    """
    pattern = _token_pattern()
    silent = set(_points_of_forms(text, normalizer))
    language = normalizer.base.language
    abbreviations = language.abbreviations if language else {}
    end = len(text.rstrip())
    found: list[str] = []
    for match in pattern.finditer(text):
        if match["mark"] is None:
            # An apostrophe at a word's edge may be a quotation mark or an elision: it is neither judged nor kept.
            word = match[0].strip("'’‘-").replace(".", "").replace("’", "'")
            found += [word] if word else []
        elif match[0] != ".":
            found.append("…" if match[0][0] == "." else STANDARD[match[0][0]])
        elif match.end() == end or not (match.start() in silent or (found and found[-1].lower() in abbreviations)):
            found.append(".")
    return found


def _points_of_forms(text: str, normalizer: Normalizer) -> Iterator[int]:
    if "." in text.rstrip()[:-1]:
        for step in normalizer.base.pipeline.steps:
            if isinstance(step, Reader) and step.name in _READERS:
                for form in step.find(text):
                    yield from range(form.start, form.end)
