"""Reads the symbols that stand without a number: "&", and the sign of a blood group or a grade."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import regex

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.readings import either, say
from asrscore.normalizers.engine.rules import END, START, Match, Place, Rule, find_by_rules

# A hyphen also ends a false start, a letter of a spelled word, and the first of several compounds.
_OTHER_HYPHEN = r"-[.,]?\s(?i:(?P=letter))|-,?\s[A-HJ-Z](?:-|$|\.)|-,?\s(?:\w{1,5}\s)?\w\w?-\w"
# C and D are grades only at the end of a clause or after "a": "vitamin D- it helps".
_LETTER = r"A{1,3}|B{1,3}|AB|ab|[Rr][Hh]|[Oa-do]|[CD](?=\+|-[.,;]|-$)|(?<=\b[Aa] )[CD]"
_SIGNED_LETTER = rf"{START}(?<![-+']|\b\w-\s)(?P<letter>{_LETTER})(?!{_OTHER_HYPHEN})(?P<sign>[-+]){END}(?![-+])"
"""A blood group or a grade with its sign.

>>> regex.findall(_SIGNED_LETTER, "O- blood, an A+. A- about B- and T-cells in C++", flags=regex.V1)
[('O', '-'), ('A', '+')]
"""
_SIGN_CLUE = r"[-+](?![a-zA-Z0-9])"
_HAS_SIGN = re.compile(_SIGN_CLUE).search


def symbol_rules(symbols: Mapping[str, str], minus: str, plus: str) -> list[Rule]:
    """Builds the rules from a language's readings of symbols, and its words for the two signs."""
    signed = Rule(_SIGNED_LETTER, partial(_read_signed, {"-": minus, "+": plus}), _SIGN_CLUE, example="O-")
    alone = (Rule(regex.escape(symbol), partial(_fixed, words), example=symbol) for symbol, words in symbols.items())
    return [signed, *alone]


def find_symbols(symbols: Mapping[str, str], rules: Sequence[Rule], text: str) -> Sequence[Found]:
    if _HAS_SIGN(text) or any(map(text.__contains__, symbols)):
        return find_by_rules(rules, text)
    return ()


def _read_signed(words_by_sign: Mapping[str, str], match: Match) -> Iterable[str]:
    letter = match["letter"]
    spoken = say(letter, words_by_sign[match["sign"]])
    # A hyphen also ends a word that was cut short: "A- the other one".
    opens_sentence = Place(match.string, *match.span()).holds("first_in_sentence and before_word")
    if match["sign"] == "-" and (letter.islower() or (letter == "A" and opens_sentence)):
        return either(letter, spoken)
    return spoken


def _fixed(readings: str, match: Match) -> str:
    return readings
