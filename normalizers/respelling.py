"""Gives each word one spelling, by rules and a table."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from asrscore.normalizers.writing import words_of

_MAX_WORDS = 100_000
_MAX_WORD_LENGTH = 80


def pairs(entries: str) -> dict[str, str]:
    """Parses pairs that have a colon within them and spaces between them.

    >>> pairs("grey:gray (?:ae|oe):e")
    {'grey': 'gray', '(?:ae|oe)': 'e'}
    """
    return dict(entry.rsplit(":", 1) for entry in entries.split())


def without_foreign_marks(own_letters: str, word: str) -> str:
    """Takes the marks off the Latin letters that the language lacks. They stand in names, and are often left out.

    >>> without_foreign_marks("é", "erdoğan"), without_foreign_marks("é", "pérón")
    ('erdogan', 'péron')
    """
    if word.isascii():
        return word
    return "".join(letter if letter.lower() in own_letters else _bare(letter) for letter in word)


def _bare(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() and base.isalpha() else letter


def respeller(
    rules: Mapping[str, str], table: Mapping[str, str], prepare: Callable[[str], str] = str
) -> Callable[[str], str]:
    """Builds a step that takes each word through `prepare`, then the rules in order, and then the table.

    Args:
        rules: From an `re` pattern without backreferences to its replacement. `^` and `$` are the ends of the word.
        table: From a whole word to its spelling.
        prepare: Does to a word what a pattern cannot.

    >>> respeller({"^haem": "hem"}, {"grey": "gray"})("a grey haematoma in greyhounds")
    'a gray hematoma in greyhounds'
    """
    return word_by_word(word_respeller(rules, table, prepare))


def word_respeller(
    rules: Mapping[str, str], table: Mapping[str, str], prepare: Callable[[str], str] = str
) -> Callable[[str], str]:
    """Like `respeller`, for a single word."""
    # Most words need no rule, which one search tells.
    needs_rule = re.compile("|".join(rules)).search

    def respell_word(word: str) -> str:
        word = prepare(word)
        if len(word) <= _MAX_WORD_LENGTH and needs_rule(word):
            for pattern, replacement in rules.items():
                word = re.sub(pattern, replacement, word)
        return table.get(word, word)

    return respell_word


def word_by_word(respell_one: Callable[[str], str]) -> Callable[[str], str]:
    """Builds a step from a function of one word, which is asked once about each."""
    respell_word = lru_cache(_MAX_WORDS)(respell_one)

    def respell(text: str) -> str:
        if text.isalpha():  # The shortcut passes single words, which need no splitting.
            return respell_word(text)
        words = words_of(text)
        respelled = list(map(respell_word, words))
        return text if respelled == words else " ".join(respelled)

    return respell
