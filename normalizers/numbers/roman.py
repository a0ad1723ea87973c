"""Finds and reads Roman numerals up to XXXIX, where the context shows that they are numerals."""

from collections.abc import Collection, Iterable
from functools import partial

from asrscore.normalizers.engine.readings import either
from asrscore.normalizers.engine.rules import END, NEVER, START, Match, Place, Rule, any_of, is_at
from asrscore.normalizers.numbers.grammar import Numbers, unspoken

_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_VALUES = {"X" * (value // 10) + _ONES[value % 10]: value for value in range(1, 40)}
# These may also be a pronoun, a letter, a name or a placeholder. Each needs one of its contexts, or a neighbour.
_CONTEXTS = {
    "I": (),
    "X": ("among_numerals",),
    **dict.fromkeys(("IV", "V", "VI", "XI", "XX", "XXX"), ("after_capital", "among_numerals")),
}


def roman_rules(numbers: Numbers, function_words: Collection[str]) -> tuple[Rule, ...]:
    """Builds a language's rules for Roman numerals. There are none if it has no readings for them."""
    if numbers.roman is unspoken:
        return ()
    neighbours = numbers.roman_neighbours.split()
    neighbour = any_of(neighbours)
    followers = neighbours if numbers.roman_comes_first else []
    numeral = rf"{START}(?P<numeral>[IVX]{{1,7}})"
    in_any_case = rf"{START}(?P<numeral>[IVXivx]{{1,7}}){END}(?!')"
    suffix = rf"(?!\.)(?:{numbers.ordinal_suffix or NEVER}){END}"
    a_suffix = numbers.ordinal_suffix_example
    a_neighbour = next(iter(neighbours), "")
    # "Henry V. Jones" has a middle initial. "World War I. Germany" and "Henry V. He" have none. The name
    # cannot be told from a sentence's first word, so German "Otto I. Kaiser" has an initial too.
    noun = any_of(filter(str.islower, neighbours))
    surname = rf"(?!(?i:{any_of(function_words)}){END})\p{{Lu}}"
    not_initial = rf"(?!(?<!{START}(?i:{noun})\s)(?<=\p{{Lu}}\w+\s)\p{{Lu}}\.\s{surname})"
    return (
        # An ordinal in capitals.
        Rule(numeral + suffix, partial(_read_ordinal, numbers), example=f"XIV{a_suffix}" if a_suffix else ""),
        # An ordinal in any case, before a word such as "siècle".
        Rule(
            rf"{START}(?i:(?P<numeral>[ivx]{{2,7}}){suffix}(?=\s{neighbour}{END}))",
            partial(_read_ordinal, numbers),
            rf"(?i:[ivx]{{2}}(?:{numbers.ordinal_suffix or NEVER}))(?=\s)",
            example=f"xiv{a_suffix} {a_neighbour}" if a_suffix and a_neighbour else "",
        ),
        # A numeral in any case, beside a word such as "chapter".
        Rule(
            rf"(?=[IVXivx]{{1,7}}+{END})"  # This rules out most places in a text at a glance.
            rf"(?:(?<={START}(?i:{neighbour})\s)|(?=\w{{1,7}}\s(?i:{any_of(followers)}){END}))"
            rf"{not_initial}{in_any_case}",
            partial(_read_beside_neighbour, numbers),
            example=f"{a_neighbour} iv" if a_neighbour else "",
        ),
        # A numeral in capitals that is unambiguous, or follows a name.
        Rule(rf"{not_initial}{numeral}{END}", partial(_read_if_certain, numbers), example="Rocky IV"),
    )


def _read_ordinal(numbers: Numbers, match: Match) -> Iterable[str]:
    value = _VALUES.get(match["numeral"].upper())
    # One capital and a suffix may spell a word, such as Italian "Io" or "Va".
    if not value or (len(match["numeral"]) == 1 and match[0][1:] in ("o", "a", "os", "as", "st")):
        return ()
    as_written = [match[0]]
    if match["numeral"] in ("vi", "Vi"):  # It may be a word: "la vie Paul la connaît".
        return () if _is_word(numbers, match) else either(as_written, numbers.ordinal(value))
    return either(numbers.ordinal(value), as_written)


def _read_numeral(numbers: Numbers, match: Match) -> Iterable[str]:
    value = _VALUES.get(match["numeral"].upper())
    if not value or _is_word(numbers, match):
        return ()
    as_written = [match[0]]
    if len(match[0]) == 1 or match[0] in ("vi", "Vi"):  # What may be a word or an initial stays one in a reference.
        return either(as_written, numbers.roman(value))
    return either(numbers.roman(value), as_written)


def _is_word(numbers: Numbers, match: Match) -> bool:
    needed = numbers.roman_lookalikes.get(match[0].upper())
    if not needed or not Place(match.string, *match.span()).holds("before_word and not among_numerals"):
        return False
    return not is_at(rf"(?<={START}(?:{needed})\s)", match.string, match.start())


def _read_beside_neighbour(numbers: Numbers, match: Match) -> Iterable[str]:
    written, place = match[0], Place(match.string, *match.span())
    if written in ("vi", "Vi") and place.holds("before_word"):  # A word: "Giovanni vi ha detto".
        return ()
    if len(written) == 1 and place.holds("small_among_capitals"):
        return ()
    return _read_numeral(numbers, match)


def _read_if_certain(numbers: Numbers, match: Match) -> Iterable[str]:
    place = Place(match.string, *match.span())
    if match[0] in _CONTEXTS and not any(map(place.holds, _CONTEXTS[match[0]])):
        return ()
    return _read_numeral(numbers, match)
