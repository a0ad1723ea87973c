"""Hindi's words for quarters, which also count hundreds, thousands and lakhs: "सवा लाख" is 125,000."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import each, either, lazy, say
from asrscore.normalizers.engine.rules import END, Match, Rule
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.embedded_english import with_english
from asrscore.normalizers.numbers.grammar import Numbers, Spell

_SCALES = (10**13, 10**11, 10**9, 10**7, 10**5, 1000, 100)


def _with_quarters(spell: Spell, whole: int, quarters: int) -> Iterable[str]:
    """Reads a whole number and one to three quarters."""
    if quarters == 1:
        if whole == 0:
            return ["पाव"]
        return either(say("सवा", spell(whole)), "सवा" if whole == 1 else ())
    if quarters == 2:
        named = {0: "आधा|आधी|आधे", 1: "डेढ़", 2: "ढाई|अढ़ाई"}.get(whole)
        return each(named) if named else say("साढ़े", spell(whole))
    return say("पौने", spell(whole + 1)) if whole else ["पौन", "पौना", "पौने"]


@lazy
def _cardinal(spell: Spell, number: int) -> Iterator[str]:
    yield from spell(number)
    for size in _SCALES:
        count, rest = divmod(number, size)
        if 0 < count < 100 and rest and rest % (size // 4) == 0:
            names = [words for words in spell(size) if " " not in words]
            yield from say(_with_quarters(spell, count, 4 * rest // size), names)
    crores, rest = divmod(number, 10**7)
    if crores >= 100 and not rest:  # As in "एक लाख करोड़".
        yield from say(_cardinal(spell, crores), "करोड़")


def _decimal(spell: Spell, whole: int, digits: str) -> Iterable[str]:
    quarters = {"25": 1, "5": 2, "75": 3}.get(digits.rstrip("0"))
    return _with_quarters(spell, whole, quarters) if quarters else ()


def _read_mixed_fraction(numbers: Numbers, match: Match) -> Iterable[str]:
    whole, numerator, denominator = int(match["whole"]), int(match["numerator"]), int(match["denominator"])
    in_parts = say(numbers.cardinal(whole), numbers.fraction_joiner, numbers.fraction(numerator, denominator))
    return either(_with_quarters(numbers.cardinal, whole, 4 * numerator // denominator), in_parts)


def _read_long_clock(numbers: Numbers, match: Match) -> Iterable[str]:
    hour, minute, second = map(int, match[0].split(":"))
    hours, minutes, seconds = map(numbers.cardinal, (hour, minute, second))
    in_full = say(hours, "बजकर|बजके|घंटे|घंटा", minutes, "मिनट", "|और", seconds, numbers.units["s"])
    return either(() if second else numbers.clock(hour, minute), in_full)


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    return (
        Rule(
            r"(?<![\d.,/+-]|\p{Sc})(?P<whole>[1-9]\d{0,2})\s"
            r"(?:(?P<numerator>1)/(?P<denominator>2)|(?P<numerator>[13])/(?P<denominator>4))"
            r"(?![\d/]|[.,]\d|\s?[%°a-zA-Z])",
            partial(_read_mixed_fraction, numbers),
            "/[24]",
            example="2 1/2",
        ),
        Rule(
            r"(?<![\d:])(?:[01]?\d|2[0-4]):[0-5]\d:[0-5]\d(?![\d:])",
            partial(_read_long_clock, numbers),
            r":\d\d:",
            example="10:30:15",
            kind="time",
        ),
        Rule(rf"(?<=\d\s?)ई{END}(?!\W{{0,2}}पू)", lambda _: "ईस्वी|ईसवी|ई", r"\d\s?ई", example="1947 ई"),
    )


def finish_numbers(numbers: Numbers) -> Numbers:
    spell = numbers.cardinal
    numbers = replace(numbers, cardinal=partial(_cardinal, spell), decimal=partial(_decimal, spell))
    return replace(numbers, rules=numbers.rules + _rules(numbers))


def finish(language: Language) -> Language:
    return with_english(language)
