"""Parses one written number, and gives its readings alone or with a noun."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest

from asrscore.normalizers.engine.readings import Readings, each, either, first, lazy, say
from asrscore.normalizers.engine.rules import START
from asrscore.normalizers.numbers.grammar import PLURAL, Currency, Numbers

# A number with more digits than this is read digit by digit.
MAX_CARDINAL_DIGITS = 15
# A number with more digits than this is left as it is.
MAX_DIGITS = 40
# The readings of a code with "double" and "triple", in each style.
_MAX_WITH_REPEATS = 64

SIGN = rf"(?:{START}(?<![%)-])[-+])"
"""A plus or minus sign. One that follows a word, a number, "%", ")" or a hyphen is not a sign.

>>> import regex
>>> regex.findall(f"{SIGN}[0-9]", "-1, +2, 3-4, B-5, 6%-7%", flags=regex.V1)
['-1', '+2']
"""


@dataclass(frozen=True)
class Amount:
    """The digits of an unsigned number: 1,234.50 has the `groups` ("1", "234") and the `decimals` "50"."""

    groups: tuple[str, ...]
    decimals: str = ""

    @property
    def whole(self) -> str:
        """The digits before the decimal mark."""
        return "".join(self.groups)

    @property
    def value(self) -> str:
        """The number with no groups, and a full stop as its decimal mark."""
        return f"{self.whole}.{self.decimals}".rstrip(".")


def amount_pattern(numbers: Numbers) -> str:
    """Builds the pattern for an unsigned number. It matches all of "1,5" or none of it, so no separator is lost.

    >>> import regex
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> fr = find_language("fr").numbers
    >>> regex.findall(amount_pattern(en), "1,234.5 or .5 or 12,34,567 or 2 000 but not 1,5")
    ['1,234.5', '.5', '12,34,567', '2 000']
    >>> regex.findall(amount_pattern(fr), "1.234,5 ou 1 234 ou 1,5 mais pas 1.2.3")
    ['1.234,5', '1 234', '1,5']
    """
    run = rf"\d{{1,{MAX_DIGITS}}}+"
    if numbers.decimal_mark == ",":
        grouped = r"[1-9]\d{0,2}(?:(?:\.\d{3}){1,6}|(?:[ \xa0\u202f\u2009']\d{3}){1,6})(?!\d)"
        body = rf"(?:{grouped}(?:,{run})?|{run}(?:[.,]{run})?)"
    else:
        # Plain spaces group digits here only where they are unlikely to separate two numbers.
        spaced = r"(?:[\xa0\u202f\u2009']\d{3}){1,6}|(?: \d{3}){2,6}| 0\d\d"
        grouped = rf"[1-9]\d{{0,2}}(?:(?:,\d\d){{0,6}}(?:[,٬]\d{{3}}){{1,6}}|{spaced})(?!\d)"
        body = rf"(?:(?:{grouped}|{run})(?:[.٫]{run})?|(?<![\w.])\.{run})"
    return rf"(?<!\d|\d[.,٫]){body}(?!\d|[.,٫]\d)"


def parse_amount(numbers: Numbers, written: str) -> Amount:
    """Splits a text that `amount_pattern` matched into its digits.

    With a decimal comma, a full stop is a decimal mark too, unless it separates groups of three digits.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> fr = find_language("fr").numbers
    >>> parse_amount(fr, "1.234,5"), parse_amount(fr, "1.23")
    (Amount(groups=('1', '234'), decimals='5'), Amount(groups=('1',), decimals='23'))
    """
    marks = ".٫" if numbers.decimal_mark == "." else ","
    if numbers.decimal_mark == "," and not re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", written):
        marks += "."
    whole, *decimals = re.split(f"[{marks}]", written)
    return Amount(tuple(re.findall(r"\d+", whole)), "".join(decimals))


def sign_words(numbers: Numbers, sign: str | None) -> str:
    """Returns the words for "-" or "+", or "" for no sign."""
    return {"-": numbers.minus, "+": numbers.plus}.get(sign or "", "")


@lazy
def digit_by_digit(numbers: Numbers, digits: str) -> Iterator[str]:
    """Yields the readings in which each digit is a word.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> list(digit_by_digit(en, "007"))[:4]
    ['zero zero seven', 'double zero seven', 'oh oh seven', 'double oh seven']
    """
    words = {
        digit: [first(numbers.cardinal(int(digit))) or digit, *_other_digit_words(numbers, digit)]
        for digit in set(digits)
    }
    # A speaker keeps to one word for a digit, which also keeps long runs to a few readings.
    for style in zip_longest(*words.values()):
        chosen = {digit: word or words[digit][0] for digit, word in zip(words, style, strict=True)}
        runs = (_run_of_digits(numbers, chosen[digit], len(list(run))) for digit, run in groupby(digits))
        yield from islice(say(*runs), _MAX_WITH_REPEATS)


@lazy
def _run_of_digits(numbers: Numbers, word: str, count: int) -> Iterator[str]:
    """Yields the ways to say one digit several times: "five five", "double five"."""
    yield " ".join([word] * count)
    if numbers.repeats and 1 < count <= 6:
        for size, repeat in enumerate(("", *numbers.repeats)[:count], 1):
            yield from say(repeat, word, _run_of_digits(numbers, word, count - size))


def _other_digit_words(numbers: Numbers, digit: str) -> Iterator[str]:
    return filter(None, each(numbers.digit_words.get(digit, "")))


def quantity(numbers: Numbers, amount: Amount) -> Iterable[str]:
    """Returns the readings of a number that counts something, as the 5 of "5 km" does."""
    if amount.decimals:
        return either(_decimal(numbers, amount), without_last_zeros(numbers, amount))
    if len(amount.whole) > MAX_CARDINAL_DIGITS:
        return digit_by_digit(numbers, amount.whole)
    value = int(amount.whole)
    article = numbers.article if value == 1 and numbers.article else ()
    return either(numbers.before_noun(value), numbers.cardinal(value), article)


def without_last_zeros(numbers: Numbers, amount: Amount) -> Iterable[str]:
    """Returns the readings of 2.5 for 2.50, and none for a number that has no such zeros."""
    if not amount.decimals.endswith("0") or not amount.whole:
        return ()
    return quantity(numbers, Amount(amount.groups, amount.decimals.rstrip("0")))


@lazy
def bare_number(numbers: Numbers, amount: Amount) -> Iterator[str]:
    """Yields the readings of a number without a unit, which may be a count, a year or a code.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> first(bare_number(en, Amount(("1990",)))), first(bare_number(en, Amount(("1", "990"))))
    ('nineteen ninety', 'one thousand nine hundred ninety')
    """
    digits = amount.whole
    if amount.decimals or len(digits) > MAX_CARDINAL_DIGITS:
        yield from _decimal(numbers, amount) if amount.decimals else quantity(numbers, amount)
        if amount.decimals and len(amount.groups) == 1 and 2 < len(digits) < 6 and numbers.point:
            # Frequencies, versions and scores: "one oh six point three".
            whole = bare_number(numbers, Amount(amount.groups))
            decimals = either(digit_by_digit(numbers, amount.decimals), _zeros_then_number(numbers, amount.decimals))
            yield from say(whole, numbers.point, decimals)
        return
    value = int(digits)
    if digits[0] == "0" and len(digits) > 1:
        yield from digit_by_digit(numbers, digits)
        if len(digits) == 2:
            yield from numbers.cardinal(value)
        else:
            yield from _zeros_then_number(numbers, digits)
        if len(digits) > 4 and len(digits) % 2 == 0:  # Telephone numbers are also spoken in pairs.
            yield from say(*(_zeros_then_number(numbers, pair) for pair in re.findall("..", digits)))
    elif len(amount.groups) > 1:  # Years and codes are written without separators.
        yield from either(numbers.cardinal(value), numbers.before_noun(value))
    else:
        years = numbers.year(value)
        if 1100 <= value < 2100:
            yield from years
        yield from either(numbers.cardinal(value), numbers.before_noun(value), years)
        if len(digits) != 2:  # "Two three" is mostly two numbers, so the caller must know that it has a code.
            yield from digit_by_digit(numbers, digits)


@lazy
def _decimal(numbers: Numbers, amount: Amount) -> Iterator[str]:
    if len(amount.whole) > MAX_CARDINAL_DIGITS:
        return
    whole, digits = int(amount.whole or 0), amount.decimals
    if numbers.point:
        as_digits = digit_by_digit(numbers, digits)
        as_number = _zeros_then_number(numbers, digits)
        # Languages with a decimal comma prefer "trois virgule quatorze" to "trois virgule un quatre".
        if numbers.decimal_mark == "," and len(digits) < 4:
            after_point = either(as_number, as_digits)
        else:
            after_point = either(as_digits, as_number)
        other_zeros = _other_digit_words(numbers, "0") if whole == 0 else ()
        yield from say(either(numbers.cardinal(whole), other_zeros), numbers.point, after_point)
    if len(digits) <= MAX_CARDINAL_DIGITS:
        yield from numbers.decimal(whole, digits)


def _zeros_then_number(numbers: Numbers, digits: str) -> Iterable[str]:
    """Reads leading zeros one by one, and the rest as a number: 0025 is "zero zero twenty five"."""
    rest = digits.lstrip("0")
    if not 0 < len(rest) <= MAX_CARDINAL_DIGITS:
        return ()
    zeros = digits.removesuffix(rest)
    zero_words = digit_by_digit(numbers, zeros) if zeros else ""
    return say(zero_words, numbers.cardinal(int(rest)))


@lazy
def with_noun(counts: Iterable[str], nouns: str, form: int = PLURAL) -> Iterator[str]:
    """Yields each count with each form of each noun. The number follows the noun where that has a "{}".

    `form` only decides which form comes first. All count as right, because of "a five dollar bill".

    >>> list(with_noun(["five"], "dollar/dollars|dola {}"))
    ['five dollars', 'five dollar', 'dola five']
    """
    for noun in each(nouns):
        forms = noun.split("/")
        agreeing = forms.pop(min(form, len(forms) - 1))
        for words in (agreeing, *forms):
            if "{}" in words:
                yield from (words.replace("{}", count) for count in counts)
            else:
                yield from (f"{count} {words}" for count in counts)


def counted(numbers: Numbers, amount: Amount, nouns: str) -> Readings:
    """Returns the readings of an amount with its noun, first in the form that agrees with it."""
    return with_noun(quantity(numbers, amount), nouns, numbers.plural(amount.value))


def money(numbers: Numbers, amount: Amount, currency: Currency, scale: str = "") -> Readings:
    """Returns the readings of a sum of money. `scale` holds the words for a written scale, such as "million".

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> first(money(en, Amount(("2",), "50"), Currency("dollar/dollars", "cent/cents")))
    'two dollars fifty cents'
    """
    if scale:
        scaled = say(quantity(numbers, amount), scale, numbers.scale_joiner)
        return with_noun(scaled, currency.major, numbers.plural("1000000"))
    as_number = counted(numbers, amount, currency.major)
    if not 0 < len(amount.decimals) <= 2 or len(amount.whole) > MAX_CARDINAL_DIGITS:
        return as_number
    cent_digits = amount.decimals.ljust(2, "0")
    whole = Amount((amount.whole or "0",))
    cents = Amount((str(int(cent_digits)),))
    major = counted(numbers, whole, currency.major)
    if cents.whole == "0":
        return either(major, as_number)
    if not currency.minor:
        return as_number
    minor = counted(numbers, cents, currency.minor)
    with_both_nouns = say(major, numbers.cents_joiner, minor)
    if int(whole.whole) == 0:
        return either(minor, as_number, with_both_nouns)
    # 2.05 without its noun needs the zero: "two five" could be 2.50.
    bare_cents = _zeros_then_number(numbers, cent_digits)
    with_one_noun = say(major, numbers.cents_joiner, either(quantity(numbers, cents), bare_cents))
    in_parts = either(with_both_nouns, with_one_noun)
    # A round sum needs a noun: without one, 100.50 would sound like 150.
    if whole.whole[-1] != "0" or whole.whole == "10":
        in_parts = either(in_parts, say(numbers.cardinal(int(whole.whole)), bare_cents))
    if len(amount.decimals) == 2:
        return either(in_parts, as_number)
    return either(as_number, in_parts)
