"""Finds names by their capitals."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from asrscore.normalizers.language import Language

_CAPITALIZED = regex.compile(
    r"(?=\p{Lu}|\p{Ll}\p{Lu})(?<![\p{Lu}\p{Ll}\p{M}\d])"
    r"(?:(?:\p{Lu}\.){2,9}|[\p{Lu}\p{Ll}\p{M}\d]++"
    r"(?:(?:&|(?<=\b\w)['’])[\p{Lu}\p{Ll}\p{M}]++|(?<=\p{Lu}{2})-\d++(?![.,]\d))?)"
)
"""A word with a capital in its first or second place, without a possessive ending.

>>> _CAPITALIZED.findall("the U.S. sold O'Neil's iPhone to AT&T, d'Artagnan and COVID-19")
['U.S.', "O'Neil", 'iPhone', 'AT&T', 'Artagnan', 'COVID-19']
"""
_WITHIN_SENTENCE = regex.compile(r"""(?<=[\p{L}\p{M}\d%][,;)]?(?:[ \xa0]{0,3}|[-/'’]| & | \()|\.[,;] )""")
"""A place at which no sentence, and no quotation, can begin.

>>> [text for text in ("to ", "Yes, ", "l'", "Yes. ", 'said, "', "") if _WITHIN_SENTENCE.match(text, len(text))]
['to ', 'Yes, ', "l'"]
"""
_ELISION = regex.compile(r"(?:[CDJLMNST]|I)['’](?=\p{Ll})|L['’]")
_LETTERS = re.compile(r"\w+")
_UNCAPITALIZED = regex.compile(r"(?<![\w'’])\p{Ll}|\p{Lo}")
NOUNS_HAVE_CAPITALS = frozenset({"de", "gsw", "lb", "nds"})
_NO_NAMES = frozenset({"i", "ok", "okay", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"})
# What follows one of these is a name, even after a full stop.
_TITLES = frozenset(
    {"mr", "mrs", "ms", "miss", "mister", "dr", "doctor", "prof", "professor", "st", "mme", "mlle", "monsieur"}
    | {"madame", "sr", "sra", "herr", "herrn"}
)
# A text of more words than this, each with a capital, is in title case.
_LONGEST_NAME = 4
# A name stands within a sentence at least one time in this many.
_STRAY = 5


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    # Whether only being a name explains its capital.
    is_sure: bool


def has_case(text: str) -> bool:
    """Whether capitals can show names: the text is neither in lower case, nor in capitals, nor in title case.

    >>> [has_case(text) for text in ("Ask Ada", "ask ada", "ASK ADA", "Ask Ada Now If You Can", "问她")]
    [True, False, False, False, False]
    """
    if text == text.lower():
        return False
    is_short = len(text.split(maxsplit=_LONGEST_NAME)) <= _LONGEST_NAME
    return bool(_UNCAPITALIZED.search(text)) or (is_short and not text.isupper())


def capitalizes_nouns(language: Language | None) -> bool:
    return language is not None and language.main_code in NOUNS_HAVE_CAPITALS


def find_names(text: str, language: Language | None) -> Iterator[tuple[int, int]]:
    """Yields the span of each name. Neighbouring words are one name, and a title or an initial is no part of it."""
    if not has_case(text):
        return
    words = list(_candidates(text, language))
    known = _known_names(text, words)
    for run in _runs(text, words):
        if run[0].text not in known and not _WITHIN_SENTENCE.match(text, run[0].start):
            del run[0]
        # Two capitals in a row tell a name even of common words, and where every noun has one.
        if len(run) > 1 or (run and run[0].text in known):
            yield run[0].start, run[-1].end


def _known_names(text: str, words: list[_Word]) -> set[str]:
    """The words that are names wherever they stand."""
    sure = Counter(word.text for word in words if word.is_sure)
    written = Counter(_LETTERS.findall(text) if sure else ())

    def has_stray_capital(word: str) -> bool:
        """It is mostly in lower case, or nearly always begins a sentence, as "Yeah" does."""
        return word.istitle() and (written[word.lower()] > sure[word] or written[word] > _STRAY * sure[word])

    return {word for word in sure if not has_stray_capital(word)}


def _candidates(text: str, language: Language | None) -> Iterator[_Word]:
    common = _common_words(language)
    fillers = "|".join(language.fillers) if language else ""
    after_title = -1
    for match in _CAPITALIZED.finditer(text):
        elision = _ELISION.match(match[0])
        start = match.start() + (elision.end() if elision else 0)
        word = text[start : match.end()]
        lower = word.casefold()
        has_inner_capital = word[1:] != word[1:].lower() and lower != "ok"
        is_initial = len(word) == 1 and word != "I"
        if is_initial or (lower in _TITLES and not has_inner_capital):
            is_short = len(word) <= 4 and lower != "miss"
            after_title = match.end() + (2 if is_short and text.startswith(". ", match.end()) else 1)
        elif has_inner_capital or (word[:1].isupper() and lower not in common and not re.fullmatch(fillers, lower)):
            stands_out = bool(_WITHIN_SENTENCE.match(text, start)) and not capitalizes_nouns(language)
            yield _Word(start, match.end(), word, start == after_title or has_inner_capital or stands_out)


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
    return _NO_NAMES | language.function_words | {month.split("|")[0].casefold() for month in months}
