"""Makes the spaces inside one spelled-out Korean number optional: 삼천 오백 is 삼천오백, but 이 삼 is two numbers."""

import re
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.language import Language
from asrscore.normalizers.steps.spacing import SameSpeech, respacings

_DIGIT = "[일이삼사오육칠팔구]?"
_GROUP = f"(?:{_DIGIT}천)?(?:{_DIGIT}백)?(?:{_DIGIT}십)?{_DIGIT}"
_ONE_NUMBER = re.compile(f"(?:{_GROUP}억)?(?:{_GROUP}만)?{_GROUP}")
"""A number in Sino-Korean words, whose powers fall.

>>> [word for word in ("이백", "일만삼천", "이삼", "십이십") if _ONE_NUMBER.fullmatch(word)]
['이백', '일만삼천']
"""
_NUMERAL = "[일이삼사오육칠팔구십백천만억]{1,24}"
_TWO_NUMERALS = re.compile(rf"(?<!\S)({_NUMERAL}) (?=({_NUMERAL})(?!\S))")


def with_number_spacing(language: Language) -> Language:
    """Replaces the usual step for spacing with one that also sees how each space was written."""
    if language.optional_spaces is None:
        return language
    step = PairStep("unify_spacing", partial(_respacings, language.optional_spaces))
    return replace(language, optional_spaces=None, pair_steps=(*language.pair_steps, step))


def _respacings(same_speech: SameSpeech, reference: TracedText, prediction: TracedText) -> list[Replacement]:
    parts: set[tuple[str, str]] = set()
    apart: set[tuple[str, str]] = set()
    for side in (reference, prediction):
        for two in _TWO_NUMERALS.finditer(side.text):
            if _ONE_NUMBER.fullmatch(two[1] + two[2]):
                # Digits or a comma show two numbers: "20, 5" is also read 이십 오.
                is_plain = side.written(two.start(), two.end(2)).split() == [two[1], two[2]]
                (parts if is_plain else apart).add((two[1], two[2]))
    joined = partial(_with_numbers_joined, parts - apart)
    return respacings(lambda one, other: same_speech(joined(one), joined(other)), reference, prediction)


def _with_numbers_joined(parts: set[tuple[str, str]], words: list[str]) -> list[str]:
    return _TWO_NUMERALS.sub(lambda two: two[1] if two.groups() in parts else two[0], " ".join(words)).split()
