"""Builds the steps that give each letter and each word one spelling, from `[letters]` in a language's file."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

import regex

from asrscore.normalizers.engine.rules import NEVER, Match
from asrscore.normalizers.engine.writing import words_of
from asrscore.normalizers.steps import cleaning

Rewrite = Callable[[str], str]

_MAX_WORDS = 100_000
_MAX_WORD_LENGTH = 80


def substitutions(table: Mapping[str, str]) -> list[Rewrite]:
    """Builds a step for each pattern and its replacement."""
    return [partial(regex.compile(pattern).sub, replacement) for pattern, replacement in table.items()]


def in_turn(steps: Sequence[Rewrite]) -> Rewrite | None:
    """Joins steps into one. With none, there is no step."""

    def rewrite(text: str) -> str:
        for step in steps:
            text = step(text)
        return text

    return rewrite if steps else None


def lowercasing(own: Mapping[str, str]) -> Rewrite:
    """Builds the step that lowers case, with a language's own small letters for some capitals.

    >>> lowercasing({"I": "ı"})("IŞIK İYİ")
    'ışık iyi'
    """
    return in_turn([*substitutions(own), cleaning.lowercase] if own else []) or cleaning.lowercase


def apostrophe_as_letter(letter: str, after: str, before: str) -> Rewrite:
    """Builds a step that writes `letter` for each apostrophe that is one, so that it is not taken for punctuation.

    `after` and `before` are patterns for the letters beside which it may end or begin a word.

    >>> apostrophe_as_letter("ʼ", after="a", before="")("ta' ma'ana qal 'iva'")
    "taʼ maʼana qal 'iva'"
    """
    inner = r"(?<=[\p{L}\p{M}])'(?=\p{L})"
    quotation = rf"(?<!\w)'(?=\w)(?:[^']|{inner}){{1,300}}+'(?!\w)"
    at_edge = rf"(?<={after or NEVER})'|'(?={before or NEVER})"
    apostrophes = regex.compile(rf"(?P<quotation>{quotation})|{inner}|{at_edge}|[ʻʼ]")

    def write(match: Match) -> str:
        return f"'{step(match[0][1:-1])}'" if match["quotation"] else letter

    def step(text: str) -> str:
        return str(apostrophes.sub(write, text))

    return step


def respeller(rules: Mapping[str, str], table: Mapping[str, str]) -> Rewrite:
    """Builds a step that takes each word through the rules in order, and then the table.

    Args:
        rules: From an `re` pattern without backreferences to its replacement. `^` and `$` are the ends of the word.
        table: From a whole word to its spelling.

    >>> respeller({"^haem": "hem"}, {"grey": "gray"})("a grey haematoma in greyhounds")
    'a gray hematoma in greyhounds'
    """
    return word_by_word(word_respeller(rules, table))


def word_respeller(rules: Mapping[str, str], table: Mapping[str, str]) -> Rewrite:
    """Like `respeller`, for a single word."""
    # Most words need no rule, which one search tells. It is quicker if "^" is tested once for all the rules with it.
    at_start = [pattern for pattern in rules if pattern.startswith("^") and "|" not in pattern]
    anywhere = [pattern for pattern in rules if pattern not in at_start]
    needs_rule = re.compile("|".join([*anywhere, f"^(?:{'|'.join(at_start) or NEVER})"])).search

    def respell_word(word: str) -> str:
        if len(word) <= _MAX_WORD_LENGTH and needs_rule(word):
            for pattern, replacement in rules.items():
                word = re.sub(pattern, replacement, word)
        return table.get(word, word)

    return respell_word


def word_by_word(respell_one: Rewrite) -> Rewrite:
    """Builds a step from a function of one word, which is asked once about each."""
    respell_word = lru_cache(_MAX_WORDS)(respell_one)

    def respell(text: str) -> str:
        if text.isalpha():  # The word cache passes single words, which need no splitting.
            return respell_word(text)
        words = words_of(text)
        respelled = list(map(respell_word, words))
        return text if respelled == words else " ".join(respelled)

    return respell


def pairs(entries: str) -> dict[str, str]:
    """Parses pairs that have a colon within them and spaces between them.

    >>> pairs("grey:gray (?:ae|oe):e")
    {'grey': 'gray', '(?:ae|oe)': 'e'}
    """
    return dict(entry.rsplit(":", 1) for entry in entries.split())
