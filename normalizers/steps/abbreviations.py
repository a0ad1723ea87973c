"""Reads abbreviations and acronyms, while the text still has the case and punctuation that tell them from words.

The abbreviations come from the four tables of a language's file. Acronyms need no table: "BBC" matches "B.B.C." and
"b b c", but "C A T" does not match "cat".
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import regex

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.readings import each
from asrscore.normalizers.engine.rules import END, START, Match, Place, Rule, any_of, check_conditions, find_by_rules
from asrscore.normalizers.engine.writing import TWO_CAPITALS, is_shouted

_WORD = regex.compile(r"[\p{L}\p{M}]+")


def abbreviation_finder(table: Mapping[str, str], lowercase: Callable[[str], str]) -> Callable[[str], Sequence[Found]]:
    """Builds the function that finds a table's abbreviations. Keys are in lower case, with a space for punctuation.

    >>> find = abbreviation_finder({"dr": "doctor|drive if not before_name"}, str.lower)
    >>> [form.readings for form in find("Dr. Roy of Oak Dr. runs the DR site")]
    [['doctor', 'Dr'], ['doctor', 'drive', 'Dr']]
    """
    check_conditions(table.values())
    keys = "|".join(regex.escape(key).replace(r"\ ", r"[.\s-]{1,3}") for key in sorted(table, key=len, reverse=True))
    rules = [Rule(rf"{START}(?<!\p{{L}}')(?i:{keys}){END}(?!'\p{{L}})", partial(_read_abbreviation, table, lowercase))]
    clues = last_words(table)
    return lambda text: () if clues.isdisjoint(_WORD.findall(lowercase(text))) else find_by_rules(rules, text)


def last_words(table: Mapping[str, str]) -> frozenset[str]:
    """Returns the last word of each abbreviation, as a clue to it. Its first word is too often "a" or "and"."""
    return frozenset(key.split()[-1] for key in table)


def _read_abbreviation(table: Mapping[str, str], lowercase: Callable[[str], str], match: Match) -> list[str]:
    place = Place(match.string, *match.span())
    choices = list(each(table.get(" ".join(_WORD.findall(lowercase(match[0]))), ())))
    # Most pairs of capitals are also initials: MS, DR, ST. They have only the readings that are stated for acronyms.
    if len(match[0]) == 2 and place.holds("acronym"):
        choices = [choice for choice in choices if " if acronym" in choice]
    readings = place.readings(choices)
    return [*readings, match[0]] if readings else []


def dotted(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for abbreviations that only their full stops tell from words.

    Keys are in lower case, with a space for each inner full stop: "z b" stands for "z. B.".
    """

    def read(match: Match) -> str:
        parts = match[0].replace(".", " ").split()
        place = Place(match.string, match.start(), match.start() + len(match[0].rstrip(".")))
        spoken = "|".join(place.readings(each(readings.get(" ".join(parts).lower(), ()))))
        if not spoken:
            return str(match[0])
        if len(parts) > 1 and match[0].isupper():  # "D.C." is more likely initials.
            return f"{''.join(parts)}|{spoken}"
        return f"{spoken}|{' '.join(parts)}"

    check_conditions(readings.values())
    keys = sorted(readings, key=len, reverse=True)
    patterns = (key.replace(" ", r"\.\s?") + (END if " " in key else r"\.(?!\p{L}\.)") for key in keys)
    clue = rf"\.(?<=\b(?i:{any_of({key.split()[0] for key in keys})})\.)"
    example = keys[0].replace(" ", ". ") + "."
    return Rule(rf"{START}(?<![.'])(?i:{'|'.join(patterns)})", read, clue, example=example)


