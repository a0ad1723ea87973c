"""Builds and combines readings, which are the ways to say a written form. The best reading always comes first.

Most numbers match in their first reading, so the others are only worked out when asked for.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import chain, islice, product
from typing import ParamSpec

# Readings, or one str that lists them: "zero|oh". An empty alternative, as in "|and", makes the words optional.
Choices = str | Iterable[str]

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
    # The best phrase is built apart, because `product` reads every slot to its end.
    best = [first(slot) for slot in slots]
    if None in best:
        return
    yield " ".join(filter(None, best))
    distinct_choices = [dict.fromkeys(each(slot)) for slot in slots]
    for words in islice(product(*distinct_choices), 1, MAX_READINGS):
        yield " ".join(filter(None, words))
