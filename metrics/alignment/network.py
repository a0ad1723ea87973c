"""The cheapest path through two networks at once, with ties broken as sclite breaks them."""

import math
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from asrscore.metrics.alignment.edits import Kind, Tally
from asrscore.metrics.alignment.markup import Arc, Choices, Network, places_along
from asrscore.metrics.alignment.pieces import as_symbols, cuts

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


class Path(NamedTuple):
    moves: list[Move]
    choices: tuple[Choices, Choices]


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


def cheapest_path(reference: Network, prediction: Network, costs: Costs) -> Path:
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
    return Path(moves[::-1], (reference_choices, prediction_choices))


def _first_reading(network: Network) -> tuple[list[str], dict[int, int]]:
    """The units along the first branches, and the place after so many of them where a cut can go."""
    units: list[str] = []
    places = {}
    for place in places_along(network, {}):
        arc = network[place - 1]
        if arc.unit:
            units.append(arc.unit)
        if arc.outside:
            places[len(units)] = place
    return units, places


def _fill(reference: Network, prediction: Network, costs: Costs) -> "list[array[float]]":
    columns = [
        (j, j - arc.back[0], arc.back if len(arc.back) > 1 else (), _skipping(arc, costs.insertion, costs))
        for j, arc in enumerate(prediction, 1)
    ]
    nowhere = array(costs.precision, [math.inf]) * (len(prediction) + 1)
    table: list[array[float]] = []
    for i, arc in enumerate([Arc(), *reference]):
        if len(arc.back) > 1:
            table.append(array(costs.precision, map(min, *(table[i - back] for back in arc.back))))
            continue
        above = table[i - arc.back[0]] if i else nowhere
        deletion = _skipping(arc, costs.deletion, costs)
        row = nowhere[:]
        row[0] = above[0] + deletion if i else 0
        for (j, left, branches, insertion), other in zip(columns, prediction, strict=True):
            if branches:
                row[j] = min(row[j - back] for back in branches)
            else:
                row[j] = min(above[left] + _pairing(arc, other, costs), above[j] + deletion, row[left] + insertion)
        table.append(row)
    return table


def _moves_into(
    reference: Network, prediction: Network, i: int, j: int, costs: Costs
) -> Iterator[tuple[Move, int, int, float]]:
    """Each move with the cell that it comes from and its cost, in sclite's order of preference."""
    a = reference[i - 1] if i else Arc()
    b = prediction[j - 1] if j else Arc()
    if i and j:
        cost = _pairing(a, b, costs)
        yield Move("hit" if cost == costs.hit else "substitution", a, b), i - a.back[0], j - b.back[0], cost
    if j:
        yield (
            Move("hit" if b.optional else "insertion", Arc(), b),
            i,
            j - b.back[0],
            _skipping(b, costs.insertion, costs),
        )
    if i:
        yield Move("hit" if a.optional else "deletion", a, Arc()), i - a.back[0], j, _skipping(a, costs.deletion, costs)


def _skipping(arc: Arc, usual: float, costs: Costs) -> float:
    if not arc.unit:
        return 0 if arc.written else costs.null
    return costs.optional if arc.optional else usual


def _pairing(a: Arc, b: Arc, costs: Costs) -> float:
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
