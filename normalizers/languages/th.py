"""The rules of Thai that depend on what stands beside a form."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import regex

from asrscore.normalizers.engine.readings import say
from asrscore.normalizers.engine.rules import Match, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import with_english
from asrscore.normalizers.languages.unspaced_variants import with_unspaced_variants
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
_INITIALS = {
    "จ": "จังหวัด",
    "ซ": "ซอย",
    "ต": "ตำบล",
    "ถ": "ถนน",
    "ป": "ปอ|ประถม",
    "ม": "มอ|มหาวิทยาลัย|มัธยม|หมู่|เมตร",
    "ศ": "ศาสตราจารย์",
    "อ": "อำเภอ|อาจารย์",
}
# Not a part of a longer abbreviation, nor the last letter of a text.
_INITIAL = Rule(
    rf"(?<!\.)([{''.join(_INITIALS)}])\.(?![ก-ฮ]{{1,2}}\.|(?<=[ก-\u0e4e]..)\s?$)",
    lambda match: f"{match[0]}|{_INITIALS[match[1]]}",
    r"[ก-ฮ]\.",
    example="จ.ตาก",
)
# กม./ชม. is a unit in the file.
_RATE = Rule(
    r"/(?<=(?:บาท|กก\.|กม\.(?!/ชม)|มก\.|ดอลลาร์|เมตร|ไมล์|กรัม|ลิตร|ครั้ง|รอบ|คน|วัน|ชั่วโมง)\s?/)"
    r"(?=\s?(?:ปี|เดือน|สัปดาห์|วัน|คืน|ชั่วโมง|ชม\.|นาที|วินาที|กิโล|กก\.|กม\.|ลิตร|ตัน|ตาราง|ตร\.|ไร่|คน|ท่าน|ครั้ง|ชิ้น|หน่วย))",
    lambda _: "ต่อ|/",
    "/",
    example="50 บาท/วัน",
)


def finish_numbers(numbers: Numbers) -> Numbers:
    times = Rule(
        rf"(?<![\d.,:]){_TIME}(?:\s?-\s?{_TIME})?\s?(?:น\.|นาฬิกา)",
        partial(_read_times, numbers),
        r"\d[.:]\d",
        example="10.30 น.",
        kind="time",
    )
    return replace(numbers, rules=(times, _RATE, *numbers.rules))


def finish(language: Language) -> Language:
    language = replace(language, cased_rules=(*language.cased_rules, _REPEAT_MARK, _INITIAL))
    return with_unspaced_variants(with_english(language))
