"""sclite's markup: a text read into a network of the readings that it allows, and two such networks aligned.

`{ a / b c / @ }` is an alternation, in which `@` is no word; `(uh)` is an optional word; `fi-` and `-ing` are
fragments.
"""

import math
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.alignment.edits import Kind, Tally
from asrscore.metrics.alignment.pieces import as_symbols, cuts

# ---- Reading a text into a network ----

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
    # For a fragment, whether the rest of the word is missing "before" it or "after" it.
    missing: str = ""
    # Whether a word ends here, outside all braces.
    outside: bool = False
    # Where `written` starts in the text.
    offset: int = 0


# Arcs in an order in which each comes after those that lead to it. Places count from 1: 0 is the start.
Network = list[Arc]
# For some of the places where branches meet, how far back the chosen branch ends. Elsewhere the first counts.
Branches = Mapping[int, int]


@dataclass(frozen=True)
class Markup:
    """Which kinds of mark are read. The other kinds are plain text."""

    alternations: bool
    optional_words: bool
    fragments: bool

    def occurs_in(self, text: str) -> bool:
        marks = "{}@" * self.alternations + "(" * self.optional_words + "-" * self.fragments
        return any(mark in text for mark in marks)

    def read(self, text: str, units_of: Callable[[str], Sequence[str]]) -> Network:
        """The network of a text. `units_of` normalizes one word and splits it into units."""
        network: Network = []
        open_braces: list[_Alternation] = []
        last = 0

        def add(arcs: list[Arc]) -> int:
            arcs[0] = arcs[0]._replace(back=(len(network) + 1 - last,))
            arcs[-1] = arcs[-1]._replace(outside=not open_braces)
            network.extend(arcs)
            return len(network)

        for offset, token in _tokens(text) if self.alternations else _words(text):
            is_mark = token in ("{", "}", "@") or (token == "/" and open_braces)
            if not (self.alternations and is_mark):
                last = add(self._arcs(token, offset, units_of))
            elif token == "@":
                last = add([Arc()])
            elif token == "{":
                open_braces.append(_Alternation(last))
            else:
                alternation = open_braces[-1]
                alternation.branch_ends.append(add([Arc()]) if last == alternation.start else last)
                last = alternation.start
                if token == "}":
                    open_braces.pop()
                    if len(alternation.branch_ends) > 1:
                        network.append(Arc(back=tuple(len(network) + 1 - end for end in alternation.branch_ends)))
                    network[-1] = network[-1]._replace(outside=not open_braces)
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


@dataclass
class _Alternation:
    start: int
    branch_ends: list[int] = field(default_factory=list)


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


def places_along(network: Network, choices: Branches) -> list[int]:
    """The places that a path with these choices passes, from the start to the end."""
    places = []
    place = len(network)
    while place:
        places.append(place)
        place -= choices.get(place, network[place - 1].back[0])
    return places[::-1]


def chosen_branches(network: Network, choices: Branches) -> Network:
    """The network without alternations that these choices leave."""
    arcs = (network[place - 1] for place in places_along(network, choices))
    return [arc if arc.back == (1,) else arc._replace(back=(1,)) for arc in arcs if len(arc.back) == 1]


# ---- Aligning two networks ----

# Each cell takes a step in Python, so tables are kept small.
_WHOLE_CELLS = 500**2
_USUAL_CELLS = 24**2
_LARGEST_CELLS = 120**2


class Costs(NamedTuple):
    hit: float
    substitution: float
    deletion: float
    insertion: float
    optional: float  # Leaving out an optional word.
    null: float  # Passing an @.
    precision: str  # The array type that holds the sums.

    def of(self, tally: Tally) -> float:
        return sum(count * cost for count, cost in zip(tally, self[:4], strict=True))


# sclite adds in single precision, and the rounding of 0.001 decides some of its ties.
SCLITE = Costs(0, 4, 3, 3, optional=2, null=array("f", [0.001])[0], precision="f")
# Fewest errors, then most hits, then the longest reference.
FEWEST_ERRORS = Costs(-1e5 - 1, 1e10 - 1, 1e10 - 1, 1e10, optional=0, null=0, precision="d")


class Move(NamedTuple):
    """An edit between arcs. An optional word that was left out is a hit with nothing opposite."""

    kind: Kind
    reference: Arc
    prediction: Arc


class _Path(NamedTuple):
    moves: list[Move]
    choices: tuple[Branches, Branches]


def in_pieces(reference: Network, prediction: Network, *, approximate: bool = False) -> list[tuple[Network, Network]]:
    """Long networks, cut outside their alternations where their first branches match.

    With `approximate`, short ones are cut too, which is quicker.
    """
    if len(reference) * len(prediction) <= (_USUAL_CELLS if approximate else _WHOLE_CELLS):
        return [(reference, prediction)]
    reference_units, reference_places = _first_reading(reference)
    prediction_units, prediction_places = _first_reading(prediction)
    inner = cuts(
        *as_symbols(reference_units, prediction_units),
        usual=_USUAL_CELLS,
        largest=_LARGEST_CELLS,
        allowed=lambda i, j: i in reference_places and j in prediction_places,
    )
    points = [
        (0, 0),
        *((reference_places[i], prediction_places[j]) for i, j in inner),
        (len(reference), len(prediction)),
    ]
    return [(reference[i:next_i], prediction[j:next_j]) for (i, j), (next_i, next_j) in pairwise(points)]