def before_number(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for what is an abbreviation only before digits, as in "p. 5". Keys are in lower case."""
    key = f"(?i:{any_of(readings)})"
    pattern = rf"{START}(?<![.'])(?P<key>{key})\.?(?=\s?\d)"
    return Rule(pattern, _beside_number_reader(readings), rf"\d(?<={key}\.?\s?\d)", example=f"{next(iter(readings))} 5")


def after_number(readings: Mapping[str, str]) -> Rule:
    """Builds a rule for what is an abbreviation only after digits, as in "3 x 4". Keys are in lower case."""
    key = f"(?i:{any_of(readings)})"
    pattern = rf"(?<=\d\s?)(?P<key>{key})(?![-.']?\p{{L}})"
    return Rule(pattern, _beside_number_reader(readings), rf"\d\s?{key}", example=f"3 {next(iter(readings))} 4")


def _beside_number_reader(readings: Mapping[str, str]) -> Callable[[Match], list[str]]:
    check_conditions(readings.values())

    def read(match: Match) -> list[str]:
        choices = each(readings.get(match["key"].lower(), match["key"]))
        return [*Place(match.string, *match.span("key")).readings(choices), match["key"]]

    return read


LETTER_RUN_CLUE = re.compile(r"\b[A-Za-z][.\s-]\s?[A-Za-z]\b")
"""A quick test for two single letters in a row.

>>> LETTER_RUN_CLUE.findall("a man from the U. K. or the U.S.")
['U. K', 'U.S']
"""
_LETTER_RUN = rf"{START}(?:(?<!')|(?=\w\.\w))[A-Za-z](?:(?:\.\s?|[ -])[A-Za-z](?!'(?!s\b)){END}){{1,9}}(?:\.(?='s\b))?"
"""Two to ten single letters. The letters of a contraction do not count.

>>> import regex
>>> regex.findall(_LETTER_RUN, "the U.S.A.'s B B C, but it's a I'm", flags=regex.V1)
['U.S.A.', 'B B C']
"""
_LIKE_A_WORD = re.compile(
    r"[^aeiou](?:[aeiou][^aeiou]|ee|oo)|(?=.{4})(?:[bcfgkpstw][hlr]|s[ckmnptw][hr]?|[^aeiou])?[aeiouy].*"
)
"""Letters that could be said as a word.

>>> [text for text in ("cat", "lee", "anna", "smith", "ceo", "usa", "fbi", "hdmi") if _LIKE_A_WORD.fullmatch(text)]
['cat', 'lee', 'anna', 'smith']
"""

_SYMBOL = r"[\p{S}%&@#§]"
# A form matches however it is spaced, so one reading is enough.
CAPITALS = Rule(
    rf"{START}(?<!\p{{L}}'|{_SYMBOL})[A-Z]{{2,10}}s?{END}(?!{_SYMBOL})", lambda match: [match[0]], example="WHO"
)


def may_have_acronym(text: str) -> bool:
    """A quick test of whether `CAPITALS` is worth trying."""
    return bool(TWO_CAPITALS.search(text)) and not is_shouted(text)


def letter_run_rule(one_letter_words: str | None, function_words: Collection[str]) -> Rule:
    """Builds the rule for single letters in a row. The arguments are the fields of those names in `Language`."""
    return Rule(_LETTER_RUN, partial(_read_letters, one_letter_words, function_words), example="B.B.C.")


def _read_letters(one_letter_words: str | None, function_words: Collection[str], match: Match) -> list[str]:
    letters = [letter for letter in match[0] if letter.isalpha()]
    joined = "".join(letters)
    is_dotted = "." in match[0] and " " not in match[0]
    word = joined.lower()
    # A word is spelled out with spaces or hyphens. With full stops it is an acronym: "N.A.S.A.", "q.i.d.".
    is_like_a_word = word in function_words or (_LIKE_A_WORD.fullmatch(word) and not is_dotted)
    if is_like_a_word and not match.string.startswith("'s", match.end()):
        return []  # The letters stay apart. They still match the word in capitals, which is a form.
    if is_dotted:
        return [joined]
    if one_letter_words is None or set(one_letter_words).issuperset(word):
        return []
    return [" ".join(letters)]
