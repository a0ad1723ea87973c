"""Gives English rules to the Latin words in the text of a language that has another script.

Abbreviations and fillers are left out. Among such words "ST" and "MR" are mostly acronyms, and "er" may be pinyin.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import regex

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import Reader
from asrscore.normalizers.engine.rules import Phrases
from asrscore.normalizers.language import LATIN_CLUE, Language
from asrscore.normalizers.loading.lookup import built_in_language
from asrscore.normalizers.steps.spelling import Rewrite, in_turn

_LATIN_WORDS = regex.compile(r"\p{Latin}[\p{Latin}\d]*+(?:(?:'| ++)\p{Latin}[\p{Latin}\d]*+)*+")
"""Latin words in a row, whatever touches them.

>>> _LATIN_WORDS.findall("他说i don't know这个colour")
["i don't know", 'colour']
"""
_PARTICLE = regex.compile(r"\p{Hangul}*+")


def with_english(language: Language, *respellings: Rewrite) -> Language:
    """Adds the steps for English words to a language.

    `respellings` are the language's own, and take a whole text. Those in its file take a word, which an unspaced
    script does not mark.
    """
    steps = filter(None, (language.unify_spelling, *respellings, _respell_english))
    readers = (
        Reader("read_contractions", partial(_find, _contractions)),
        Reader("read_spelling_variants", partial(_find, _variants)),
    )
    return replace(language, unify_spelling=in_turn(list(steps)), latin_readers=readers)


@cache
def _english() -> Language:
    """Only a text with Latin letters pays for loading English."""
    return built_in_language("en")


@cache
def _contractions() -> Phrases:
    return Phrases(_english().contractions)


@cache
def _variants() -> Phrases:
    return Phrases(_english().spelling_variants)


def _respell_english(text: str) -> str:
    """Unifies the spelling of the Latin words in lower-case text.

    >>> _respell_english("这个colour好看")
    '这个color好看'
    """
    if not LATIN_CLUE.search(text):
        return text
    respell = _english().unify_spelling or str
    return str(_LATIN_WORDS.sub(lambda words: respell(words[0]), text))


def _find(phrases: Callable[[], Phrases], text: str) -> list[Found]:
    return list(_forms(phrases(), text)) if LATIN_CLUE.search(text) else []


def _forms(phrases: Phrases, text: str) -> Iterator[Found]:
    for words in _LATIN_WORDS.finditer(text):
        for start, end, best, readings, _ in phrases.find(words[0]):
            # A Korean particle stays on its word.
            after = _PARTICLE.match(text, words.start() + end)
            yield Found(words.start() + start, after.end(), best + after[0], [each + after[0] for each in readings])
