"""Vietnamese, northern and southern."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.amounts import SIGN, Amount, amount_pattern, parse_amount, quantity, sign_words
from asrscore.normalizers.numbers.calendar import year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.readings import either, lazy, restyled, say
from asrscore.normalizers.rules import END, START, Match, Rule, any_of

_DIGITS = ("không", "một", "hai", "ba", "bốn", "năm", "sáu", "bảy", "tám", "chín")
_SCALES = ((10**9, "tỷ"), (10**6, "triệu"), (1000, "nghìn"), (100, "trăm"))
_SCALE_WORDS = {"k": "nghìn|ngàn|ca", "tr": "triệu", **{word: word for word in ("nghìn", "ngàn", "triệu", "tỷ", "tỉ")}}
_SCALE_ZEROS = {"k": 3, "nghìn": 3, "ngàn": 3, "tr": 6, "triệu": 6, "tỷ": 9, "tỉ": 9}
# A last digit that stands for the next lower place, as "hai trăm tư" is 240.
_CLIPPED = {1: "mốt", 4: "tư|bốn", 5: "rưỡi|rưởi|năm"}
_TENS_WORD = rf" mươi(?= (?:mốt|tư|lăm|nhăm|{'|'.join(_DIGITS[2:])})\b"
_STYLES = (
    ("nghìn", "ngàn"),
    ("linh", "lẻ"),
    ("tỷ", "tỉ"),
    ("không trăm ", ""),
    (r"(mươi|linh|lẻ) bốn", r"\1 tư"),
    (_TENS_WORD + "$)", ""),
    (_TENS_WORD + ")", ""),
    (r"(?<!mười) lăm$", " nhăm"),
    ("bảy", "bẩy"),
)


def _standard(number: int, inner: bool = False) -> str:
    """Spells a number. An `inner` one follows a scale word, and names its empty places: "không trăm linh năm"."""
    for size, name in _SCALES:
        if number >= size or (inner and size == 100):
            count, rest = divmod(number, size)
            head = f"{_standard(count, inner and size > 100)} {name}"
            if not rest:
                return head
            if size > 100:
                return f"{head} {_standard(rest, inner=True)}"
            if rest < 10:
                return f"{head} linh {_standard(rest)}"
            return f"{head} {_standard(rest)}"
    tens, ones = divmod(number, 10)
    if not tens:
        return _DIGITS[ones]
    last = {0: "", 1: "một" if tens == 1 else "mốt", 5: "lăm"}.get(ones, _DIGITS[ones])
    tens_words = "mười" if tens == 1 else f"{_DIGITS[tens]} mươi"
    return f"{tens_words} {last}".strip()


@lazy
def _cardinal(number: int) -> Iterator[str]:
    plain = [_standard(number)]
    for size, _ in _SCALES:
        count, rest = divmod(number, size)
        digit, below = divmod(rest, size // 10)
        if count % 10**3 and digit and not below and (size > 100 or count % 10):
            plain += say(_standard(number - rest), _CLIPPED.get(digit, _DIGITS[digit]))
    plain += [re.sub(r"mươi(?= (?:nghìn|triệu|tỷ)$|$)", "chục", plain[0])]
    yield from restyled(plain, *_STYLES)


def _pair(number: int) -> Iterable[str]:
    """Reads two digits of a year, a decimal or a clock."""
    return say("không|linh|lẻ", _ordinal_or_plain(number)) if number < 10 else _cardinal(number)


def _ordinal_or_plain(number: int) -> Iterable[str]:
    return either(_cardinal(number), "tư" if number == 4 else ())


def _ordinal(number: int) -> Iterable[str]:
    return either({1: "nhất", 2: "hai|nhì", 4: "tư"}.get(number, ()), _cardinal(number))


def _year(number: int) -> Iterable[str]:
    if not 1000 < number < 2100:
        return ()
    return either(_cardinal(number), say(_DIGITS[number // 1000], _DIGITS[number // 100 % 10], _pair(number % 100)))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    if len(digits) == 2:
        return say(_cardinal(whole), NUMBERS.point, _pair(int(digits)))
    if digits == "4":
        return say(_cardinal(whole), NUMBERS.point, "tư")
    if digits == "5" and whole:
        return say(_cardinal(whole), "rưỡi")
    return ()


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    yield from say(
        _cardinal(numerator), "phần|trên|chia", either("tư" if denominator == 4 else (), _cardinal(denominator))
    )
    if (numerator, denominator) == (1, 2):
        yield from ("một nửa", "nửa", "rưỡi")
    if denominator in (100, 1000):
        yield from say(_cardinal(numerator), "phần", "trăm" if denominator == 100 else "nghìn|ngàn")


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    hours = _cardinal(hour)
    if not minute:
        yield from say(hours, "giờ", "|đúng|không phút")
        return
    yield from say(hours, "giờ", either(_cardinal(minute), _pair(minute)), "phút|")
    if minute == 30:
        yield from say(hours, "giờ|", "rưỡi")
    if minute > 30:
        yield from say(_cardinal(hour + 1), "giờ|", "kém", _cardinal(60 - minute), "|phút")


def _month(month: int) -> Iterable[str]:
    return either({1: "một|giêng", 4: "tư"}.get(month, ()), _cardinal(month))


def _date(date: Date) -> Iterable[str]:
    lead = "|ngày|mùng|mồng|ngày mùng|ngày mồng" if date.day and date.day <= 10 else "|ngày"
    day = say(lead, _cardinal(date.day or 0))
    year = say("năm", year_words(NUMBERS, date)) if date.year is not None else ""
    return say(day, "tháng", _month(date.month), year)


def _read_month(match: Match) -> Iterable[str]:
    return say(_month(int(match["month"])), say("năm|", _year(int(match["year"]))) if match["year"] else "")


def _read_duration(match: Match) -> Iterable[str]:
    parts = zip(match.group("hours", "minutes", "seconds"), ("giờ|tiếng", "phút", "giây"), strict=True)
    return say(*(say(_cardinal(int(digits)), noun) for digits, noun in parts if digits))


def _read_scaled(match: Match) -> Iterable[str]:
    """Reads an amount with a scale word, which its decimals may follow: 1,5 triệu is "1tr5" or "một triệu rưỡi"."""
    amount, scale = parse_amount(NUMBERS, match["amount"]), match["scale"].lower()
    decimals, zeros = amount.decimals or match["decimals"] or "", _SCALE_ZEROS.get(scale, 0)
    if not zeros or len(amount.whole) > 5 or len(decimals) > zeros or (amount.decimals and match["decimals"]):
        return ()
    as_written = say(quantity(NUMBERS, Amount(amount.groups, decimals)), _SCALE_WORDS[scale])
    in_full = _cardinal(int(amount.whole + decimals.ljust(zeros, "0"))) if decimals.strip("0") else ()
    return say(sign_words(NUMBERS, match["sign"]), either(as_written, in_full))


def _metric(symbol: str, noun: str, *prefixes: str) -> dict[str, str]:
    return {prefix + symbol: "|".join(say(_PREFIXES[prefix], noun)) for prefix in prefixes}


_PREFIXES = {
    "": "",
    "k": "ki lô|kí lô|kilo",
    "d": "đề xi|đê xi",
    "c": "xăng ti|xen ti|cen ti",
    "m": "mi li|mi ly",
    "µ": "mi crô|micro",
    "n": "na nô|nano",
    "M": "mê ga|mega",
    "G": "gi ga",
    "T": "tê ra|tera",
}
_LENGTHS = _metric("m", "mét|met", "", "k", "d", "c", "m", "µ", "n")
_LENGTHS["km"] += "|cây số"
_UNITS = {
    **_LENGTHS,
    **{
        symbol + power: "|".join(say(nouns, word))
        for symbol, nouns in _LENGTHS.items()
        for powers, word in (("²2", "vuông"), ("³3", "khối"))
        for power in powers
    },
    **_metric("g", "gam|gram|gờ ram", "", "m", "µ"),
    **_metric("l", "lít", "", "m"),
    **_metric("W", "oát|watt", "", "k", "M"),
    **_metric("V", "vôn", "", "k"),
    **_metric("Hz", "héc|hertz", "", "k", "M", "G"),
    **_metric("B", "bai|byte", "k", "M", "G", "T"),
    "cm": _LENGTHS["cm"] + "|phân",
    "kg": "|".join(say(_PREFIXES["k"], "gam|gram|")) + "|ký lô|ký|kí|cân",
    "ha": "héc ta|hecta",
    "kWh": "|".join(say(_PREFIXES["k"], "oát giờ")),
    "km/h": "|".join(say(_LENGTHS["km"], "trên|một|mỗi|", "giờ")),
    "m/s": "mét trên giây|mét một giây|mét mỗi giây|mét giây",
    "%": "phần trăm",
    "‰": "phần nghìn|phần ngàn",
    "°": "độ",
    **dict.fromkeys(("°C", "° C", "℃"), "độ c|độ xê|độ"),
    **dict.fromkeys(("°F", "° F"), "độ f|độ ép"),
    "h": "giờ|tiếng",
    **dict.fromkeys(("p", "ph", "min"), "phút"),
    "s": "giây",
}
_TO = "đến|tới"
_CENTS = "xu|cent|xen"
_CURRENCIES = {
    **dict.fromkeys(("đ", "₫", "VND", "VNĐ"), Currency("đồng|việt nam đồng")),
    **dict.fromkeys(("$", "US$", "USD"), Currency("đô la|đô|đô la mỹ|đô mỹ", _CENTS)),
    **dict.fromkeys(("€", "EUR"), Currency("euro|ơ rô", _CENTS)),
    "£": Currency("bảng|bảng anh", "xu|pence"),
    "¥": Currency("yên|yên nhật|nhân dân tệ|tệ"),
    "₩": Currency("won|uôn"),
}
_SYMBOL_AFTER = rf"\s?(?i:{any_of([*_CURRENCIES, *_UNITS])})(?!\p{{L}})"
_ALONE = r"(?<!\d|\d[.,:/-]|\p{Sc})"
_ENDS = r"(?!\d|[.,:/-]\d)"

NUMBERS = Numbers(
    cardinal=_cardinal,
    year=_year,
    decimal_mark=",",
    point="phẩy|chấm|phảy",
    decimal=_decimal,
    minus="âm|trừ",
    plus="cộng|dương",
    to=_TO,
    scales=_SCALE_WORDS,
    fraction=_fraction,
    fraction_joiner="và|",
    and_a_half="rưỡi",
    units=_UNITS,
    currencies=_CURRENCIES,
    cents_joiner="|và",
    clock=_clock,
    clock_mark="[:hg]",
    clock_suffix=r"\s?(?:phút|ph|p)",
    date=_date,
    roman=_ordinal_or_plain,
    roman_neighbours="kỷ kỉ",
    rules=(
        Rule(
            rf"(?<={START}(?i:ngày|mùng|mồng|hôm|sáng|trưa|chiều|tối|đêm)\s)"
            rf"(?P<day>0?[1-9]|[12]\d|3[01])[/-](?P<month>0?[1-9]|1[0-2]){_ENDS}(?!\s(?i:tháng))",
            lambda match: _date(Date(int(match["day"]), int(match["month"]), None, None)),
            r"\d[/-]\d",
            example="ngày 2/9",
        ),
        Rule(
            rf"(?<={START}(?i:tháng)\s)(?P<month>0?[1-9]|1[0-2])(?:[/-](?P<year>1[1-9]\d\d|20\d\d))?{_ENDS}{END}"
            rf"(?!{_SYMBOL_AFTER})",
            _read_month,
            r"(?i:tháng)\s\d",
            example="tháng 4/1975",
        ),
        Rule(
            rf"(?<={START}(?i:thứ|hạng|giải)\s)[124]{_ENDS}{END}(?!{_SYMBOL_AFTER})",
            lambda match: _ordinal(int(match[0])),
            r"[ứgiỨGI]\s[124]",
            example="thứ 4",
        ),
        Rule(
            rf"{_ALONE}(?:(?P<hours>\d\d?)[hg])?(?P<minutes>\d\d?)(?:ph?|m)(?P<seconds>\d\d?)s{END}",
            _read_duration,
            r"\ds",
            example="1h30p15s",
        ),
        Rule(
            rf"(?P<sign>{SIGN})?{_ALONE}(?P<amount>{amount_pattern(Numbers(_cardinal, decimal_mark=','))})\s?"
            rf"(?P<scale>(?i:{any_of(_SCALE_WORDS)}))(?P<decimals>\d{{1,3}})?{END}(?!{_SYMBOL_AFTER})",
            _read_scaled,
            r"\d\s?(?i:[knt])",
            example="1tr5",
        ),
        # The dash of "10$-20$" is no minus sign.
        Rule(r"(?<=\d[\p{Sc}đ%h])-(?=\d)", lambda _: _TO, r"-\d", example="10$-20$"),
    ),
    libraries=(),
)

_TONES = "\u0300\u0301\u0303\u0309\u0323"
_TONE_ON_FIRST = {
    first + unicodedata.normalize("NFC", second + tone): unicodedata.normalize("NFC", first + tone) + second
    for first, second in ("oa", "oe", "uy")
    for tone in _TONES
}
_TONE_ON_SECOND = re.compile(rf"(?<!q)(?:{'|'.join(_TONE_ON_FIRST)})\b")
"""A final oa, oe or uy with the tone mark on its second vowel. The u of "qu" is a consonant, and never takes the mark.

>>> _TONE_ON_SECOND.findall("hoà thuý quý hoàn")
['oà', 'uý']
"""

LANGUAGE = Language(
    "vi",
    version=2,
    numbers=NUMBERS,
    fillers=("hm+", "mmm+"),
    symbols={"&": "và", "%": "phần trăm", "+": "cộng", "=": "bằng", "@": "a còng"},
    unify_spelling=lambda text: _TONE_ON_SECOND.sub(lambda match: _TONE_ON_FIRST[match[0]], text),
    abbreviations={
        "tp": "thành phố|thành phố if acronym",
        "hcm": "hồ chí minh",
        "tphcm": "thành phố hồ chí minh",
        "vv": "vân vân",
    },
)
