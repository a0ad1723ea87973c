"""Makes an English word equal to the same word in an Indic script: "card" and "कार्ड".

Rules give the sounds that the English spelling can have, and a table gives the letters that each script writes for
a sound. Both are in loanwords.toml. The Indic blocks of Unicode share a layout, so all are read as Devanagari.

There is no dictionary, so two words that a script writes alike both match: "टेस्ट" is "test" and "taste". An English
numeral in the script does not match digits.
"""

import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import regex

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.engine.word_pairs import error_runs, same_word_edits, words_in

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# The parts of a word in order, each with the ways in which it can be said.
Pronunciation = list[list[str]]

INDIC_SCRIPTS = ("Beng", "Deva", "Gujr", "Guru", "Knda", "Mlym", "Orya", "Taml", "Telu")
_ENGLISH_WORD = regex.compile("[a-z]{1,30}")
_INDIC_WORD = regex.compile(r"[\u0900-\u0d7f]{1,40}")
_LONGEST_ACRONYM = 6
_BLOCK_SIZE = 0x80
_DEVANAGARI = 0x900
# A vowel sign is this far from the letter for its vowel.
_VOWEL_LETTERS = {sign: sign - 0x38 for sign in range(ord("ा"), ord("ौ") + 1)}


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _native_words() -> frozenset[str]:
    return frozenset(_tables()["native_words"].split())


@cache
def _spelling_rules() -> tuple[regex.Pattern, list[list[str]]]:
    """Returns a pattern with a group for each rule, and each rule's sounds."""
    rules, contexts = _tables()["spelling"], _tables()["contexts"]
    pattern = "|".join(f"({spelling})" for spelling in rules)
    for name, context in contexts.items():
        pattern = pattern.replace(name, context)
    return regex.compile(pattern), [sounds.split("|") for sounds in rules.values()]


@lru_cache(maxsize=5000)
def _pronunciations(word: str) -> list[Pronunciation]:
    """Returns an English word as it is read and, if it is short, as it is spelled out."""
    pattern, sounds = _spelling_rules()
    read = [sounds[match.lastindex - 1] for match in pattern.finditer(word)]
    spelled = [_tables()["letter_names"][letter].split("|") for letter in word]
    return [read, spelled] if len(word) <= _LONGEST_ACRONYM else [read]


class _Script:
    """How one script writes English."""

    def __init__(self, name: str) -> None:
        tables = [table for table in _tables()["scripts"] if name in table.get("names", name)]
        self._spellings = {sound: ways.split("|") for table in tables for sound, ways in table["sounds"].items()}
        self._sound = regex.compile("|".join(sorted(self._spellings, key=len, reverse=True)))
        self._folds = [(regex.compile(old), new) for table in reversed(tables) for old, new in table["folds"].items()]
        # In a run of errors, a word is tried against each of its neighbours.
        self.letters = lru_cache(maxsize=1000)(self._letters)
        self._silent = regex.compile("|".join(table["silent"] for table in tables if "silent" in table))

    def _letters(self, word: str) -> str:
        """Returns a word in Devanagari, with a letter for every vowel: "कआरड" for "कार्ड"."""
        letters: str = "".join(chr(_DEVANAGARI + ord(letter) % _BLOCK_SIZE) for letter in word)
        letters = regex.sub(r"([क-ह]\u093c?+)(?![\u093e-\u094d\u0957])", r"\1अ", letters)
        letters = letters.translate(_VOWEL_LETTERS).replace("\u094d", "")
        for old, new in self._folds:
            letters = old.sub(new, letters)
        return letters

    def spells(self, word: str, pronunciation: Pronunciation) -> bool:
        letters = self.letters(word)
        silent = [match.start() for match in self._silent.finditer(letters)]

        def after(sounds: str, places: set[int]) -> set[int]:
            """Returns where in the letters these sounds can end, if they start at one of `places`."""
            for sound in self._sound.findall(sounds):
                ways = self._spellings[sound]
                places = {place + len(way) for place in places for way in ways if letters.startswith(way, place)}
                for place in silent:
                    if place in places:
                        places.add(place + 1)
            return places

        places = {0}
        for part in pronunciation:
            places = {end for sounds in part for end in after(sounds, places)}
            if not places:
                return False
        return len(letters) in places


_script = cache(_Script)


def is_transliteration(one: str, other: str) -> bool:
    """Whether one word is English, in lower case, and the other is the same word in an Indic script.

    >>> is_transliteration("कार्ड", "card"), is_transliteration("otp", "ಓಟಿಪಿ"), is_transliteration("कार्ड", "cart")
    (True, True, False)
    """
    english, indic = sorted((one, other))
    # An English stem may have a native ending, which the other word must have too: "officeಗೆ".
    ending = english.lstrip(ascii_lowercase)
    if _INDIC_WORD.fullmatch(ending) and indic.endswith(ending):
        english, indic = english.removesuffix(ending), indic.removesuffix(ending)
    if not (_ENGLISH_WORD.fullmatch(english) and _INDIC_WORD.fullmatch(indic)):
        return False
    if indic in _native_words():
        return False
    script = _script(unicodedata.name(indic[0], "unassigned").split()[0].lower())
    return any(script.spells(indic, sounds) for sounds in _pronunciations(english))


def _respaced_edits(reference: TracedText, prediction: TracedText) -> Iterator[Replacement]:
    """Yields an edit for each run of errors that is one English word against its parts: "ऑन लाइन" for "online"."""
    reference_words, predicted_words = reference.text.split(), words_in(prediction)
    for in_reference, in_prediction in error_runs(reference_words, prediction.text.split()):
        words = reference_words[in_reference.start : in_reference.stop]
        predicted = predicted_words[in_prediction.start : in_prediction.stop]
        whole, parts = sorted((words, [word.text for word in predicted]), key=len)
        if len(whole) > 1 or len(parts) == 1 or not whole[0].isascii():
            continue
        # "मन की" is not "monkey", but the letters of "के वाई सी" are those of "kyc".
        if len(parts) != len(whole[0]) and not _native_words().isdisjoint(parts):
            continue
        # A part that is the whole word has a word too many beside it.
        if is_transliteration(whole[0], "".join(parts)) and not any(is_transliteration(whole[0], p) for p in parts):
            yield Replacement(predicted[0].start, predicted[-1].end, " ".join(words))


def _edits(reference: TracedText, prediction: TracedText) -> list[Replacement]:
    edits = same_word_edits(lambda one, other: is_transliteration(one.text, other.text), reference, prediction)
    return sorted([*edits, *_respaced_edits(reference, prediction)])


MATCH_LOANWORDS = PairStep("match_loanwords", _edits)
