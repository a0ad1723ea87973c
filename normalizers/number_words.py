"""The words of a language's amounts, gathered from its number grammar."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import regex

from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.grammar import Numbers, Spell
from asrscore.normalizers.readings import each, first
from asrscore.normalizers.writing import UNSPACED

WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++", regex.V1)
"""A run of letters, or one character of a script without spaces.

>>> WORD.findall("twenty-one o'clock 三十")
['twenty', 'one', 'o', 'clock', '三', '十']
"""
Phrase = tuple[str, ...]

# The roles of phrases. A noun's role is the kind of the amounts that it follows.
NUMERAL = "numeral"
# A numeral that is as often another word, such as "one". It needs a second numeral or a noun.
DOUBTFUL = "doubtful"
# What stands only between numerals, such as "and" and "point".
LINK = "link"

_SCALES = tuple(count * 10**power for power in (3, 4, 5, 6, 7, 8, 9, 12) for count in (1, 2, 5))
_SAMPLES = (*range(102), *range(200, 1000, 100), *_SCALES)
_READINGS = 12
_LONGEST_COMPOUND = 80


@dataclass(frozen=True, eq=False)
class NumberWords:
    roles: dict[Phrase, str]
    # The kind of amount that a noun makes when it follows the number, and when it comes first.
    nouns: dict[Phrase, str]
    leading_nouns: dict[Phrase, str]
    # What numbers in one word are made of: "zweihundertdrei".
    parts: frozenset[str]

    @cached_property
    def longest(self) -> dict[str, int]:
        """For each first word of a phrase, the most words that such a phrase has."""
        phrases = sorted([*self.roles, *self.nouns, *self.leading_nouns], key=len)
        return {phrase[0]: len(phrase) for phrase in phrases}

    def phrase_at(self, table: dict[Phrase, str], words: Sequence[str], start: int) -> Phrase:
        """The longest phrase of the table that begins there, or else an empty one."""
        phrase = tuple(words[start : start + self.longest.get(words[start], 0)])
        while phrase and phrase not in table:
            phrase = phrase[:-1]
        return phrase

    def is_compound(self, word: str) -> bool:
        return 7 < len(word) < _LONGEST_COMPOUND and bool(self.parts) and _is_made_of(self.parts, word)


def phrase_of(text: str) -> Phrase:
    return tuple(WORD.findall(text.casefold()))


@lru_cache(maxsize=64)
def number_words(language: Language) -> NumberWords:
    """
    >>> from asrscore.normalizers.tags import find_language
    >>> french = number_words(find_language("fr"))
    >>> [french.roles[word,] for word in ("vingt", "et", "un")], french.nouns["pour", "cent"]
    (['numeral', 'link', 'doubtful'], 'percent')
    """
    numbers = language.numbers
    if numbers is None:
        return NumberWords({}, {}, {}, frozenset())
    roles = _roles(numbers, language.function_words)
    nouns = [(noun, kind) for noun, kind in _nouns(numbers) if phrase_of(noun)]
    following = {phrase_of(noun): kind for noun, kind in nouns if not noun.endswith("{}")}
    leading = {phrase_of(noun): kind for noun, kind in nouns if noun.endswith("{}") or kind == "date"}
    compounds = any(len(phrase_of(first(numbers.cardinal(number)) or "")) == 1 for number in (121, 221, 2000))
    parts = frozenset(phrase[0] for phrase in roles if len(phrase) == 1 and len(phrase[0]) > 2 and compounds)
    return NumberWords(roles, following, leading, parts)


def _roles(numbers: Numbers, function_words: frozenset[str]) -> dict[Phrase, str]:
    readings = [*_spelled(numbers.cardinal, _SAMPLES), *_spelled(numbers.ordinal, (*range(1, 32), *range(40, 101, 10)))]
    readings += [reading.split() for scale in numbers.scales.values() for reading in islice(each(scale), 1)]
    words = {word for reading in readings for word in reading}
    # "and" begins no number and ends none.
    numerals = {word for reading in readings for word in (*reading[:1], *reading[-1:])}
    ones = [*_spelled(numbers.cardinal, [1]), *_spelled(numbers.before_noun, [1]), *_spelled(numbers.ordinal, [1, 2])]
    doubtful = {word for reading in ones for word in reading} | (numerals & function_words)
    doubtful |= {word for word in numerals if len(word) == 1 and not regex.match(r"\p{Han}", word)}
    doubtful |= {word for digit in numbers.digit_words.values() for word in each(digit)}
    links = [*(words - numerals), *each(numbers.point), *each(numbers.fraction_joiner)]
    by_role = {LINK: links, NUMERAL: numerals, DOUBTFUL: doubtful}
    return {phrase_of(word): role for role, own in by_role.items() for word in own if phrase_of(word)}


def _spelled(spell: Spell, samples: Iterable[int]) -> Iterator[list[str]]:
    for number in samples:
        yield from (reading.replace("-", " ").split() for reading in islice(spell(number), _READINGS))


def _nouns(numbers: Numbers) -> Iterator[tuple[str, str]]:
    """Each form of each noun, with its kind. Of two kinds the later counts: pounds are money."""
    by_kind = {
        "quantity": list(numbers.units.values()),
        "date": [month.split("|")[0] for month in numbers.months],
        "money": [nouns for currency in numbers.currencies.values() for nouns in (currency.major, currency.minor)],
        "percent": [numbers.units.get("%", "")],
    }
    for kind, entries in by_kind.items():
        yield from ((noun, kind) for entry in entries for noun in regex.split("[|/]", entry))


@lru_cache(maxsize=4096)
def _is_made_of(parts: frozenset[str], word: str) -> bool:
    ends = [0]
    for end in range(1, len(word) + 1):
        if any(word[start:end] in parts for start in ends):
            ends.append(end)
    return ends[-1] == len(word)
