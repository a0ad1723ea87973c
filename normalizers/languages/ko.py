"""Korean. The counter after a number decides between Sino-Korean and native words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import Choices, each, either, joined, lazy, say
from asrscore.normalizers.engine.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.eastern_numbers import (
    ALONE_AFTER,
    ALONE_BEFORE,
    CLOCK_TIME,
    unify_widths,
    with_shared_rules,
)
from asrscore.normalizers.languages.embedded_english import with_english
from asrscore.normalizers.languages.ko_spacing import with_number_spacing
from asrscore.normalizers.numbers.amounts import Amount, bare_number, digit_by_digit
from asrscore.normalizers.numbers.grammar import Date, Numbers, Spell

_DIGITS = "영일이삼사오육칠팔구"
_MYRIADS = {"조": 10**12, "억": 10**8, "만": 10**4, "": 1}
_TENS = ("", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
_ONES = ("", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉")
_BEFORE_COUNTER = ("", "한", "두", "세", "네", *_ONES[5:])

# The last list also has words that only begin like a native counter, such as 달러.
_NATIVE_COUNTERS = "가지 개 곳 군데 그루 그릇 달 마리 명 바퀴 번째 벌 병 사람 살 송이 시 시간 잔 채 척 켤레"
_EITHER_COUNTERS = "건 곡 권 대 배 번 장 편"
_SINO_COUNTERS = """개국 개년 개월 그램 년 달러 도 리터 미터 배럴 번지 분 분의 세 세기 센티미터 시즌 원 월 위 인 일
    주 주일 초 층 킬로그램 킬로미터 퍼센트 학년 호 회"""
_COUNTER = any_of(f"{_NATIVE_COUNTERS} {_EITHER_COUNTERS} {_SINO_COUNTERS}".split())
# Each particle's form after a consonant, then after a vowel.
_PARTICLES = ("은|는", "이|가", "을|를", "과|와")
# What takes no space after a number: the word for month, and particles.
_ATTACHED = "월 째 은 는 이 가 을 를 과 와 의 에 에서 로 으로 부터 까지 이다 입니다"
# Words that are written with or without a space beside a date or a time.
_LEAD = rf"(?:{START}(?P<lead>기원전|기원후|서기|오전|오후|새벽|아침|낮|저녁|밤|제)\s?)?"
_TRAIL = rf"(?:\s?(?P<trail>[전후반]){END})?(?P<ending>\p{{Hangul}}{{0,20}}+)"


@lazy
def _sino(number: int) -> Iterator[str]:
    if not number:
        yield from ("영", "공", "제로")
        return
    groups = [(number // size % 10**4, name) for name, size in _MYRIADS.items()]
    yield from say(*(_group(group, name) for group, name in groups if group))


def _group(number: int, myriad: str) -> Iterable[str]:
    """Spells a group of four digits with its name, as one word. The 1 before a power is optional."""
    if number == 1 and myriad:
        return joined("|일" if myriad == "만" else "일|", myriad)
    slots: list[Choices] = []
    for digit, power in zip(map(int, f"{number:04}"), ("천", "백", "십", ""), strict=True):
        if digit:
            slots += ["|일" if digit == 1 and power else _DIGITS[digit], power]
    return joined(*slots, myriad)


@lazy
def _native(number: int, ones: tuple[str, ...] = _BEFORE_COUNTER) -> Iterator[str]:
    """Spells a number in native words. They end at 99, so hundreds and above are Sino-Korean."""
    tens, unit = divmod(number % 100, 10)
    if tens or unit:
        ten = "스무" if (tens, unit, ones) == (2, 0, _BEFORE_COUNTER) else _TENS[tens]
        for words in say(_sino(number - number % 100) if number > 100 else "", ten, ones[unit]):
            yield words.replace(" ", "")


def _with_native_counter(usual_limit: int, number: int) -> Iterable[str]:
    """Above the limit, Sino-Korean words are more usual even before a native counter."""
    if number > usual_limit:
        return either(_sino(number), _native(number))
    return either(_native(number), _sino(number) if number >= 10 or not number else ())


def _counted(numbers: Numbers, digits: str, counter: str) -> Choices:
    number = int(digits)
    if (number, counter) in ((6, "월"), (10, "월")):
        return "유" if number == 6 else "시"
    if number == 1 and counter.startswith(("번째", "째")):
        return "첫"
    if number in (3, 4) and counter in ("달", "잔"):
        return either(_native(number), "석" if number == 3 else "넉")
    if counter in _NATIVE_COUNTERS.split():
        return _with_native_counter(12 if counter == "시" else 39, number)
    if counter in _SINO_COUNTERS.split():
        # 분 also counts people, in native words.
        return either(_sino(number), _native(number) if counter == "분" else (), _code(numbers, digits, counter))
    return either(_sino(number), _native(number), bare_number(numbers, Amount((digits,))))


def _code(numbers: Numbers, digits: str, counter: str) -> Iterable[str]:
    """Reads the digits one by one if they number a room, an address or a year. "이삼 년" is two or three years."""
    is_code = counter in ("호", "번지") or (counter == "년" and len(digits) > 2)
    return digit_by_digit(numbers, digits) if is_code else ()


def _phrase(numbers: Numbers, digits: str, counter: str) -> Iterable[str]:
    words = _counted(numbers, digits, counter)
    # Listing both spacings keeps one wrong number in a date from costing its neighbours.
    return either(() if counter in _ATTACHED.split() else say(words, counter), _with_ending(words, counter))


@lazy
def _with_ending(readings: Choices, ending: str) -> Iterable[str]:
    return (words + ending for words in each(readings))


def _read_counted(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a run such as "2024년 3월 5일" as one form, so that it matches however it is spaced."""
    slots: list[Choices] = list(map(partial(_phrase, numbers), match.captures("digits"), match.captures("counter")))
    if match["start"]:
        counter = match.captures("counter")[0]
        start = either(_phrase(numbers, match["start"], counter), _counted(numbers, match["start"], counter))
        slots.insert(0, either(*(_with_ending(start, to) for to in each(f"{numbers.to}|"))))
    if match["numerator"]:
        slots.append(_sino(int(match["numerator"])))
    return _with_ending(say(match["lead"] or "", *slots, match["trail"] or ""), match["ending"])


