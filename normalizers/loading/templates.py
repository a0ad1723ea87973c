"""Templates, in which a language file says how numbers, times and dates are spoken.

a|b              alternatives, best first; in brackets, (a|b), within a phrase
{minute}         a slot, spelled by its usual rule set; {minute:feminine} names another
[ {rest}]        said only if its slot has a value
(hour/hours)     the form that agrees with the slot before it
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from asrscore.normalizers.engine.readings import MAX_READINGS, Choices, joined, lazy

Values = Mapping[str, int | str | None]

_TOKEN = re.compile(r"\{[^{}]*\}|\([^(){}\[\]|/]*(?:/[^(){}\[\]|/]*)+\)|[^(){}\[\]|]+|.", re.DOTALL)
"""A slot, a group of agreeing forms, a run of words, or one bracket or bar.

>>> _TOKEN.findall("{n} (ton/tons)[ more]")
['{n}', ' ', '(ton/tons)', '[', ' more', ']']
"""
_TEST = re.compile(r"\s*(\w+) (?:none|(\d+)(?:-(\d+)|(\+))?)\s*")
# The end of a range such as "2+". No number that is read comes near it.
_NO_LIMIT = 10**18


class Slot(NamedTuple):
    name: str
    rule_set: str


class Agreeing(NamedTuple):
    forms: tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    """One way through a template."""

    parts: tuple[str | Slot | Agreeing, ...] = ()
    # The slots of the square brackets that it leaves out.
    unsaid: frozenset[str] = frozenset()

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.parts + other.parts, self.unsaid | other.unsaid)

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]

    def says(self, name: str) -> bool:
        return any(slot.name == name for slot in self.slots)

    def fits(self, values: Values) -> bool:
        has_all = all(values[slot.name] is not None for slot in self.slots)
        return has_all and all(values[name] is None for name in self.unsaid)


@cache
def parse(template: str) -> list[Phrase]:
    """Returns every way through a template, best first. Raises ValueError if its brackets do not pair up."""
    tokens = _TOKEN.findall(template)[::-1]
    phrases = _alternatives(tokens)
    if tokens:
        raise ValueError(f"{tokens[-1]!r} has no partner")
    return phrases


def expanded(template: str) -> str:
    """Spells out the alternatives of a template that has no slots.

    >>> expanded("colon (slash slash|double slash)")
    'colon slash slash|colon double slash'
    """
    return "|".join("".join(map(str, phrase.parts)).strip() for phrase in parse(template))


def _alternatives(tokens: list[str]) -> list[Phrase]:
    """Takes tokens off the end of the list, up to a closing bracket."""
    finished: list[Phrase] = []
    current = [Phrase()]
    while tokens and tokens[-1] not in (")", "]", "{", "}"):
        token = tokens.pop()
        if token == "|":
            finished += current
            current = [Phrase()]
        else:
            current = [head + tail for head, tail in product(current, _element(token, tokens))]
        if len(finished) + len(current) > MAX_READINGS:
            raise ValueError(f"it has more than {MAX_READINGS} alternatives")
    return finished + current


def _element(token: str, tokens: list[str]) -> list[Phrase]:
    if token in ("(", "["):
        inside = _alternatives(tokens)
        if not tokens or token + tokens.pop() not in ("()", "[]"):
            raise ValueError(f"{token!r} has no partner")
        if token == "(":
            return inside
        if not inside[0].slots:
            raise ValueError("square brackets need a slot. For optional words, write (words|)")
        return [*inside, Phrase(unsaid=frozenset([inside[0].slots[0].name]))]
    if token.startswith("{"):
        name, _, rule_set = token[1:-1].partition(":")
        return [Phrase((Slot(name, rule_set),))]
    if token.startswith("("):
        return [Phrase((Agreeing(tuple(token[1:-1].split("/"))),))]
    return [Phrase((token,))]


@cache
def parse_condition(condition: str) -> dict[str, range | None]:
    """Returns the values that a condition allows in each slot that it names. None asks for no value.

    >>> parse_condition("minute 1-29, hour 12"), parse_condition("day none"), parse_condition("any")
    ({'minute': range(1, 30), 'hour': range(12, 13)}, {'day': None}, {})
    """
    if condition == "any":
        return {}
    allowed: dict[str, range | None] = {}
    for test in condition.split(","):
        match = _TEST.fullmatch(test)
        if not match:
            raise ValueError('a condition is "any", or tests such as "minute 1-29, hour 12", "whole 2+" or "day none"')
        name, low, high, is_open = match.groups()
        allowed[name] = range(int(low), _NO_LIMIT if is_open else int(high or low) + 1) if low else None
    return allowed


def _is_allowed(value: int | str | None, allowed: range | None) -> bool:
    if allowed is None:
        return value is None
    # `in` would compare anything but an int with each number of the range.
    return isinstance(value, int) and allowed.start <= value < allowed.stop


@dataclass(frozen=True)
class Speaker:
    """Fills templates in a language."""

    spell: Callable[[Slot, int], Iterable[str]]
    # Which of a noun's forms goes with a number.
    plural: Callable[[str], int]

    @lazy
    def say(self, phrases: Iterable[Phrase], values: Values) -> Iterator[str]:
        """Yields the readings of those phrases that have the values they need.

        >>> speaker = Speaker(lambda slot, number: [str(number)], lambda number: int(number != "1"))
        >>> list(speaker.say(parse("{h} (hour/hours)[ (and |){m}]"), {"h": 2, "m": 5}))
        ['2 hours and 5', '2 hours 5']
        """
        for phrase in phrases:
            if phrase.fits(values):
                yield from joined(*self._choices(phrase, values))

    @lazy
    def say_by_condition(self, templates: Mapping[str, str], values: Values) -> Iterator[str]:
        """Yields the readings of every template whose condition holds, in the order of the file."""
        for condition, template in templates.items():
            tests = parse_condition(condition).items()
            if all(_is_allowed(values[name], allowed) for name, allowed in tests):
                yield from self.say(parse(template), values)

    def _choices(self, phrase: Phrase, values: Values) -> Iterator[Choices]:
        counted = 1
        for part in phrase.parts:
            if isinstance(part, str):
                yield [part]
            elif isinstance(part, Agreeing):
                yield [part.forms[min(self.plural(str(counted)), len(part.forms) - 1)]]
            elif isinstance(value := values[part.name], int):
                counted = value
                yield self.spell(part, value)
            else:
                yield [value or ""]
