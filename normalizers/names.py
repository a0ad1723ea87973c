"""Finds names by their capitals."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from asrscore.normalizers.language import Language
from asrscore.normalizers.readings import each

_CAPITALIZED = regex.compile(
    r"(?=\p{Lu}|\p{Ll}\p{Lu})(?<![\p{Lu}\p{Ll}\p{M}\d])"
    r"(?:(?:\p{Lu}\.){2,9}|[\p{Lu}\p{Ll}\p{M}\d]++(?:(?:&|(?<!\p{Lu}\w+)['’])[\p{Lu}\p{Ll}\p{M}]++)?)"
)
"""A word with a capital in its first or second place, without a possessive ending.

>>> _CAPITALIZED.findall("the U.S. sold O'Neil's iPhone to AT&T, d'Artagnan and I'm")
['U.S.', "O'Neil", 'iPhone', 'AT&T', 'Artagnan', "I'm"]
"""
_WITHIN_SENTENCE = regex.compile(r"""(?<=[\p{L}\p{M}\d%][,;)”»"'’.]?(?<!\.)(?: {0,3}|[-/'’]| & )|\.[,;] )""")
_SMALL_WORD = regex.compile(r"(?<![\w'’])\p{Ll}|\p{Lo}")
_WORD_BEFORE = regex.compile(r"(?r)(?<!\w)(?P<word>\p{Lu}\p{Ll}{0,5})\. ")
_NOUNS_HAVE_CAPITALS = frozenset({"de", "gsw", "lb", "nds"})
_NO_NAMES = frozenset(
    "I I'm I'd I'll I've O OK Okay Monday Tuesday Wednesday Thursday Friday Saturday Sunday".casefold().split()
)
_TITLES = frozenset(
    ["mr", "mrs", "ms", "miss", "dr", "prof", "st", "mme", "mlle", "m", "sr", "sra", "herr", "herrn", "frau"]
)


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    # Whether its capital is owed to nothing but being a name.
    is_sure: bool


def shows_names(text: str) -> bool:
    """Whether capitals mean something here. In a text that is all in capitals, or in title case, they do not."""
    return bool(_SMALL_WORD.search(text)) or (not text.isupper() and len(text.split(maxsplit=4)) < 5)


def capitalizes_nouns(language: Language | None) -> bool:
    return language is not None and language.code.split("-")[0] in _NOUNS_HAVE_CAPITALS


def find_names(text: str, language: Language | None) -> Iterator[tuple[int, int]]:
    """Yields the span of each name. Neighbouring words are one name, and a title is no part of it."""
    if text.islower() or not shows_names(text):
        return
    words = list(_candidates(text, language))
    known = {word.text for word in words if word.is_sure}
    for run in _runs(text, words):
        if capitalizes_nouns(language):
            run = run[not _is_within_sentence(text, run[0].start) and run[0].text not in known :]
            is_name = len(run) > 1 or any(word.text in known for word in run)
        else:
            run = run[run[0].text not in known :]
            is_name = bool(run)
        if is_name:
            yield run[0].start, run[-1].end


def _candidates(text: str, language: Language | None) -> Iterator[_Word]:
    common = _common_words(language)
    previous_end, previous = 0, ""
    for match in _CAPITALIZED.finditer(text):
        word, start = match[0], match.start()
        follows_title = previous in _TITLES and text[previous_end:start] in (" ", ". ")
        previous_end, previous = match.end(), word.casefold().replace("’", "'")
        if previous in _TITLES or previous in common or (len(word) == 1 and not text.startswith(". ", match.end())):
            continue
        has_inner_capital = word[1:] != word[1:].lower()
        stands_out = _is_within_sentence(text, start) and not capitalizes_nouns(language)
        yield _Word(start, match.end(), word, follows_title or has_inner_capital or stands_out)


def _is_within_sentence(text: str, position: int) -> bool:
    return bool(_WITHIN_SENTENCE.match(text, position))


def _runs(text: str, words: list[_Word]) -> list[list[_Word]]:
    runs: list[list[_Word]] = []
    for word in words:
        if runs and text[runs[-1][-1].end : word.start] in (" ", "-", " & "):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


@lru_cache(maxsize=64)
def _common_words(language: Language | None) -> frozenset[str]:
    """The words that are no names although they have a capital."""
    if language is None:
        return _NO_NAMES
    months = language.numbers.months if language.numbers else ()
    return _NO_NAMES | language.function_words | {name.casefold() for month in months for name in each(month)}
