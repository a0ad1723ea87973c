"""The rules of Japanese that depend on what stands beside a form."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import either, say
from asrscore.normalizers.engine.rules import Match, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.eastern_numbers import (
    ALONE_AFTER,
    ALONE_BEFORE,
    counting,
    unify_widths,
    with_shared_rules,
)
from asrscore.normalizers.languages.embedded_english import with_english
from asrscore.normalizers.languages.ja_spellings import with_spellings
from asrscore.normalizers.numbers.amounts import digit_by_digit
from asrscore.normalizers.numbers.grammar import Numbers, Spell

_DIGITS = "〇一二三四五六七八九"
_NATIVE = ("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな", "やっ", "ここの")
_WEEKDAY = r"(?<=\d日?\s?)\((?P<day>[月火水木金土日])\)"
_KA = re.compile(r"(?<=[一二三四五六七八九十百千数何])[ヶケヵカ箇](?=[月所国年条])|[ヶヵ箇](?=[月国年条])|[ヶヵ](?=所)")
"""The other five spellings of the counter か, as in 三か月 and 三か所. They all sound the same.

>>> _KA.sub("か", "三ヶ月、数カ所、アメリカ国")
'三か月、数か所、アメリカ国'
"""


def _in_digits(number: int) -> list[str]:
    """Kanji also serve as plain digits, as in 二〇二四."""
    return ["".join(_DIGITS[int(digit)] for digit in str(number))]


def _read_native(match: Match) -> Iterable[str]:
    number = int(match[0][0])
    return either(say(_DIGITS[number], match[0][-1]), _NATIVE[number - 1] + ("り" if "人" in match[0] else "つ"))


def _read_telephone(numbers: Numbers, match: Match) -> Iterable[str]:
    groups = [digit_by_digit(numbers, group) for group in match[0].split("-")]
    return say(groups[0], "|の", groups[1], "|の", groups[2])


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        Rule(rf"{ALONE_BEFORE}(?<![十百千万])(?:[1-9]\s?つ|[12]\s?人)", _read_native, "[つ人]", example="3つ"),
        Rule(
            rf"{ALONE_BEFORE}0\d{{1,4}}-\d{{1,4}}-\d{{4}}{ALONE_AFTER}",
            partial(_read_telephone, numbers),
            r"\d-\d",
            example="03-1234-5678",
        ),
        Rule(_WEEKDAY, lambda match: say(match["day"], "曜日|曜|"), r"\(", example="5日(月)"),
        counting("[月日時分秒]", numbers.cardinal, numbers.to, digits=r"0\d", example="03月"),
    )


RULE_SETS: dict[str, Spell] = {"in_digits": _in_digits}


def finish_numbers(numbers: Numbers) -> Numbers:
    powers = {"兆": 10**12, "億": 10**8, "万": 10**4, "千": 1000, "百": 100}
    return with_shared_rules(numbers, _rules(numbers), powers, counters="年月日時分秒歳円度個人回", versus="対")


def finish(language: Language) -> Language:
    return with_spellings(with_english(replace(language, unify_script=unify_widths), partial(_KA.sub, "か")))
