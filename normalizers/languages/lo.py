"""Lao's repeat mark, which stands for the word before it."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from asrscore.normalizers.engine.readings import lazy
from asrscore.normalizers.engine.rules import Match, Rule
from asrscore.normalizers.language import Language

_ONSET = r"(?:ຫ[ງຍນມລວ]|[ກຂຄ]ວ|[ກ-ຮໜໝ])"
_SYLLABLE_START = regex.compile(rf"[ເ-ໄ]{_ONSET}|{_ONSET}(?=[\p{{M}}ະາຳຽ]|[ອວ][ກງຍດນບມ](?![\p{{M}}ະາຳຽ]))")
"""The first letters of a syllable.

>>> _SYLLABLE_START.findall("ໄປຫລາຍ")
['ໄປ', 'ຫລ']
"""


@lazy
def _read_repeat_mark(match: Match) -> Iterator[str]:
    """The text does not show where the word begins, so it may be the last syllable or the last two."""
    yield "ໆ"
    before = match["before"]
    for start in list(_SYLLABLE_START.finditer(before))[:-3:-1]:
        yield before[start.start() :]


def finish(language: Language) -> Language:
    rule = Rule(r"ໆ(?<=(?P<before>[ກ-ໄ\u0EC8-\u0ECDໜໝ]{1,24})\s?ໆ)", _read_repeat_mark, "ໆ", example="ຫລາຍໆ")
    return replace(language, cased_rules=(*language.cased_rules, rule))
