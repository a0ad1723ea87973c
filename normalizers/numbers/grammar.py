"""Defines `Numbers`, in which a language describes how it writes and says numbers.

Wherever a str lists words, "|" separates alternatives, best first.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from asrscore.normalizers.engine.rules import Rule

# A function that returns the readings of a whole number, best first.
Spell = Callable[[int], Iterable[str]]


def unspoken(*_: object) -> Iterable[str]:
    """Returns no readings: the default where a language has no words. A later rule then reads the digits, if any."""
    return ()


# Places among the forms of a noun. A place past the last form stands for that form.
SINGULAR = 0
PLURAL = 1


def singular_or_plural(number: str) -> int:
    return SINGULAR if number == "1" else PLURAL


@dataclass(frozen=True)
class Currency:
    """The nouns for a currency and for its hundredth, such as "dollar/dollars" and "cent/cents"."""

    major: str
    minor: str = ""


@dataclass(frozen=True)
class Date:
    """A date that was found in a text. A part that was not written is None."""

    day: int | None
    month: int
    year: int | None
    # Whether the month's name was written before the day. None if the date was all digits.
    month_first: bool | None


@dataclass(frozen=True, eq=False)
class Numbers:
    """The number grammar of a language. Only `cardinal` is required."""

    # Whole numbers from 0 to below 10**15, in every gender and case. A reference takes the first, which need not
    # agree with its noun. A prediction that does agree still matches.
    cardinal: Spell
    ordinal: Spell = unspoken
    # Readings for a bare number, such as "nineteen ninety". They come first from 1100 to 2099.
    year: Spell = unspoken
    # Readings that come first when a noun follows, such as German "ein".
    before_noun: Spell = unspoken
    # The place among a noun's forms of the one that agrees with a number, such as "2" or "1.5".
    plural: Callable[[str], int] = singular_or_plural
    # What may stand for 1 before a unit or a currency: "a dollar".
    article: str = ""
    # Further words for a digit read on its own, such as "oh".
    digit_words: Mapping[str, str] = field(default_factory=dict)
    # The words for a digit that comes twice, and three times: "double", "triple".
    repeats: tuple[str, ...] = ()
    # A pattern for the words after which a number is a code, whatever follows it: "gate".
    code_words: str = ""
    # A pattern for the nouns before which a number is a count, even if it could be a year or a code: "days".
    counted_nouns: str = ""
    # Whether a number comes after what it counts, as in Swahili "siku mbili".
    follow_their_noun: bool = False
    # The words for "between" and "and", in a language that says 23 as "three and twenty".
    between: tuple[str, str] | None = None

    decimal_mark: str = "."
    # The word for the decimal mark.
    point: str = ""
    # Further readings of a decimal, such as "two and a half". It takes the whole part and the digits after the mark.
    decimal: Callable[[int, str], Iterable[str]] = unspoken
    # Without a word, a sign stays a symbol.
    minus: str = "−"
    plus: str = "+"
    # The words in a range such as 10-20.
    to: str = ""
    # Words that follow digits and belong to the amount, by how they are written: "$5 million", "$5m".
    scales: Mapping[str, str] = field(default_factory=dict)
    # A pattern for the suffix that makes digits an ordinal.
    ordinal_suffix: str = ""
    # The suffix that 14 takes, such as "th". The examples of the rules for ordinals are built with it.
    ordinal_suffix_example: str = ""
    # Whether a full stop makes digits an ordinal.
    dotted_ordinals: bool = False
    # Whether "%" may be written before its number.
    percent_first: bool = False
    # Whether `minus` is said after its number.
    minus_follows: bool = False
    # A pattern for the prefixes that a hyphen joins to digits.
    prefixes: str = ""
    # A pattern for what joins a suffix to digits, such as ":" or "-?".
    suffix_joiner: str = ""
    # Readings of digits with a suffix: those of `inflected` that end in it, and those of `stem` with it added.
    inflected: Spell = unspoken
    stem: Spell = unspoken

    # Readings of a fraction. It takes the numerator and the denominator.
    fraction: Callable[[int, int], Iterable[str]] = unspoken
    # The word between a whole number and its fraction.
    fraction_joiner: str = ""
    # The words between a fraction and a noun: "three quarters of a mile".
    fraction_of: str = ""
    # What follows the noun when 1.5 km is "a kilometer and a half".
    and_a_half: str = ""

    # Nouns by symbol, as "singular/plural|another". A "{}" marks where the number goes, if not first.
    units: Mapping[str, str] = field(default_factory=dict)
    currencies: Mapping[str, Currency] = field(default_factory=dict)
    # The word for the slash of a rate, such as "mg/kg" or "$5/month".
    per: str = ""
    # The word between euros and cents.
    cents_joiner: str = ""
    # The word between a scale word and its noun: "un million de dollars".
    scale_joiner: str = ""

    # Readings of a time of day. It takes the hour and the minute.
    clock: Callable[[int, int], Iterable[str]] = unspoken
    # A pattern for what stands between hours and minutes.
    clock_mark: str = ":"
    # A pattern for a word after the time that the readings of `clock` already include, such as German "Uhr".
    clock_suffix: str = ""

    # Each month's name, then the other ways to write it.
    months: tuple[str, ...] = ()
    # Readings of the day beside a month's name, which then stays as written. Without them, `date` reads both.
    day: Spell = unspoken
    date: Callable[[Date], Iterable[str]] = unspoken
    # The orders in which a date in digits may be meant. With the year first it is always "ymd".
    date_orders: tuple[str, ...] = ("dmy",)
    # A pattern for what stands between the parts of a date with a named month.
    date_joiner: str = r",?\s"

    # Readings of a Roman numeral. Without them, Roman numerals stay letters.
    roman: Spell = unspoken
    # The words beside which even an ambiguous numeral counts: nouns in lower case, and the names of monarchs.
    roman_neighbours: str = ""
    # Whether a numeral may also stand before such a word: "XX secolo".
    roman_comes_first: bool = True
    # For a numeral that is also a word of the language, a pattern for the text that must precede it if a word follows.
    roman_lookalikes: Mapping[str, str] = field(default_factory=dict)

    # The language's own rules for text with digits, which are tried before the shared ones.
    rules: tuple[Rule, ...] = ()
    # The distributions whose versions belong in the signature.
    libraries: tuple[str, ...] = ("num2words", "unicode-rbnf")
