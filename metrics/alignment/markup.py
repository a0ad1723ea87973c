"""sclite's markup, read into a network of the readings that a text allows.

`{ a / b c / @ }` is an alternation, in which `@` is no word; `(uh)` is an optional word; `fi-` and
`-ing` are fragments.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from asrscore.normalizers.errors import InputError

_WORD = re.compile(r"\S+")
_TOKEN = re.compile(r"[{}]|[^\s{}]+")
_ALTERNATIVE_TOKEN = re.compile(r"/|[^/]+")


class Arc(NamedTuple):
    """One unit, or a place without one: an `@`, a word that normalizes to nothing, or a meeting of branches."""

    unit: str = ""
    # How far back the arcs are that lead here. More than one means that branches meet.
    back: tuple[int, ...] = (1,)
    # On a word's first arc, the word as it was written.
    written: str = ""
    optional: bool = False
    # Of a fragment: whether the rest of the word is missing "before" it or "after" it.
    missing: str = ""
    # Whether a word ends here, outside all braces.
    outside: bool = False
    # Where `written` starts in the text.
    offset: int = 0


# Arcs in an order in which each comes after those that lead to it. Places count from 1: 0 is the start.
Network = list[Arc]
# For some of the places where branches meet, how far back the chosen branch ends. Elsewhere the first counts.
Choices = Mapping[int, int]


@dataclass
class _Alternation:
    start: int
    branch_ends: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Markup:
    """Which marks are read. The others are text."""

    alternations: bool
    optional_words: bool
    fragments: bool

    def occurs_in(self, text: str) -> bool:
        marks = "{}@" * self.alternations + "(" * self.optional_words + "-" * self.fragments
        return any(mark in text for mark in marks)

    def read(self, text: str, units_of: Callable[[str], Sequence[str]]) -> Network:
        network: Network = []
        around: list[_Alternation] = []
        last = 0

        def add(arcs: list[Arc]) -> int:
            arcs[0] = arcs[0]._replace(back=(len(network) + 1 - last,))
            arcs[-1] = arcs[-1]._replace(outside=not around)
            network.extend(arcs)
            return len(network)

        for offset, token in _tokens(text) if self.alternations else _words(text):
            if not self.alternations or token not in ("{", "}", "/", "@") or (token == "/" and not around):
                last = add(self._arcs(token, offset, units_of))
            elif token == "@":
                last = add([Arc()])
            elif token == "{":
                around.append(_Alternation(last))
            else:
                alternation = around[-1]
                alternation.branch_ends.append(add([Arc()]) if last == alternation.start else last)
                last = alternation.start
                if token == "}":
                    around.pop()
                    if len(alternation.branch_ends) > 1:
                        network.append(Arc(back=tuple(len(network) + 1 - end for end in alternation.branch_ends)))
                    network[-1] = network[-1]._replace(outside=not around)
                    last = len(network)
        return network

    def _arcs(self, word: str, offset: int, units_of: Callable[[str], Sequence[str]]) -> list[Arc]:
        optional = self.optional_words and len(word) > 2 and word[0] + word[-1] == "()"
        if optional:
            word, offset = word[1:-1], offset + 1
        units = units_of(word) or [""]
        arcs = [Arc(unit, optional=optional) for unit in units]
        arcs[0] = arcs[0]._replace(written=word, offset=offset)
        if self.fragments and all(unit.strip("-") for unit in units):
            if word.startswith("-") and not optional:  # sclite knows no optional fragment like (-ing).
                arcs[0] = arcs[0]._replace(missing="before")
            elif word.endswith("-"):
                arcs[-1] = arcs[-1]._replace(missing="after")
        return arcs


def places_along(network: Network, choices: Choices) -> list[int]:
    places = []
    place = len(network)
    while place:
        places.append(place)
        place -= choices.get(place, network[place - 1].back[0])
    return places[::-1]


def chosen_branches(network: Network, choices: Choices) -> Network:
    """The network without alternations that these choices leave."""
    arcs = (network[place - 1] for place in places_along(network, choices))
    return [arc if arc.back == (1,) else arc._replace(back=(1,)) for arc in arcs if len(arc.back) == 1]


def _words(text: str) -> Iterator[tuple[int, str]]:
    return ((match.start(), match[0]) for match in _WORD.finditer(text))


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    """Each token with its offset. Braces stand alone even without spaces, and so do slashes between them.

    >>> [token for _, token in _tokens("and/or {a/b c}")]
    ['and/or', '{', 'a', '/', 'b', 'c', '}']
    """
    depth = 0
    for match in _TOKEN.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth < 0:
            raise InputError("a } closes no alternation.")
        parts = _ALTERNATIVE_TOKEN.finditer(text, *match.span()) if depth else [match]
        yield from ((part.start(), part[0]) for part in parts)
    if depth:
        raise InputError("a { opens an alternation that is never closed.")
