"""Finds the forms in a text that can be spoken in several ways: by pattern with `Rule`, by word with `Phrases`.

`Place`, at the end, tells in which contexts a form stands, so that a reading can be limited to some of them.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import compress, count
from typing import Any, NamedTuple, cast

import regex

from asrscore.errors import unknown
from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.readings import Choices, each, first, lazy
from asrscore.normalizers.engine.writing import UNSPACED, words_of

Match = Any  # regex.Match

NEVER = "(?!)"
"""A pattern that matches nothing."""
_EXCEPT_UNSPACED = f"--[{UNSPACED}]"
LETTER = rf"[[\p{{L}}\p{{M}}]{_EXCEPT_UNSPACED}]"
"""A letter or a combining mark, in a script that puts spaces between words.

>>> regex.findall(LETTER, "é 3 米 я", flags=regex.V1)
['é', 'я']
"""
START = rf"(?<![[\p{{L}}\p{{M}}\d]{_EXCEPT_UNSPACED}])"
END = rf"(?![[\p{{L}}\p{{M}}\d]{_EXCEPT_UNSPACED}])"
"""The start and the end of a word. A character of an unspaced script does not continue the word beside it.

>>> [text for text in ("5 km.", "5km", "kms", "五km的") if regex.search(f"{START}km{END}", text, flags=regex.V1)]
['5 km.', '五km的']
"""

# A run of characters that no rule has taken yet, in the mask that `find_by_rules` keeps.
_FREE = re.compile(b"\0+")
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
_OTHER_WHITESPACE = re.compile(r"[^\S ]")
_LETTERS_BEFORE = regex.compile(rf"(?r){LETTER}+", regex.V1)
"""The letters that end at a given position. `(?r)` matches backwards.

>>> _LETTERS_BEFORE.match("an mp3", 0, 5)[0]
'mp'
"""
_LETTERS_AFTER = regex.compile(rf"(?:'?{LETTER})+", regex.V1)
"""The letters that start at a given position, with their apostrophes.

>>> _LETTERS_AFTER.match("747's wing", 3)[0]
"'s"
"""
_SUFFIX = regex.compile(r"'|(?<=[^\d\p{Hangul}])\p{Hangul}")
"""The start of what stays joined to a reading's last word: "'s", or a Korean particle after a unit.

>>> [text for text in ("747's", "5km를", "300인", "747s") if _SUFFIX.match(text, 3)]
["747's", '5km를']
"""


@dataclass(frozen=True)
class Rule:
    """Finds one kind of written form, and gives the ways to say it.

    Attributes:
        pattern: A pattern for the `regex` package. Every repeat in it must be bounded or possessive, so that no text
            can make it slow.
        read: Takes a match and returns its readings, best first. If it returns none, later rules may take the text.
        clue: A cheaper pattern that occurs in every text that `pattern` matches. `pattern` is only compiled once a
            text holds the clue.
        example: A short text in which the rule finds and reads a form. The tests run it, and require it of the rules
            of a language. It is empty in a shared rule for which a language has no words.
        kind: "money", "percent", "date" or "time", if all its forms are that. Otherwise the nouns of a reading tell.

    >>> rule = Rule(r"No[.](?= [0-9])", lambda match: "number|no", clue="No", example="No. 5")
    >>> find_by_rules([rule], rule.example)
    [Found(start=0, end=3, best='number', readings=['number', 'no'], kind='')]
    """

    pattern: str
    read: Callable[[Match], Choices]
    clue: str = ""
    example: str = field(default="", kw_only=True)
    kind: str = field(default="", kw_only=True)

    def matches(self, text: str, start: int = 0, end: int | None = None) -> Iterable[Match]:
        """Returns the matches of the pattern between `start` and `end`, or none if the clue is not there."""
        if not compiled_for(text, self.clue).search(text, start, end):
            return ()
        found: Iterable[Match] = compiled_for(text, self.pattern).finditer(text, start, end)
        return found


def compiled_for(text: str, pattern: str) -> Any:
    """Compiles a pattern for the `regex` package, as cheaply as this text allows. Use it on no other text."""
    return _compiled(pattern, _features_of(text))


def is_at(pattern: str, text: str, position: int) -> bool:
    """Tells whether a pattern matches at this position. It may look behind it."""
    return bool(compiled_for(text, pattern).match(text, position))


class _Features(NamedTuple):
    """The two things in a text that make a pattern slow to compile. Most texts have neither."""

    has_unspaced_script: bool
    has_expanding_letter: bool


@lru_cache(maxsize=1)
def _features_of(text: str) -> _Features:
    if text.isascii():
        return _Features(False, False)
    return _Features(bool(_UNSPACED_CHARACTER.search(text)), _has_expanding_letter(text))


def _has_expanding_letter(text: str) -> bool:
    """Tells whether a letter equals several when case is ignored, as "ß" equals "SS"."""
    return len(text.casefold()) > len(text)


@cache
def _compiled(pattern: str, features: _Features) -> Any:
    """Compiles a pattern without the parts that such a text cannot need, which takes less than half the time."""
    if not features.has_unspaced_script:
        pattern = pattern.replace(_EXCEPT_UNSPACED, "")
    if not features.has_expanding_letter and not _has_expanding_letter(pattern):
        pattern = f"(?-f){pattern}"  # This turns off full case folding.
    return regex.compile(pattern, regex.V1)


def compiled_when_used(pattern: str, flags: int) -> re.Pattern[str]:
    """Puts off compiling a pattern for `re` that is slow to compile, and that most texts never need."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))