def _first_reading(network: Network) -> tuple[list[str], dict[int, int]]:
    """The units along the first branches, and for each number of units after which a cut may go, its place."""
    units: list[str] = []
    places = {}
    for place in places_along(network, {}):
        arc = network[place - 1]
        if arc.unit:
            units.append(arc.unit)
        if arc.outside:
            places[len(units)] = place
    return units, places


def cheapest_path(reference: Network, prediction: Network, costs: Costs) -> _Path:
    """The cheapest path through two networks at once, with ties broken as sclite breaks them."""
    table = _fill(reference, prediction, costs)
    moves: list[Move] = []
    reference_choices: dict[int, int] = {}
    prediction_choices: dict[int, int] = {}
    i, j = len(reference), len(prediction)
    while i or j:
        here = table[i][j]
        if i and len(reference[i - 1].back) > 1:
            reference_choices[i] = next(back for back in reference[i - 1].back if table[i - back][j] == here)
            i -= reference_choices[i]
        elif j and len(prediction[j - 1].back) > 1:
            prediction_choices[j] = next(back for back in prediction[j - 1].back if table[i][j - back] == here)
            j -= prediction_choices[j]
        else:
            move, i, j = next(
                (move, from_i, from_j)
                for move, from_i, from_j, cost in _moves_into(reference, prediction, i, j, costs)
                if array(costs.precision, [table[from_i][from_j] + cost])[0] == here
            )
            if move.reference.unit or move.prediction.unit:
                moves.append(move)
    return _Path(moves[::-1], (reference_choices, prediction_choices))


def _fill(reference: Network, prediction: Network, costs: Costs) -> "list[array[float]]":
    """The least cost of reaching each pair of places, with a row for each place in the reference."""
    columns = [
        (j, j - arc.back[0], arc.back if len(arc.back) > 1 else (), _cost_of_skipping(arc, costs.insertion, costs))
        for j, arc in enumerate(prediction, 1)
    ]
    nowhere = array(costs.precision, [math.inf]) * (len(prediction) + 1)
    table: list[array[float]] = []
    for i, arc in enumerate([Arc(), *reference]):
        if len(arc.back) > 1:
            table.append(array(costs.precision, map(min, *(table[i - back] for back in arc.back))))
            continue
        above = table[i - arc.back[0]] if i else nowhere
        deletion = _cost_of_skipping(arc, costs.deletion, costs)
        row = nowhere[:]
        row[0] = above[0] + deletion if i else 0
        for (j, left, branches, insertion), other in zip(columns, prediction, strict=True):
            if branches:
                row[j] = min(row[j - back] for back in branches)
            else:
                paired = above[left] + _cost_of_pairing(arc, other, costs)
                row[j] = min(paired, above[j] + deletion, row[left] + insertion)
        table.append(row)
    return table


def _moves_into(
    reference: Network, prediction: Network, i: int, j: int, costs: Costs
) -> Iterator[tuple[Move, int, int, float]]:
    """Each move into a cell, with the cell that it comes from and its cost, in sclite's order of preference."""
    a = reference[i - 1] if i else Arc()
    b = prediction[j - 1] if j else Arc()
    if i and j:
        cost = _cost_of_pairing(a, b, costs)
        yield Move("hit" if cost == costs.hit else "substitution", a, b), i - a.back[0], j - b.back[0], cost
    if j:
        cost = _cost_of_skipping(b, costs.insertion, costs)
        yield Move("hit" if b.optional else "insertion", Arc(), b), i, j - b.back[0], cost
    if i:
        cost = _cost_of_skipping(a, costs.deletion, costs)
        yield Move("hit" if a.optional else "deletion", a, Arc()), i - a.back[0], j, cost


def _cost_of_skipping(arc: Arc, usual: float, costs: Costs) -> float:
    if not arc.unit:
        return 0 if arc.written else costs.null
    return costs.optional if arc.optional else usual


def _cost_of_pairing(a: Arc, b: Arc, costs: Costs) -> float:
    if not (a.unit and b.unit):
        return math.inf
    if a.unit == b.unit:
        return costs.hit
    fragment, other = (a, b) if a.missing else (b, a)
    if fragment.missing and _completes(fragment, other.unit):
        return costs.hit
    return costs.substitution


def _completes(fragment: Arc, word: str) -> bool:
    # A normalizer may have taken the hyphen already.
    if fragment.missing == "before":
        return word.endswith(fragment.unit.removeprefix("-"))
    return word.startswith(fragment.unit.removesuffix("-"))
