"""Reads a language's abbreviations while the text still has the case and punctuation that tell them from words."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import regex

from asrscore.normalizers.contexts import Place, check_conditions
from asrscore.normalizers.pipeline import Found
from asrscore.normalizers.readings import each
from asrscore.normalizers.rules import END, START, Match, Rule, find_by_rules

_WORD = regex.compile(r"[\p{L}\p{M}]+")


def abbreviation_finder(table: Mapping[str, str], lowercase: Callable[[str], str]) -> Callable[[str], Sequence[Found]]:
    """The table's keys are in lower case, with a space for any punctuation inside them.

    >>> find = abbreviation_finder({"dr": "doctor|drive if not before_name"}, str.lower)
    >>> [form.readings for form in find("Dr. Roy of Oak Dr. runs the DR site")]
    [['doctor', 'Dr'], ['doctor', 'drive', 'Dr']]
    """
    check_conditions(table.values())
    keys = "|".join(regex.escape(key).replace(r"\ ", r"[.\s-]{1,3}") for key in sorted(table, key=len, reverse=True))
    rules = [Rule(rf"{START}(?<!\p{{L}}')(?i:{keys}){END}(?!'\p{{L}})", partial(_read, table, lowercase))]
    clues = last_words(table)
    return lambda text: () if clues.isdisjoint(_WORD.findall(lowercase(text))) else find_by_rules(rules, text)


def last_words(table: Mapping[str, str]) -> frozenset[str]:
    """A text without any of these has none of the abbreviations. A first word is too often "a" or "and"."""
    return frozenset(key.split()[-1] for key in table)


def _read(table: Mapping[str, str], lowercase: Callable[[str], str], match: Match) -> list[str]:
    place = Place(match.string, *match.span())
    choices = list(each(table.get(" ".join(_WORD.findall(lowercase(match[0]))), ())))
    # Most pairs of capitals are also initials: MS, DR, ST. They have only the readings that are stated for acronyms.
    if len(match[0]) == 2 and place.holds("acronym"):
        choices = [choice for choice in choices if " if acronym" in choice]
    readings = place.readings(choices)
    return [*readings, match[0]] if readings else []
