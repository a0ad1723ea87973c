"""Builds and combines readings, which are the ways to say a written form. The best reading always comes first.

Most numbers match in their first reading, so the others are only worked out when asked for.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from itertools import chain, islice, product
from typing import Any, ParamSpec

import regex

# Readings, or one str that lists them: "zero|oh". An empty alternative, as in "|and", makes the words optional.
Choices = str | Iterable[str]
# A pattern and its replacement.
Change = tuple[str, str | Callable[[Any], str]]

MAX_READINGS = 2000

_P = ParamSpec("_P")


class Readings:
    """A lazy sequence that, unlike a generator, can be read more than once."""

    def __init__(self, produce: Callable[[], Iterable[str]]) -> None:
        self._produce = produce

    def __iter__(self) -> Iterator[str]:
        return iter(self._produce())


def lazy(generator: Callable[_P, Iterable[str]]) -> Callable[_P, Readings]:
    """Makes a generator function return Readings."""

    @wraps(generator)
    def readings(*args: _P.args, **kwargs: _P.kwargs) -> Readings:
        return Readings(lambda: generator(*args, **kwargs))

    return readings


def each(choices: Choices) -> Iterable[str]:
    """Returns the readings one by one, splitting a str at each "|".

    >>> each("zero|oh")
    ['zero', 'oh']
    """
    return choices.split("|") if isinstance(choices, str) else choices


def first(choices: Choices) -> str | None:
    """Returns the best reading, or None if there is none."""
    return next(iter(each(choices)), None)


@lazy
def either(*alternatives: Choices) -> Iterable[str]:
    """Returns the readings of all the alternatives, in order. An alternative of `()` adds nothing.

    >>> list(either("zero|oh", (), ["nought"]))
    ['zero', 'oh', 'nought']
    """
    return chain.from_iterable(map(each, alternatives))


@lazy
def say(*slots: Choices) -> Iterator[str]:
    """Yields every phrase that takes one choice from each slot, in order.

    A slot of `""` is skipped. A slot of `()` has no choices, so that there is no phrase at all.

    >>> list(say("one|a", "hundred", "|and", "five"))
    ['one hundred five', 'one hundred and five', 'a hundred five', 'a hundred and five']
    >>> list(say("five", "")), list(say("five", ()))
    (['five'], [])
    """
    return _phrases(_with_spaces, slots)


@lazy
def joined(*slots: Choices) -> Iterator[str]:
    """Like `say`, but puts no space between the slots.

    >>> list(joined("twenty", ["-", " "], "one"))
    ['twenty-one', 'twenty one']
    """
    return _phrases(_without_spaces, slots)


def _with_spaces(words: Iterable[str]) -> str:
    return " ".join(filter(None, words))


def _without_spaces(words: Iterable[str]) -> str:
    return " ".join("".join(words).split())


def _phrases(join: Callable[[Iterable[str]], str], slots: tuple[Choices, ...]) -> Iterator[str]:
    # The best phrase is built apart, because the others need every slot to be read to its end.
    best = [words for slot in slots for words in islice(each(slot), 1)]
    if len(best) == len(slots):
        yield join(best)
        yield from _other_phrases(join, tuple(tuple(dict.fromkeys(each(slot))) for slot in slots))


# A recognizer that loops writes one form hundreds of times, and a range of ranges has thousands of readings.
@lru_cache(maxsize=64)
def _other_phrases(join: Callable[[Iterable[str]], str], choices: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return tuple(map(join, islice(product(*choices), 1, MAX_READINGS)))


@lazy
def restyled(readings: Iterable[str], *changes: Change) -> Iterator[str]:
    """Yields the readings, and then their variants under every combination of the changes.

    >>> list(restyled(["einhundertzwei"], ("^ein", ""), ("zwei", "zwo")))
    ['einhundertzwei', 'hundertzwei', 'einhundertzwo', 'hundertzwo']
    """
    styles: dict[str, None] = {}
    # Each round is made when the one before it is done, and so builds on it.
    rounds = ([regex.sub(pattern, replacement, style) for style in styles] for pattern, replacement in changes)
    for style in chain(readings, chain.from_iterable(rounds)):
        if style not in styles:
            styles[style] = None
            yield style


def remembered(spell: Callable[[int], Iterable[str]]) -> Callable[[int], Readings]:
    """Caches a speller's distinct readings. The best one is still found without the others."""
    best = lru_cache(4096)(lambda number: tuple(islice(spell(number), 1)))
    every = lru_cache(512)(lambda number: tuple(islice(restyled(spell(number)), MAX_READINGS)))

    @lazy
    def readings(number: int) -> Iterator[str]:
        yield from best(number)
        yield from every(number)[1:]

    return readings
