"""The rules for numbers that all languages share: money, fractions, ordinals, measures and bare numbers.

Each rule in `_shared_rules` has a pattern, and a `_read_...` function below that takes its words from `Numbers`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from unicodedata import normalize

from asrscore.normalizers.engine.readings import each, either, first, lazy, say
from asrscore.normalizers.engine.rules import END, LETTER, NEVER, Match, Place, Rule, any_of, is_at
from asrscore.normalizers.engine.written_digits import SPELLED_CODE
from asrscore.normalizers.numbers.amounts import (
    SIGN,
    Amount,
    amount_pattern,
    bare_number,
    counted,
    digit_by_digit,
    money,
    parse_amount,
    quantity,
    sign_words,
    with_noun,
    without_last_zeros,
)
from asrscore.normalizers.numbers.calendar import calendar_rules
from asrscore.normalizers.numbers.counts import number_at
from asrscore.normalizers.numbers.features import leading_rules, suffix_rules
from asrscore.normalizers.numbers.grammar import PLURAL, SINGULAR, Date, Numbers, unspoken
from asrscore.normalizers.numbers.symbols import look_up, unit_nouns
from asrscore.normalizers.numbers.telephone import code_rule

VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
# At most these stand between the start of a sum and its first digit, beside the currency: "-$ -.5".
_MARKS_BESIDE_CURRENCY = 4


def number_rules(numbers: Numbers) -> tuple[Rule, ...]:
    """Builds a language's rules for text with digits, from the most specific to the most general.

    The earlier of two overlapping rules wins. A shared rule for which the language has no words has no example.
    """
    return (*numbers.rules, *calendar_rules(numbers), *leading_rules(numbers), *_shared_rules(numbers))


def _shared_rules(numbers: Numbers) -> tuple[Rule, ...]:
    def rule(pattern: str, read: Callable[[Numbers, Match], Iterable[str]], clue: str = "", **about: str) -> Rule:
        return Rule(pattern, partial(read, numbers), clue, **about)

    amount = amount_pattern(numbers)
    sign = f"(?P<sign>{SIGN})?"
    # The lookahead rules out most places in a text at a glance.
    signed = rf"(?=[-+.\d]){sign}"
    digit_ahead = rf"(?=\D{{0,{max(map(len, numbers.currencies), default=0) + _MARKS_BESIDE_CURRENCY}}}+\d)"
    # One amount, or a range of two.
    span = rf"(?P<amount>{amount})(?:(?:-| - |\s?[~〜～]\s?)(?P<until>{amount}))?"
    scale = rf"(?:(?:-|\s{{0,3}})(?P<scale>(?i:{any_of(numbers.scales)})){END})?"
    # A scale in one or two letters needs a currency beside it: "5m" alone is five metres.
    scale_words = [word for word in numbers.scales if len(word) > 2 or not word.isascii()]
    word_scale = rf"(?:\s?(?P<scale>(?i:{any_of(scale_words)})){END})?"
    currency = rf"(?P<currency>(?i:{any_of(numbers.currencies)}))"
    unit = (
        rf"[\s-]?(?P<unit>(?i:{any_of(numbers.units)}))(?:{END}|(?<!{LETTER})|(?=[\d\p{{Hangul}}]))"
        r"(?![²³]|'\p{L}|(?<=\d)\d)"
    )
    # Between two numbers, a currency goes with the second only if it touches that one alone.
    leading_currency = rf"(?<!{LETTER}(?={LETTER})|\d){currency}(?:(?<!\d\s\S{{1,4}})\s)?(?P<sign>-)?"
    # A small letter that stands apart, or has an apostrophe, begins the next word: Igbo "2 n'ụlọ" is no sum in naira.
    trailing_currency = rf"(?!(?<=\s)[a-z]\b){currency}(?:{END}(?!(?<=\b\p{{L}})'\p{{L}})|(?<!{LETTER}))"
    suffix = f"(?i:{numbers.ordinal_suffix or NEVER})"
    measure = rf"\d{scale}\s?(?i:{any_of([*numbers.units, *numbers.currencies])})|\p{{Sc}}\s?[\d.,]{{1,20}}{scale}"
    rate = rf"/(?<=(?:{measure})/)(?P<unit>\p{{L}}{{1,12}}[23²³]?){END}" if numbers.per else NEVER

    # The examples use the language's own symbols and words.
    a_currency = next(iter(numbers.currencies), "")
    a_unit = next(iter(numbers.units), "")
    a_scale = next(iter(scale_words), "")
    a_suffix = numbers.ordinal_suffix_example
    return (
        rule(
            rf"{digit_ahead}{sign}{leading_currency}{span}{scale}(?:{_repeated_currency_pattern(numbers)})?",
            _read_money,
            rf"\d(?<={currency}\s?-?\.?\d)",
            example=f"{a_currency}5" if a_currency else "",
            kind="money",
        ),
        rule(
            rf"{signed}{span}{scale}\s?{trailing_currency}",
            _read_money,
            rf"\d{scale}\s?{currency}",
            example=f"5-10 {a_currency}" if a_currency else "",
            kind="money",
        ),
        rule(
            _fraction_pattern(numbers, sign, suffix, unit),
            _read_fraction,
            f"[/⁄{VULGAR_FRACTIONS}]",
            example="" if numbers.fraction is unspoken else "2 1/2",
        ),
        rule(
            rf"(?<![\d.,])(?P<digits>\d{{1,15}}|\d{{1,3}}(?:[,. ]\d{{3}}){{1,4}}){suffix}{END}",
            _read_ordinal,
            rf"\d{suffix}",
            example=f"14{a_suffix}" if a_suffix else "",
        ),
        rule(rf"{signed}{span}{word_scale}{unit}", _read_measure, example=f"-5 {a_unit}" if a_unit else ""),
        rule(rf"{signed}(?P<amount>{amount})(?P<mark>''|['\"”″])(?![\w'])", _read_primed, "\\d['\"”″]", example="5'"),
        rule(rate, _read_rate, r"/\p{L}(?<=\d.{2,30})", example=f"5 {a_unit}/kg" if a_unit and numbers.per else ""),
        *suffix_rules(numbers),
        rule(rf"(?<![\d.,]|\d-){SPELLED_CODE}(?![.,-]?\d)", _read_spelled_code, r"-\d-\d", example="9-1-1"),
        code_rule(numbers),
        rule(
            r"(?<![\d.,])\d{1,15}(?:\.\d{1,15}){2,9}(?!\d|[.,]\d)",
            _read_dotted,
            r"\.\d+\.\d",
            example="1.2.3" if numbers.point else "",
        ),
        rule(
            rf"{signed}(?P<amount>{amount})(?<=\d[.,]5){word_scale}",
            _read_half_scale,
            r"[.,]5\s",
            example=f"2{numbers.decimal_mark}5 {a_scale}" if a_scale and numbers.and_a_half else "",
        ),
        rule(rf"{signed}{span}", _read_bare, example="10-20"),
        rule(r"(?<![\d.,])\d{1,15}(?:,\d{1,15}){1,40}(?!\d|[.,]\d)", _read_list, r"\d,\d", example="1,2,3"),
    )


def _repeated_currency_pattern(numbers: Numbers) -> str:
    """Builds the pattern for a currency's name after a sum that already has its symbol. It is spoken only once.

    >>> import regex
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> regex.findall(_repeated_currency_pattern(en), "5 euros or $5 million dollars", flags=regex.V1)
    [' dollars']
    """
    patterns = []
    for symbol, currency in numbers.currencies.items():
        if symbol in ("$", "€", "£"):
            usual_noun = currency.major.split("|")[0]
            patterns.append(rf"(?<=\{symbol}[\w., ]{{1,20}}) (?i:{any_of(usual_noun.split('/'))}){END}")
    return "|".join(patterns)


def _fraction_pattern(numbers: Numbers, sign: str, suffix: str, unit: str) -> str:
    """Builds the pattern for a fraction, with any whole number before it and any suffix or unit after it.

    >>> import regex
    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> en = find_language("en").numbers
    >>> pattern = _fraction_pattern(en, sign="", suffix="th", unit=" km")
    >>> [match[0] for match in regex.finditer(pattern, "2 1/2 km, 1½, 1/10th, 1/2/2024", flags=regex.V1)]
    ['2 1/2 km', '1½', '1/10th']
    """
    thousands = r"\." if numbers.decimal_mark == "," else ","
    term = rf"(?:\d{{1,3}}(?:{thousands}\d{{3}}){{1,3}}|\d{{1,9}})"
    return (
        rf"{sign}(?<![\d/]|\d[.,])(?!0\d\d)(?:(?P<whole>\d{{1,9}})(?:[\s-]|(?=[{VULGAR_FRACTIONS}])))?"
        rf"(?:(?P<numerator>{term})(?:[/⁄]| / )(?P<denominator>{term})|(?P<vulgar>[{VULGAR_FRACTIONS}]))"
        r"(?![\d/]|[.,]\d)"
        rf"(?:(?P<suffix>{suffix}[sS]?){END}|{unit})?(?P<before_word>(?=\s\p{{L}}))?"
    )


def _as_range(numbers: Numbers, start: Iterable[str], end: Iterable[str]) -> Iterable[str]:
    return say(start, f"{numbers.to}|", end)


def _bare_numbers(numbers: Numbers, parts: Iterable[str]) -> list[Iterable[str]]:
    """Returns the readings of each of several written numbers."""
    return [bare_number(numbers, parse_amount(numbers, part)) for part in parts]


def _read_bare(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a number, or a range, that has no unit."""
    amount = parse_amount(numbers, match["amount"])
    readings: Iterable[str] = bare_number(numbers, amount)
    if not match["sign"] and not match["until"]:
        readings = number_at(numbers, Place(match.string, *match.span()))
    if " " in match["amount"] and not amount.decimals:  # "100 200" may also be two numbers.
        readings = either(readings, say(*_bare_numbers(numbers, amount.groups)))
    # "Python 3.10" is not 3.1, nor is the German date "3.10".
    if numbers.decimal_mark in match["amount"] and not Place(match.string, *match.span()).holds("numbering"):
        readings = either(readings, without_last_zeros(numbers, amount))
    if match["until"]:
        readings = _as_range(numbers, readings, bare_number(numbers, parse_amount(numbers, match["until"])))
    return say(sign_words(numbers, match["sign"]), readings)


