"""The rules of Thai that depend on what stands beside a form."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import regex

from asrscore.normalizers.engine.readings import say
from asrscore.normalizers.engine.rules import Match, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import with_english
from asrscore.normalizers.numbers.calendar import HOUR, MINUTE
from asrscore.normalizers.numbers.grammar import Numbers

_TIME = rf"{HOUR}[.:]{MINUTE}"
_SYLLABLE_START = regex.compile(r"[เ-ไ]|(?<![เ-ไ])[ก-ฮ](?=[^\u0e4c])")
"""Where a word may start: at a vowel that is written first, or at a consonant that no such vowel precedes.

>>> _SYLLABLE_START.findall("พวกเด็ก")
['พ', 'ว', 'ก', 'เ']
"""


def _read_times(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a time, or a range of times, that น. marks as one even where a full stop stands for the colon."""
    start, *until = map(numbers.clock, map(int, match.captures("hour")), map(int, match.captures("minute")))
    return say(start, f"{numbers.to}|", *until) if until else start


def _read_repeat_mark(match: Match) -> list[str]:
    """ๆ repeats the word or phrase before it. Nothing shows where that starts, so each possible start is a reading."""
    before = match["before"]
    return [match[0], *(before[start.start() :] for start in _SYLLABLE_START.finditer(before))]


_REPEAT_MARK = Rule(r"ๆ(?<=(?P<before>[ก-ฮะ-ๅ\u0e47-\u0e4e]{2,16})\s?ๆ)", _read_repeat_mark, "ๆ", example="เด็กๆ")


def finish_numbers(numbers: Numbers) -> Numbers:
    times = Rule(
        rf"(?<![\d.,:]){_TIME}(?:\s?-\s?{_TIME})?\s?(?:น\.|นาฬิกา)",
        partial(_read_times, numbers),
        r"\d[.:]\d",
        example="10.30 น.",
        kind="time",
    )
    return replace(numbers, rules=(times, *numbers.rules))


def finish(language: Language) -> Language:
    return with_english(replace(language, cased_rules=(*language.cased_rules, _REPEAT_MARK)))
