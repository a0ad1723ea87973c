"""Thai."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import ENGLISH_READERS, respell_english
from asrscore.normalizers.languages.symbol_tables import by_symbol
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.numbers.libraries import from_cldr
from asrscore.normalizers.readings import either, lazy, say
from asrscore.normalizers.rules import Match, Rule, any_of

_standard = from_cldr("th", "numbering")
_LAST_ONE = re.compile("(?:(?<=ร้อย)|(?<=พัน)|(?<=หมื่น)|(?<=แสน)|(?<=ล้าน))(?:หนึ่ง|เอ็ด)(?=ล้าน|$)")
"""A 1 that ends a group after a higher place. It has two words: 101 is ร้อยเอ็ด or ร้อยหนึ่ง.

>>> _LAST_ONE.sub("เอ็ด", "หนึ่งร้อยหนึ่ง")
'หนึ่งร้อยเอ็ด'
"""
# Sara am is often typed as its two parts, with the tone mark before or between them.
_SPLIT_SARA_AM = re.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32")


@lazy
def _cardinal(number: int) -> Iterator[str]:
    for standard in _standard(number):
        for one in ("เอ็ด", "หนึ่ง"):
            words = _LAST_ONE.sub(one, standard.replace(" ", ""))
            yield words
            # ร้อยหนึ่ง would be "one hundred", and not 101.
            if number >= 100 and not words.endswith("หนึ่ง"):
                yield words.removeprefix("หนึ่ง")


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    minutes = say(_cardinal(minute), "นาที|") if minute else ""
    yield from say(_cardinal(hour), "นาฬิกา", minutes)
    yield from say(_everyday_hour(hour % 24), either(minutes, "ครึ่ง" if minute == 30 else ()))


def _everyday_hour(hour: int) -> Iterable[str]:
    """Reads an hour as in everyday speech, where each quarter of the day has its own word for it."""
    if hour in (0, 12):
        return ["เที่ยง", "เที่ยงวัน"] if hour else ["เที่ยงคืน"]
    if hour < 6:
        return say("ตี", _cardinal(hour))
    if hour < 12:
        return say(_cardinal(hour), "โมง|โมงเช้า")
    if hour < 16:
        return either(say("บ่าย", _cardinal(hour - 12), "โมง|"), "บ่ายโมง" if hour == 13 else ())
    if hour < 19:
        return say(_cardinal(hour - 12), "โมงเย็น|โมง")
    return say(_cardinal(hour - 18), "ทุ่ม")


def _read_times(match: Match) -> Iterable[str]:
    """Reads a time, or a range of times, that น. marks as one even where a full stop stands for the colon."""
    start, *until = map(_clock, map(int, match.captures("hour")), map(int, match.captures("minute")))
    return say(start, "ถึง|", *until) if until else start


def _date(date: Date) -> Iterable[str]:
    if date.day and date.month_first:
        return ()
    return say(_cardinal(date.day) if date.day else "", month_name(NUMBERS, date), year_words(NUMBERS, date))


def _unify_script(text: str) -> str:
    return _SPLIT_SARA_AM.sub("\\1\u0e33", text).replace("\u0e40\u0e40", "\u0e41")


_TIME = r"(?P<hour>[01]?\d|2[0-4])[.:](?P<minute>[0-5]\d)"
_ERAS = {"พ.ศ.": "พ.ศ.|พอศอ|พุทธศักราช", "ค.ศ.": "ค.ศ.|คอศอ|คริสต์ศักราช"}

NUMBERS = Numbers(
    cardinal=_cardinal,
    point="จุด",
    minus="ลบ|ติดลบ",
    plus="บวก",
    to="ถึง",
    scales={word: word for word in ("พัน", "หมื่น", "แสน", "ล้าน", "พันล้าน", "หมื่นล้าน", "แสนล้าน", "ล้านล้าน")},
    fraction=lambda numerator, denominator: say("|เศษ", _cardinal(numerator), "ส่วน", _cardinal(denominator)),
    fraction_joiner="|และ",
    units=by_symbol(
        {
            "%": "เปอร์เซ็นต์|ร้อยละ{}",
            "°": "องศา",
            "°C ℃": "องศาเซลเซียส|องศา",
            "°F": "องศาฟาเรนไฮต์",
            "km กม.": "กิโลเมตร|กิโล",
            "m": "เมตร",
            "cm ซม.": "เซนติเมตร|เซน",
            "mm มม.": "มิลลิเมตร|มิล",
            "m² ตร.ม.": "ตารางเมตร",
            "km² ตร.กม.": "ตารางกิโลเมตร",
            "kg กก.": "กิโลกรัม|กิโล",
            "g": "กรัม",
            "G": "G|จี",
            "mg มก.": "มิลลิกรัม",
            "l": "ลิตร",
            "ml มล.": "มิลลิลิตร",
            "h ชม.": "ชั่วโมง",
            "min": "นาที",
            "s": "วินาที",
            "km/h กม./ชม.": "กิโลเมตรต่อชั่วโมง",
            "MHz": "เมกะเฮิรตซ์",
            "GHz": "กิกะเฮิรตซ์",
        }
    ),
    currencies={
        **dict.fromkeys(("฿", "THB"), Currency("บาท", "สตางค์")),
        **dict.fromkeys(("$", "US$", "USD"), Currency("ดอลลาร์|ดอลลาร์สหรัฐ", "เซนต์")),
        "€": Currency("ยูโร", "เซนต์"),
        "£": Currency("ปอนด์", "เพนนี"),
        "¥": Currency("เยน|หยวน"),
    },
    clock=_clock,
    months=(
        *("มกราคม|ม.ค", "กุมภาพันธ์|ก.พ", "มีนาคม|มี.ค", "เมษายน|เม.ย", "พฤษภาคม|พ.ค", "มิถุนายน|มิ.ย"),
        *("กรกฎาคม|ก.ค", "สิงหาคม|ส.ค", "กันยายน|ก.ย", "ตุลาคม|ต.ค", "พฤศจิกายน|พ.ย", "ธันวาคม|ธ.ค"),
    ),
    date=_date,
    rules=(
        Rule(rf"(?<![\d.,:]){_TIME}(?:\s?-\s?{_TIME})?\s?(?:น\.|นาฬิกา)", _read_times, r"\d[.:]\d", example="10.30 น."),
    ),
    libraries=("unicode-rbnf",),
)

LANGUAGE = Language(
    "th",
    version=2,
    numbers=NUMBERS,
    unspaced=True,
    prefers_cer=True,
    fillers=("เอ่อ+",),
    symbols={"%": "เปอร์เซ็นต์", "&": "&|และ"},
    cased_rules=(Rule(any_of(_ERAS), lambda match: _ERAS[match[0]], r"ศ\.", example="พ.ศ. 2567"),),
    unify_script=_unify_script,
    unify_spelling=respell_english,
    latin_readers=ENGLISH_READERS,
)