def _read_fraction_with_particle(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a fraction and its particle, which may change its form because the numerator is spoken last."""
    numerator, denominator = int(match["numerator"]), int(match["denominator"])
    forms = next(pair for pair in _PARTICLES if match["particle"] in pair).split("|")
    readings = list(numbers.fraction(numerator, denominator))
    # Of each 28 syllables in Unicode, the first has no final consonant.
    suited = [words + forms[(ord(words[-1]) - ord("가")) % 28 == 0] for words in readings]
    return either(suited, say(readings, match["particle"]))


def _read_time(numbers: Numbers, match: Match) -> Iterable[str]:
    seconds = say(_sino(int(match["second"])), "초") if match["second"] else ""
    if match["second"] == "00":
        seconds = either("", seconds)
    time = numbers.clock(int(match["hour"]), int(match["minute"]))
    return _with_ending(say(match["lead"] or "", time, seconds, match["trail"] or ""), match["ending"])


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        Rule(
            rf"{ALONE_BEFORE}([12]\d{{3}})\. (0?[1-9]|1[0-2])\. (0?[1-9]|[12]\d|3[01])(?:\.(?!\d)|{ALONE_AFTER})",
            lambda match: numbers.date(Date(int(match[3]), int(match[2]), int(match[1]), None)),
            r"\d\. \d",
            example="2024. 3. 5.",
            kind="date",
        ),
        Rule(
            rf"{_LEAD}{CLOCK_TIME}{_TRAIL}",
            partial(_read_time, numbers),
            r"\d:\d",
            example="오후 3:30",
            kind="time",
        ),
        Rule(
            rf"{ALONE_BEFORE}(?<!\d\s)(?P<numerator>\d{{1,9}})/(?P<denominator>[1-9]\d{{0,8}})(?P<particle>{'|'.join(_PARTICLES)}){END}",
            partial(_read_fraction_with_particle, numbers),
            r"\d/\d",
            example="1/3은",
        ),
        Rule(
            rf"{_LEAD}{ALONE_BEFORE}(?:(?P<start>\d{{1,4}})\s?[-~〜]\s?)?"
            rf"(?P<digits>\d{{1,9}})(?:\s?(?P<counter>{_COUNTER})|(?P<counter>\p{{Hangul}}{{1,9}}+))"
            rf"(?:(?<=[년월시간분])\s?(?P<digits>\d\d?)\s?(?P<counter>[월일분초])){{0,4}}"
            rf"(?:(?<=분의)\s?(?P<numerator>\d{{1,9}}){ALONE_AFTER})?{_TRAIL}",
            partial(_read_counted, numbers),
            r"\d\s?\p{Hangul}",
            example="2024년 3월 5일",
        ),
    )


RULE_SETS: dict[str, Spell] = {
    "cardinal": _sino,
    "native": partial(_native, ones=_ONES),
    "hour": partial(_with_native_counter, 12),
}


def finish_numbers(numbers: Numbers) -> Numbers:
    powers = {"조": 10**12, "억": 10**8, "만": 10**4, "천": 1000, "백": 100}
    return with_shared_rules(numbers, _rules(numbers), powers, counters="년월일시분초살세원도개명", versus="대")


def finish(language: Language) -> Language:
    return with_number_spacing(with_english(replace(language, unify_script=unify_widths)))