def _read_measure(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a number, or a range, with its unit."""
    last = parse_amount(numbers, match["until"] or match["amount"])
    counts = quantity(numbers, last)
    if match["until"]:
        counts = _as_range(numbers, quantity(numbers, parse_amount(numbers, match["amount"])), counts)
    if match["scale"]:
        counts = say(counts, look_up(numbers.scales, match["scale"]), numbers.scale_joiner)
    nouns = unit_nouns(numbers, match["unit"])
    readings = with_noun(counts, nouns, numbers.plural("1000000" if match["scale"] else last.value))
    # In these readings, the noun stands between the whole part and the decimals.
    if last.decimals and last.whole.strip("0") and not match["until"]:
        whole = Amount(last.groups)
        if last.decimals == "5" and numbers.and_a_half and not match["scale"]:  # "two miles and a half"
            readings = either(readings, say(with_noun(quantity(numbers, whole), nouns), numbers.and_a_half))
        if len(last.decimals) == 2 and match["unit"] in "mM":  # "un mètre quatre-vingts"
            metres = counted(numbers, whole, nouns)
            readings = either(readings, say(metres, numbers.cents_joiner, numbers.cardinal(int(last.decimals))))
    sign = sign_words(numbers, match["sign"])
    if not sign:
        return say(readings)
    # Where the noun comes first, the sign may stand before it (负百分之五) or between it and the number.
    return either(say(sign, readings), with_noun(say(sign, counts), nouns))


def _read_primed(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads feet or minutes, and inches or seconds. Without a word, the mark stays as a letter, so that it counts."""
    amount = parse_amount(numbers, match["amount"])
    prime, letter, quote = ("′", "ʹ", r"(?:'(?!(?<=\w')\w)|‚)") if match["mark"] == "'" else ("″", "ʺ", '(?:["“„”]|,,)')
    is_quoted = is_at(rf"(?<=(?<!\w){quote}(?!\s)(?:(?!{quote}).){{0,300}}?)", match.string, match.start())
    # A quotation may also have begun in an earlier row, and then the number is often a year.
    if is_quoted or len(amount.whole) > 3:
        return ()
    return say(sign_words(numbers, match["sign"]), counted(numbers, amount, numbers.units.get(prime, letter)))


def _read_half_scale(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads an amount such as 1.5 million, which may also be "a million and a half"."""
    amount = parse_amount(numbers, match["amount"])
    if not (match["scale"] and numbers.and_a_half and amount.whole.strip("0")):
        return ()
    # No noun was matched, so "millones" comes before "millones de".
    scale = sorted(each(look_up(numbers.scales, match["scale"])), key=lambda words: words.count(" "))
    in_halves = say(quantity(numbers, Amount(amount.groups)), scale, numbers.and_a_half)
    return say(sign_words(numbers, match["sign"]), either(say(quantity(numbers, amount), scale), in_halves))


def _read_rate(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads the slash of a rate and the unit or word after it, such as the "/kg" of "5 mg/kg"."""
    written = match["unit"]
    is_known = written in numbers.units or written.lower() in map(str.lower, numbers.units)
    nouns = unit_nouns(numbers, written) if is_known else written
    singulars = [noun.split("/")[0] for noun in each(nouns)]
    return say(f"{numbers.per}|", singulars)


def _read_money(numbers: Numbers, match: Match) -> Iterable[str]:
    currency = look_up(numbers.currencies, match["currency"])
    scale = look_up(numbers.scales, match["scale"]) if match["scale"] else ""
    amount = parse_amount(numbers, match["amount"])
    readings: Iterable[str] = money(numbers, amount, currency, scale)
    if match["until"]:
        until = money(numbers, parse_amount(numbers, match["until"]), currency, scale)
        readings = _as_range(numbers, either(quantity(numbers, amount), readings), until)
    return say(sign_words(numbers, match["sign"]), readings)


def _read_fraction(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a fraction. Two numbers with a slash between them may also be a pair, or a day and a month."""
    if match["vulgar"]:
        terms = normalize("NFKC", match["vulgar"]).split("⁄")
    else:
        terms = match.group("numerator", "denominator")
    numerator, denominator = (int(parse_amount(numbers, term).whole) for term in terms)
    if denominator == 0:
        return ()
    readings = numbers.fraction(numerator, denominator)
    if first(readings) is None:
        return ()
    if match["whole"]:
        readings = _mixed_number(numbers, int(match["whole"]), readings)
    elif numbers.fraction_of and (match["unit"] or match["before_word"] is not None):
        readings = either(readings, say(readings, numbers.fraction_of))
    if not (match["vulgar"] or match["whole"] or match["suffix"]):
        as_pair = say(*_bare_numbers(numbers, terms))
        if numerator >= max(denominator, 10) or terms[1].startswith("0"):  # 24/7, 50/50 and 14/07 are rarely fractions.
            readings = either(as_pair, readings)
        elif numerator >= denominator or denominator > 10:
            readings = either(readings, as_pair)
        if not (match["unit"] or match["sign"]):
            readings = either(readings, _day_and_month(numbers, numerator, denominator))
    if match["unit"]:
        form = SINGULAR if numerator < denominator and not match["whole"] else PLURAL
        readings = with_noun(readings, unit_nouns(numbers, match["unit"]), form)
    return say(sign_words(numbers, match["sign"]), readings)


@lazy
def _mixed_number(numbers: Numbers, whole: int, fraction: Iterable[str]) -> Iterable[str]:
    for joiner in each(numbers.fraction_joiner):
        # With neither a joiner nor a numerator, 1 1/2 would be "one half".
        unambiguous = [words for words in fraction if joiner or " " in words]
        yield from say(numbers.cardinal(whole), [joiner], unambiguous)


@lazy
def _day_and_month(numbers: Numbers, one: int, other: int) -> Iterator[str]:
    """Reads two numbers as a date, in each of the language's orders that makes it valid."""
    for order in numbers.date_orders:
        if order.index("d") < order.index("m"):
            day, month = one, other
        else:
            month, day = one, other
        if 1 <= day <= 31 and 1 <= month <= 12:
            yield from numbers.date(Date(day, month, None, None))


def _read_ordinal(numbers: Numbers, match: Match) -> Iterable[str]:
    return numbers.ordinal(int("".join(filter(str.isdigit, match["digits"]))))


def _read_spelled_code(numbers: Numbers, match: Match) -> Iterable[str]:
    return digit_by_digit(numbers, match[0].replace("-", ""))


def _read_dotted(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a version or an address, such as 1.2.3."""
    if not numbers.point:
        return ()
    dot = list(each(numbers.point))
    if numbers.decimal_mark == ",":
        if not parse_amount(numbers, match[0]).decimals:  # The full stops group thousands: 1.000.000.
            return ()
        dot = [*dot[1:], dot[0]]  # The first word means "comma", so it goes last.
    parts = match[0].split(".")
    # Digit by digit is listed apart, since mixed readings are too many to try them all.
    styles = _bare_numbers(numbers, parts), [digit_by_digit(numbers, part) for part in parts]
    mixed, in_digits = (say(head, *(slot for part in rest for slot in (dot, part))) for head, *rest in styles)
    return either([first(mixed) or ""], in_digits, mixed)


def _read_list(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads numbers with commas and no spaces between them, such as 1,2,3."""
    parts = match[0].split(",")
    if len(parts) == 2:  # This may be a decimal, so the digits stay.
        return ()
    return say(*_bare_numbers(numbers, parts))
