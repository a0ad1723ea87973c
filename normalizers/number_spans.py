"""Finds whole amounts in a text as it was written, in digits or in words, and tells their kinds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from asrscore.normalizers.language import Language, find_numbers
from asrscore.normalizers.number_words import DOUBTFUL, LINK, NUMERAL, WORD, NumberWords, number_words, phrase_of
from asrscore.normalizers.numbers.patterns import number_rules

_DIGITS = re.compile(r"[$€£¥₹]?\d+(?:[.,:/]\d+)*(?:\s?[%€])?")
_rules_of = lru_cache(maxsize=64)(number_rules)


class Piece(NamedTuple):
    start: int
    end: int
    role: str
    kind: str = "number"


def find_amounts(text: str, language: Language | None) -> list[tuple[int, int, str]]:
    if language is None or language.numbers is None:
        return [(*match.span(), _kind_by_symbol(match[0])) for match in _DIGITS.finditer(text)]
    words = number_words(language)
    pieces, position = [], 0
    for form in find_numbers(language.numbers, _rules_of(language.numbers), text):
        pieces += _spelled(words, text, position, form.start)
        pieces.append(Piece(form.start, form.end, NUMERAL, form.kind or _kind_by_noun(words, form.best)))
        position = form.end
    pieces += _spelled(words, text, position, len(text))
    amounts: list[Piece] = []
    for piece in pieces:
        last = amounts[-1] if amounts else None
        if last and last.kind == "number" and text[last.end : piece.start] in ("", " ", "-") and piece.role != LINK:
            amounts[-1] = Piece(last.start, piece.end, NUMERAL, piece.kind)
        elif piece.role in (NUMERAL, DOUBTFUL):
            amounts.append(piece)
    return [(piece.start, piece.end, piece.kind) for piece in amounts if piece.role == NUMERAL]


def _spelled(words: NumberWords, text: str, start: int, end: int) -> Iterator[Piece]:
    for match in WORD.finditer(text, start, end):
        word = match[0].casefold()
        if (word,) in words.roles or words.is_compound(word):
            yield Piece(*match.span(), words.roles.get((word,), NUMERAL))
        elif (word,) in words.nouns:
            yield Piece(*match.span(), "noun", words.nouns[word,])


def _kind_by_noun(words: NumberWords, reading: str) -> str:
    return words.nouns.get(phrase_of(reading)[-1:], "number")


def _kind_by_symbol(written: str) -> str:
    return "percent" if "%" in written else "money" if re.search("[$€£¥₹]", written) else "number"
