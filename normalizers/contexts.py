"""Lets a reading state where it is right: "saint|street if not before_name".

A reading ends in " if " and the names of its contexts, with " and " between them and "not " before any.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import regex

from asrscore.normalizers.errors import unknown

# Each is searched for in the text around a form, in which the form stands as ⟦form⟧.
_PATTERNS = {
    "dotted": r"⟧\.",
    "capitalized": r"⟦\p{Lu}",
    # In a text that has both cases, case means something.
    "acronym": r"\p{Ll}.*⟦\p{Lu}{2,}s?⟧|⟦\p{Lu}{2,}s?⟧.*\p{Ll}",
    "small_among_capitals": r"\p{Lu}.*⟦\p{Ll}|⟦\p{Ll}.*\p{Lu}",
    "before_name": r"⟧\.?\s\p{Lu}[\p{Ll}.']",
    # The first word of a sentence has a capital, name or not.
    "after_name": r"(?:[\w,]\s\p{Lu}\p{Ll}+|\d\p{Ll}{2})\s⟦",
    "after_capital": r"\p{Lu}\p{Ll}{2,}\s_?⟦",
    "first_in_sentence": r"(?:^|[.?!]\s)⟦",
    "before_word": r"⟧\s\p{L}",
    "before_number": r"⟧\.?\s?\d",
    # A version or a section, which follows a name or such a word. "About 2.50 million" is an amount.
    "numbering": r"(?:\b(?i:v|versi\w+|release|secti?\w+|chap\w+|fig\w*|table)|\w\s\p{Lu}\w+)\.?\s?⟦"
    r"|\p{Lu}\w+\s⟦[^⟧]+⟧(?!\s\p{L}*illi)",
    "attached": r"\d-?⟦",
    "among_numerals": r"\b[IVX]{2,}(?:,\s|-|\s\p{Ll}{1,3}\s)⟦|⟧(?:,\s|-|\s\p{Ll}{1,3}\s)[IVX]{2,}\b",
}
# The characters that are looked at on each side.
_REACH = 40


class Place(NamedTuple):
    """A form at `text[start:end]`."""

    text: str
    start: int
    end: int

    def holds(self, condition: str) -> bool:
        """Whether the form is in all of these contexts.

        >>> Place("to St. Louis", 3, 5).holds("dotted and not after_name")
        True
        """
        text, start, end = self
        around = f"{text[max(start - _REACH, 0) : start]}⟦{text[start:end]}⟧{text[end : end + _REACH]}"
        return all(bool(pattern.search(around)) is is_needed for pattern, is_needed in _tests(condition))

    def readings(self, choices: Iterable[str]) -> list[str]:
        """Those of the choices that are right here, without their conditions.

        >>> Place("to St. Louis", 3, 5).readings(["saint", "street if not before_name"])
        ['saint']
        """
        parted = (choice.partition(" if ") for choice in choices)
        return [words for words, _, condition in parted if not condition or self.holds(condition)]


def check_conditions(tables: Iterable[str]) -> None:
    """Raises InputError for a context that does not exist, so that a language with one does not load."""
    for choices in tables:
        for choice in choices.split("|"):
            if condition := choice.partition(" if ")[2]:
                _tests(condition)


@cache
def _tests(condition: str) -> list[tuple[Any, bool]]:
    return [(_compiled(name.removeprefix("not ")), not name.startswith("not ")) for name in condition.split(" and ")]


@cache
def _compiled(name: str) -> Any:
    if name not in _PATTERNS:
        raise unknown("context", name, _PATTERNS)
    return regex.compile(_PATTERNS[name], regex.V1 | regex.DOTALL)