@dataclass(frozen=True)
class _LazyPattern:
    pattern: str
    flags: int

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)


def any_of(words: Iterable[str]) -> str:
    """Builds a pattern that matches any of these literal texts, the longest first. With none, it never matches.

    >>> any_of(["m", "km"])
    '(?:km|m)'
    """
    longest_first = sorted(words, key=len, reverse=True)
    alternatives = "|".join(map(regex.escape, longest_first))
    return f"(?:{alternatives or NEVER})"


def find_by_rules(rules: Sequence[Rule], text: str) -> list[Found]:
    """Returns the forms that the rules read, in the order of the text. Where two overlap, the earlier rule wins."""
    taken = bytearray(len(text) + 1)  # 1 for each character that belongs to a form.
    forms = []
    features = _features_of(text)
    for rule in rules:
        if not _compiled(rule.clue, features).search(text):
            continue
        for match in _free_matches(rule, text, taken):
            readings = each(rule.read(match))
            best = first(readings)
            if best is not None:
                start, end = match.span()
                taken[start:end] = b"\1" * (end - start)
                forms.append(Found(start, end, best, readings, rule.kind))
    return _with_attached_letters(sorted(forms, key=lambda form: form.start), text) if forms else []


def _free_matches(rule: Rule, text: str, taken: bytearray) -> Iterator[Match]:
    """Yields a rule's matches. Where one overlaps an earlier form, the rule is tried again on the rest of it."""
    for match in rule.matches(text):
        if taken.find(1, *match.span()) < 0:
            yield match
        else:
            # A list, because the caller changes `taken` between matches.
            free_spans = [gap.span() for gap in _FREE.finditer(taken, *match.span())]
            for start, end in free_spans:
                yield from rule.matches(text, start, end)


def _with_attached_letters(forms: list[Found], text: str) -> list[Found]:
    """Extends each form to the whole of its word, so that "mp3" and "3인" match however they are spaced."""
    extended: list[Found] = []
    for index, form in enumerate(forms):
        previous_end = extended[-1].end if extended else 0
        next_start = forms[index + 1].start if index + 1 < len(forms) else len(text)
        before = _LETTERS_BEFORE.match(text, previous_end, form.start)
        after = _LETTERS_AFTER.match(text, form.end, next_start)
        if before or after:
            head = before[0] if before else ""
            tail = after[0] if after else ""
            gap = "" if _SUFFIX.match(text, form.end) else " "
            readings = _surrounded(head, form.readings, gap + tail)
            form = Found(form.start - len(head), form.end + len(tail), next(iter(readings)), readings, form.kind)
        extended.append(form)
    return extended


@lazy
def _surrounded(head: str, readings: Iterable[str], tail: str) -> Iterable[str]:
    return (f"{head} {reading}{tail}" for reading in readings)


