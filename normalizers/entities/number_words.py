"""What the words of a language's amounts mean, gathered from its number grammar."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

import regex

from asrscore.normalizers.engine.readings import each, first
from asrscore.normalizers.engine.writing import UNSPACED
from asrscore.normalizers.language import Language
from asrscore.normalizers.numbers.amounts import Amount, bare_number
from asrscore.normalizers.numbers.grammar import Date, Numbers, Spell

WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]++", regex.V1)
"""A run of letters, or one character of a script without spaces.

>>> WORD.findall("twenty-one o'clock 三十")
['twenty', 'one', 'o', 'clock', '三', '十']
"""
_TOO_SHORT = regex.compile(rf"\P{{Han}}|[[{UNSPACED}]--\p{{Han}}]{{2,3}}", regex.V1)
"""A numeral that may well be another word, or the start of one.

>>> [word for word in ("이", "三", "สาม", "on") if _TOO_SHORT.fullmatch(word)]
['이', 'สาม']
"""
Phrase = tuple[str, ...]

_SMALL = range(100)
_LARGE = (
    101,
    121,
    *range(100, 1000, 100),
    *(count * 10**power for power in (3, 4, 5, 6, 8, 9, 12) for count in (1, 2, 5)),
)
_ORDINALS = (*range(1, 32), *range(40, 101, 10))
_YEARS = [year for year in range(1501, 2050) if year % 100]
# How many readings of each number are looked at.
_READINGS = 24
_LONGEST_COMPOUND = 80
_REMEMBERED_WORDS = 50_000
# Chinese, Japanese and Korean write dates with these, and so list no months.
_DATE_COUNTERS = "年|月|日|년|월|일"
# Numerals, and nouns of amounts, that are far more often another word.
_OTHER_WORDS = {"en": ("real", "won", "p", "g", "gig", "gigs"), "it": ("sei",), "de": ("achten",), "ru": ("семью",)}


class Role(Enum):
    NUMERAL = auto()
    # A numeral that may also follow digits: "million".
    SCALE = auto()
    # A numeral that is as often another word, and so needs a second numeral or a noun: "one", "second".
    DOUBTFUL = auto()
    # It stands for 1 only before a scale: "a".
    ARTICLE = auto()
    # It stands only between numerals, or between a number and its noun: "and", "point", "of".
    LINK = auto()
    NOUN = auto()
    DIGITS = auto()


class Meaning(NamedTuple):
    role: Role
    # The kind of amount that it makes when it follows a number, and when it comes before one.
    after: str = ""
    before: str = ""


@dataclass(frozen=True, eq=False)
class NumberWords:
    numbers: Numbers
    meanings: dict[Phrase, Meaning]

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meaning]]:
        """Yields where each known phrase starts and ends among the words. The longest wins."""
        end = 0
        for start, word in enumerate(words):
            if start < end:
                continue
            phrase = tuple(words[start : start + self._longest.get(word, 0)])
            while phrase and phrase not in self.meanings:
                phrase = phrase[:-1]
            if phrase:
                end = start + len(phrase)
                yield start, end, self.meanings[phrase]
            elif self._is_compound(word):
                yield start, start + 1, Meaning(Role.NUMERAL)

    @cached_property
    def may_hold_number(self) -> Callable[[str], bool]:
        """A quick test of what stands between two spaces, for a digit or the first word of a numeral."""
        roles = Role.NUMERAL, Role.SCALE, Role.DOUBTFUL
        first_words = {phrase[0] for phrase, meaning in self.meanings.items() if meaning.role in roles}

        def test(written: str) -> bool:
            words = map(folded, WORD.findall(written))
            return any(map(str.isnumeric, written)) or any(
                word in first_words or self._is_compound(word) for word in words
            )

        return lru_cache(_REMEMBERED_WORDS)(test)

    def _is_compound(self, word: str) -> bool:
        return bool(self._parts) and 7 < len(word) < _LONGEST_COMPOUND and _is_made_of(self._parts, word)

    @cached_property
    def years(self) -> frozenset[Phrase]:
        spelled = (islice(bare_number(self.numbers, Amount((str(year),))), 1 + 2 * (year > 2000)) for year in _YEARS)
        return frozenset(phrase_of(reading) for readings in spelled for reading in readings)

    @cached_property
    def _longest(self) -> dict[str, int]:
        """For each first word of a phrase, the most words that such a phrase has."""
        return {phrase[0]: len(phrase) for phrase in sorted(self.meanings, key=len)}

    @cached_property
    def _parts(self) -> frozenset[str]:
        """What numbers are made of, in a language that writes them as one word: "zweihundertdrei"."""
        if all(len(phrase_of(first(self.numbers.cardinal(number)) or "")) > 1 for number in (121, 221, 2000)):
            return frozenset()
        numerals = (phrase[0] for phrase, meaning in self.meanings.items() if meaning.role is not Role.NOUN)
        return frozenset(word for word in numerals if len(word) > 2)


def folded(word: str) -> str:
    return normalize("NFC", word.casefold())


def phrase_of(text: str) -> Phrase:
    return tuple(WORD.findall(folded(text)))


@lru_cache(maxsize=64)
def number_words(language: Language) -> NumberWords:
    """For a language that has numbers.

    >>> from asrscore.normalizers.loading.lookup import find_language
    >>> french = number_words(find_language("fr")).meanings
    >>> [french[word,].role.name for word in ("vingt", "et", "un")], french["pour", "cent"].after
    (['NUMERAL', 'LINK', 'DOUBTFUL'], 'percent')
    """
    numbers = language.numbers
    assert numbers is not None
    other_words = language.function_words.union(_OTHER_WORDS.get(language.main_code, ()))
    roles = _roles(numbers, other_words)
    # The "de" of "millón de" ends a scale's reading, but is no numeral.
    after_scales = _words(reading[1:] for reading in _split(numbers.scales.values()))
    roles |= {(word,): Role.LINK for word in after_scales & language.further_function_words}
    meanings = {phrase: Meaning(role) for phrase, role in roles.items()}
    for noun, kind in _nouns(numbers):
        phrase = phrase_of(noun)
        is_also_a_word = noun.removesuffix(" {}") in other_words
        known = meanings.get(phrase, Meaning(Role.LINK if is_also_a_word else Role.NOUN))
        if phrase and noun not in other_words and known.role in (Role.NOUN, Role.LINK):
            comes_first = noun.endswith("{}")
            meanings[phrase] = known._replace(before=kind) if comes_first else known._replace(after=kind)
    return NumberWords(numbers, meanings)


def _roles(numbers: Numbers, function_words: frozenset[str]) -> dict[Phrase, Role]:
    """Of two roles, the later counts."""
    small = [*_spelled(numbers.cardinal, _SMALL), *_spelled(numbers.ordinal, _ORDINALS)]
    large = [*_spelled(numbers.cardinal, _LARGE), *_split(numbers.scales.values())]
    # "and" begins no number and ends none.
    numerals = {word for reading in small + large for word in (*reading[:1], *reading[-1:])}
    ones = [*_spelled(numbers.cardinal, [1]), *_spelled(numbers.before_noun, [1]), *_spelled(numbers.ordinal, [1, 2])]
    doubtful = _words([*ones, *_split(numbers.digit_words.values())]) | (numerals & function_words)
    doubtful |= numerals & _last_words(_split([numbers.and_a_half]))
    doubtful |= set(filter(_TOO_SHORT.fullmatch, numerals))
    links = _words(_split([numbers.point, numbers.fraction_joiner, numbers.scale_joiner]))
    in_dates = _words(_split(islice(numbers.date(Date(14, 4, None, False)), _READINGS))) & function_words
    by_role = {
        Role.LINK: _words(small + large),
        Role.NUMERAL: numerals,
        Role.DOUBTFUL: doubtful,
        Role.SCALE: numerals - doubtful - _words(_spelled(numbers.cardinal, _SMALL)) - _last_words(small),
        Role.ARTICLE: _words(_split([numbers.article])) - _words(_spelled(numbers.cardinal, [1])),
    }
    roles = {phrase_of(word): role for role, words in by_role.items() for word in words}
    roles |= {phrase_of(word): Role.LINK for word in links | in_dates}
    return {phrase: role for phrase, role in roles.items() if phrase}


def _nouns(numbers: Numbers) -> Iterator[tuple[str, str]]:
    """Each form of each noun, with its kind. Of two kinds, the later counts: pounds are money."""
    months = [month.split("|")[0] for month in numbers.months]
    currencies = numbers.currencies.values()
    by_kind = {
        "time": _after_the_hour(numbers),
        "quantity": numbers.units.values(),
        "date": [_DATE_COUNTERS, *months, *(f"{month} {{}}" for month in months)],
        # A hundredth in one character, such as 分, is mostly something else.
        "money": [nouns for own in currencies for nouns in (own.major, own.minor if len(own.minor) > 1 else "")],
        "percent": [numbers.units.get("%", "")],
    }
    for kind, entries in by_kind.items():
        yield from ((noun, kind) for entry in entries for noun in regex.split("[|/]", entry))


def _after_the_hour(numbers: Numbers) -> list[str]:
    """Such as "o'clock" and "Uhr"."""
    three = set(islice(numbers.cardinal(3), _READINGS))
    readings = (reading.partition(" ") for hour in (3, 15) for reading in islice(numbers.clock(hour, 0), 2))
    return [rest for hour, _, rest in readings if hour in three]


def _spelled(spell: Spell, samples: Iterable[int]) -> list[list[str]]:
    return _split(reading for number in samples for reading in islice(spell(number), _READINGS))


def _split(entries: Iterable[str]) -> list[list[str]]:
    return [reading.replace("-", " ").split() for entry in entries for reading in each(entry)]


def _words(readings: Iterable[list[str]]) -> set[str]:
    return {word for reading in readings for word in reading}


def _last_words(readings: Iterable[list[str]]) -> set[str]:
    return _words(reading[-1:] for reading in readings)


@lru_cache(maxsize=4096)
def _is_made_of(parts: frozenset[str], word: str) -> bool:
    ends = [0]
    for end in range(1, len(word) + 1):
        if any(word[start:end] in parts for start in ends):
            ends.append(end)
    return ends[-1] == len(word)
