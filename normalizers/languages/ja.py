"""Japanese. Numbers are read into kanji; other words keep the script that they were written in."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import eastern_units
from asrscore.normalizers.languages.eastern_numbers import (
    ALONE_AFTER,
    ALONE_BEFORE,
    counting,
    in_myriads,
    unify_widths,
    with_shared_rules,
)
from asrscore.normalizers.languages.embedded_english import ENGLISH_READERS, respell_english
from asrscore.normalizers.numbers.amounts import digit_by_digit
from asrscore.normalizers.numbers.grammar import Date, Numbers
from asrscore.normalizers.readings import either, lazy, say
from asrscore.normalizers.rules import Match, Rule

_DIGITS = "〇一二三四五六七八九"
_NATIVE = ("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな", "やっ", "ここの")
_WEEKDAY = r"(?<=\d日?\s?)\((?P<day>[月火水木金土日])\)"
_KA = re.compile(r"(?<=[一二三四五六七八九十百千数何])[ヶケヵカ箇](?=[月所国年条])|[ヶヵ箇](?=[月国年条])|[ヶヵ](?=所)")
"""The other five spellings of the counter か, as in 三か月 and 三か所. They all sound the same.

>>> _KA.sub("か", "三ヶ月、数カ所、アメリカ国")
'三か月、数か所、アメリカ国'
"""


def _one(power: int, myriad: int) -> str:
    if power == 3:
        return "一|" if myriad else "|一"
    return "一" if power > 3 else ""


@lazy
def _cardinal(number: int) -> Iterator[str]:
    if not number:
        yield from ("零", "〇", "ゼロ", "れい")
        return
    yield from say(*in_myriads(number, _DIGITS, "十百千万億兆", _one))
    # Kanji also serve as plain digits, as in 二〇二四.
    yield "".join(_DIGITS[int(digit)] for digit in str(number))


def _date(date: Date) -> Iterable[str]:
    year = "" if date.year is None else say(_cardinal(date.year), "年")
    return say(year, _cardinal(date.month), "月", say(_cardinal(date.day), "日") if date.day else "")


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    yield from say(_cardinal(denominator), "分の", _cardinal(numerator))
    if 1 <= numerator <= 12 and denominator <= 31:
        yield from _date(Date(denominator, numerator, None, None))


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    minutes = say(_cardinal(minute), "分")
    if minute == 0:
        minutes = either("", minutes)
    elif minute == 30:
        minutes = either(minutes, "半")
    yield from say(_cardinal(hour), "時", minutes)
    yield from say(_cardinal(hour), "対", _cardinal(minute))


def _read_native(match: Match) -> Iterable[str]:
    number = int(match[0][0])
    return either(say(_DIGITS[number], match[0][-1]), _NATIVE[number - 1] + ("り" if "人" in match[0] else "つ"))


def _read_telephone(match: Match) -> Iterable[str]:
    groups = [digit_by_digit(NUMBERS, group) for group in match[0].split("-")]
    return say(groups[0], "|の", groups[1], "|の", groups[2])


NUMBERS: Numbers = with_shared_rules(
    Numbers(
        cardinal=_cardinal,
        digit_words={"0": "〇|ゼロ|まる"},
        point="点",
        minus="マイナス",
        plus="プラス",
        to="から",
        fraction=_fraction,
        fraction_joiner="と|か",
        units=eastern_units.units("ja", "{unit}毎{other}|毎{other}{}{unit}|{unit}パー{other}"),
        currencies=eastern_units.currencies("ja"),
        clock=_clock,
        date=_date,
        date_orders=("ymd",),
        rules=(
            Rule(rf"{ALONE_BEFORE}(?<![十百千万])(?:[1-9]\s?つ|[12]\s?人)", _read_native, "[つ人]", example="3つ"),
            Rule(
                rf"{ALONE_BEFORE}0\d{{1,4}}-\d{{1,4}}-\d{{4}}{ALONE_AFTER}",
                _read_telephone,
                r"\d-\d",
                example="03-1234-5678",
            ),
            Rule(_WEEKDAY, lambda match: say(match["day"], "曜日|曜|"), r"\(", example="5日(月)"),
            counting("[月日時分秒]", _cardinal, "から", digits=r"0\d", example="03月"),
        ),
        libraries=(),
    ),
    powers={"兆": 10**12, "億": 10**8, "万": 10**4, "千": 1000, "百": 100},
    counters="年月日時分秒歳円度個人回",
    versus="対",
)

LANGUAGE = Language(
    "ja",
    version=2,
    numbers=NUMBERS,
    unspaced=True,
    prefers_cer=True,
    # あの and ええ are also words.
    fillers=("えー+(?:っ?と)?", "えっと", "ええと", "あのー+", "あー+"),
    symbols={"&": "&|アンド", "+": "プラス|足す", "=": "イコール", "×": "×|かける|掛ける", "±": "プラスマイナス"},
    unify_script=unify_widths,
    unify_spelling=lambda text: respell_english(_KA.sub("か", text)),
    latin_readers=ENGLISH_READERS,
)