@dataclass(frozen=True)
class Phrases:
    """Finds the phrases of a table in lower-case text without punctuation. A phrase is also a reading of itself.

    >>> Phrases({"dr": "doctor|drive"}).find("ask dr who")
    [Found(start=4, end=6, best='doctor', readings=['doctor', 'drive', 'dr'], kind='')]
    """

    table: Mapping[str, str]

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(phrase.split()[0] for phrase in self.table)

    @cached_property
    def _max_words(self) -> int:
        return max(len(phrase.split()) for phrase in self.table)

    def find(self, text: str) -> list[Found]:
        """Returns the phrases in the text, in order. Of those that start at the same word, the longest wins."""
        words = words_of(text)
        if self._first_words.isdisjoint(words):
            return []
        # With a plain space on both sides of each word, `index` finds whole words only.
        spaced = text if text.isprintable() else _OTHER_WHITESPACE.sub(" ", text)
        padded = f" {spaced} "
        # The indices of the words that may begin a phrase. This is quicker than a loop over all the words.
        candidates = compress(count(), map(self._first_words.__contains__, words))
        forms: list[Found] = []
        start = -1
        for index in candidates:
            start = padded.index(f" {words[index]} ", start + 1)
            if not forms or start >= forms[-1].end:
                forms += self._longest_at(text, start, words[index : index + self._max_words])
        return forms

    def _longest_at(self, text: str, start: int, words: list[str]) -> list[Found]:
        """Returns the longest phrase that `words` begin with, as a list of one form or none."""
        while words and " ".join(words) not in self.table:
            words.pop()
        if not words:
            return []
        end = start
        for word in words:
            end = text.index(word, end) + len(word)
        phrase = " ".join(words)
        readings = [*self.table[phrase].split("|"), phrase]
        return [Found(start, end, readings[0], readings)]


def variants(*groups: str) -> dict[str, str]:
    """Builds a table in which each phrase of a group reads as itself first, and then as the others.

    >>> variants("okay|ok")
    {'okay': 'okay|okay|ok', 'ok': 'ok|okay|ok'}
    """
    return {phrase: f"{phrase}|{group}" for group in groups for phrase in group.split("|")}


# A reading may end in " if " and the contexts in which it is right: "saint|street if not before_name". Several are
# joined by " and ". Each pattern is searched for in the text around a form, in which the form stands as ⟦form⟧.
_CONTEXTS = {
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
    # An answer that stands alone, as in "Any pain? No. 2 days ago". A text may also begin with a title: "No. 5".
    "may_be_answer": r"(?<!\b\p{Lu})[.?!]\W{1,4}⟦[^⟧]+⟧\.\s"
    r"""|(?:^\W*|:\s|["“«]\s?)⟦[^⟧]+⟧\.\s\d+(?:[-.,]\d|%|\s\p{Ll})""",
    "before_word": r"⟧\s\p{L}",
    # Its full stop ends no sentence.
    "before_small_letter": r"⟧\.(?:,|\s\p{Ll})",
    "before_number": r"⟧\.?\s?\d",
    # A version or a section, which follows a name or such a word. "About 2.50 million" is an amount.
    "numbering": r"(?:\b(?i:v|versi\w+|release|secti?\w+|chap\w+|fig\w*|table)|\w\s\p{Lu}\w+)\.?\s?⟦"
    r"|\p{Lu}\w+\s⟦[^⟧]+⟧(?!\s\p{L}*illi)",
    "attached": r"\d-?⟦",
    "among_numerals": r"\b[IVX]{2,}(?:,\s|-|\s\p{Ll}{1,3}\s)⟦|⟧(?:,\s|-|\s\p{Ll}{1,3}\s)[IVX]{2,}\b",
}
# The characters that are looked at on each side.
_CONTEXT_REACH = 40


class Place(NamedTuple):
    """A form at `text[start:end]`."""

    text: str
    start: int
    end: int

    def holds(self, condition: str) -> bool:
        """Tells whether the form is in all of these contexts.

        >>> Place("to St. Louis", 3, 5).holds("dotted and not after_name")
        True
        """
        text, start, end = self
        around = f"{text[max(start - _CONTEXT_REACH, 0) : start]}⟦{text[start:end]}⟧{text[end : end + _CONTEXT_REACH]}"
        tests = _parse_condition(condition)
        return all(bool(_context_pattern(name).search(around)) is is_needed for name, is_needed in tests)

    def readings(self, choices: Iterable[str]) -> list[str]:
        """Returns those of the choices that are right here, without their conditions.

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
                _parse_condition(condition)


@cache
def _parse_condition(condition: str) -> list[tuple[str, bool]]:
    """Returns each context that a condition names, and whether the form must be in it or outside it."""
    tests = [(test.removeprefix("not "), not test.startswith("not ")) for test in condition.split(" and ")]
    for name, _ in tests:
        if name not in _CONTEXTS:
            raise unknown("context", name, _CONTEXTS)
    return tests


@cache
def _context_pattern(name: str) -> Any:
    return regex.compile(_CONTEXTS[name], regex.V1 | regex.DOTALL)
