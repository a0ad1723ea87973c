"""The cardinals of Vietnamese, and its rules that depend on whether a unit follows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import either, lazy, say
from asrscore.normalizers.engine.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.amounts import SIGN, Amount, amount_pattern, parse_amount, quantity, sign_words
from asrscore.normalizers.numbers.grammar import Numbers

_DIGITS = ("không", "một", "hai", "ba", "bốn", "năm", "sáu", "bảy", "tám", "chín")
_SCALES = ((10**9, "tỷ"), (10**6, "triệu"), (1000, "nghìn"), (100, "trăm"))
_MONTHS = {1: "một|giêng", 4: "tư"}
_ORDINALS = {"1": "nhất|một", "2": "hai|nhì", "4": "tư|bốn"}
_SCALE_ZEROS = {"k": 3, "nghìn": 3, "ngàn": 3, "tr": 6, "triệu": 6, "tỷ": 9, "tỉ": 9}
_MEASURES = "đồng đô lần người giờ tiếng buổi ngày lít tấn mét dặm vòng nhịp viên"
# A last digit that stands for the next lower place, as "hai trăm tư" is 240.
_CLIPPED = {1: "mốt", 4: "tư|bốn", 5: "rưỡi|rưởi|năm"}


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
    yield from plain
    yield re.sub(r"mươi(?= (?:nghìn|triệu|tỷ)$|$)", "chục", plain[0])


def _read_month(numbers: Numbers, match: Match) -> Iterable[str]:
    month = int(match["month"])
    name = either(_MONTHS.get(month, ()), numbers.cardinal(month))
    return say(name, say("năm|", numbers.year(int(match["year"]))) if match["year"] else "")


def _read_scaled(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads an amount with a scale word, which its decimals may follow: 1,5 triệu is "1tr5" or "một triệu rưỡi"."""
    amount, scale = parse_amount(numbers, match["amount"]), match["scale"].lower()
    decimals, zeros = amount.decimals or match["decimals"] or "", _SCALE_ZEROS.get(scale, 0)
    if not zeros or len(amount.whole) > 5 or len(decimals) > zeros or (amount.decimals and match["decimals"]):
        return ()
    as_written = say(quantity(numbers, Amount(amount.groups, decimals)), numbers.scales[scale])
    in_full = numbers.cardinal(int(amount.whole + decimals.ljust(zeros, "0"))) if decimals.strip("0") else ()
    return say(sign_words(numbers, match["sign"]), either(as_written, in_full))


def _read_rate(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads the slash of a rate after a word. After a symbol, the shared rule does."""
    return say(f"{numbers.per}|", either(numbers.units.get(match["unit"], ()), match["unit"]))


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    no_symbol_after = rf"(?!\s?(?i:{any_of([*numbers.currencies, *numbers.units])})(?!\p{{L}}))"
    whole = rf"(?!\d|[.,:/-]\d){END}{no_symbol_after}"
    return (
        Rule(
            rf"(?<={START}(?i:tháng)\s)(?P<month>0?[1-9]|1[0-2])(?:[/-](?P<year>1[1-9]\d\d|20\d\d))?{whole}",
            partial(_read_month, numbers),
            r"(?i:tháng)\s\d",
            example="tháng 4/1975",
            kind="date",
        ),
        Rule(
            rf"(?<={START}(?i:thứ|hạng|giải)\s)[124]{whole}",
            lambda match: _ORDINALS[match[0]],
            r"[ứgiỨGI]\s[124]",
            example="thứ 4",
        ),
        Rule(
            rf"(?P<sign>{SIGN})?(?<!\d|\d[.,:/-]|\p{{Sc}})(?P<amount>{amount_pattern(numbers)})\s?"
            rf"(?P<scale>(?i:{any_of(numbers.scales)}))(?P<decimals>\d{{1,3}})?{END}{no_symbol_after}",
            partial(_read_scaled, numbers),
            r"\d\s?(?i:[knt])",
            example="1tr5",
        ),
        Rule(
            rf"/(?<=\d\s?(?:{any_of(numbers.scales)}\s?)?{any_of(_MEASURES.split())}?/)(?<!\d/)"
            rf"(?P<unit>\p{{L}}{{1,12}}[23²³]?){END}",
            partial(_read_rate, numbers),
            r"/\p{L}",
            example="5 triệu đồng/tháng",
        ),
    )


RULE_SETS = {"cardinal": _cardinal}


_CONSONANTS = "bcdđghklmnpqrstvx"
_FOREIGN_WORD = re.compile(rf"(?i)[^\W\d{_CONSONANTS}][{_CONSONANTS}]+[^\W\d{_CONSONANTS}]|[fjwz]")
"""A Vietnamese word is one syllable, so it has no consonant between vowels. Nor has it these four letters.

>>> [word for word in ("Bogotá", "Erdoğan", "Zürich", "Nguyễn", "nghiêng") if _FOREIGN_WORD.search(word)]
['Bogotá', 'Erdoğan', 'Zürich']
"""


def finish(language: Language) -> Language:
    return replace(language, is_foreign=_FOREIGN_WORD.search)


def finish_numbers(numbers: Numbers) -> Numbers:
    return replace(numbers, rules=numbers.rules + _rules(numbers))
