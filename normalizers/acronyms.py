"""Acronyms and spelled words: "BBC" is "B.B.C." and "b b c", but "C A T" is not "cat"."""

import re
from collections.abc import Collection
from functools import partial

from asrscore.normalizers.rules import END, START, Match, Rule
from asrscore.normalizers.writing import TWO_CAPITALS, is_shouted

LETTER_RUN_CLUE = re.compile(r"\b[A-Za-z][.\s-]\s?[A-Za-z]\b")
"""A quick test for two single letters in a row.

>>> LETTER_RUN_CLUE.findall("a man from the U. K. or the U.S.")
['U. K', 'U.S']
"""
_LETTER_RUN = rf"{START}(?:(?<!')|(?=\w\.\w))[A-Za-z](?:(?:\.\s?|[ -])[A-Za-z](?!'(?!s\b)){END}){{1,9}}(?:\.(?='s\b))?"
"""Two to ten single letters. The letters of a contraction do not count.

>>> import regex
>>> regex.findall(_LETTER_RUN, "the U.S.A.'s B B C, but it's a I'm", flags=regex.V1)
['U.S.A.', 'B B C']
"""
_LIKE_A_WORD = re.compile(
    r"[^aeiou](?:[aeiou][^aeiou]|ee|oo)|(?=.{4})(?:[bcfgkpstw][hlr]|s[ckmnptw][hr]?|[^aeiou])?[aeiouy].*"
)
"""Letters that could be said as a word.

>>> [text for text in ("cat", "lee", "anna", "smith", "ceo", "usa", "fbi", "hdmi") if _LIKE_A_WORD.fullmatch(text)]
['cat', 'lee', 'anna', 'smith']
"""

_SYMBOL = r"[\p{S}%&@#§]"
# A form matches however it is spaced, so one reading is enough.
CAPITALS = Rule(
    rf"{START}(?<!\p{{L}}'|{_SYMBOL})[A-Z]{{2,10}}s?{END}(?!{_SYMBOL})", lambda match: [match[0]], example="WHO"
)


def may_have_acronym(text: str) -> bool:
    return bool(TWO_CAPITALS.search(text)) and not is_shouted(text)


def letter_run_rule(one_letter_words: str | None, function_words: Collection[str]) -> Rule:
    return Rule(_LETTER_RUN, partial(_read_letters, one_letter_words, function_words), example="B.B.C.")


def _read_letters(one_letter_words: str | None, function_words: Collection[str], match: Match) -> list[str]:
    letters = [letter for letter in match[0] if letter.isalpha()]
    joined = "".join(letters)
    is_dotted = "." in match[0] and " " not in match[0]
    word = joined.lower()
    # A word is spelled out with spaces or hyphens. With full stops it is an acronym: "N.A.S.A.", "q.i.d.".
    is_like_a_word = word in function_words or (_LIKE_A_WORD.fullmatch(word) and not is_dotted)
    if is_like_a_word and not match.string.startswith("'s", match.end()):
        return []  # The letters stay apart. They still match the word in capitals, which is a form.
    if is_dotted:
        return [joined]
    if one_letter_words is None or set(one_letter_words).issuperset(word):
        return []
    return [" ".join(letters)]
