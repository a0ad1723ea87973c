"""The cheapest path through two sequences, with the tie-breaking of a given program.

A cell holds what the best path to it saves over deleting and inserting everything. Deletions and
insertions then save nothing, and a row of the table is a running maximum, which NumPy does in one call.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.metrics.alignment.edits import KINDS, Edit, Kind, edits_along
from asrscore.metrics.alignment.kernel import KERNEL, SYMBOLS
from asrscore.metrics.alignment.pieces import as_symbols, between, cuts, numbered

# Tables up to this size, 36 MB, are filled whole.
_MAX_CELLS = 3000**2
_USUAL_CELLS = 400**2


class Rules(NamedTuple):
    gap: int  # The cost of a deletion or an insertion.
    substitution: int
    # Walking back from the end, the first of these moves that lies on a cheapest path is taken.
    preference: tuple[Kind, ...]


class CompoundMove(NamedTuple):
    """Words that match their concatenation: a move at no cost over `rows` reference units.

    It leads from each of the columns `starts` to the column at the same place in `ends`.
    """

    rows: int
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


def in_pieces(reference: Sequence[str], prediction: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """The pair whole if its table is small enough, and otherwise cut where the two sides match."""
    points = []
    if len(reference) * len(prediction) > _MAX_CELLS:
        points = list(cuts(*as_symbols(reference, prediction), usual=_USUAL_CELLS, largest=_MAX_CELLS))
    return between(points, reference, prediction)


def compiled_paths(
    references: Sequence[Any], predictions: Sequence[Any], units: int, rules: Rules, max_cells: int = _MAX_CELLS
) -> list[bytes | None]:
    """The kernel's cheapest path for each pair, or None for a pair with more than `max_cells`."""
    assert KERNEL
    preference = bytes(map(KINDS.index, rules.preference))
    return KERNEL.paths(references, predictions, units, max_cells, rules.gap, rules.substitution, preference)


def cheapest_path(
    reference: Sequence[str], prediction: Sequence[str], rules: Rules, compounds: Mapping[int, list[CompoundMove]]
) -> list[Edit]:
    """The edits of the cheapest path under these rules.

    `compounds` lists the further moves that end in each row. They are taken only where they are cheaper.
    """
    if KERNEL and not compounds:
        symbols = as_symbols(reference, prediction)
        (path,) = compiled_paths(symbols[:1], symbols[1:], SYMBOLS, rules, sys.maxsize)
        return edits_along(map(KINDS.__getitem__, path or b""), reference, prediction)
    table = _savings(reference, prediction, rules, compounds)
    edits: list[Edit] = []
    i, j = len(reference), len(prediction)
    while i or j:
        reference_unit = reference[i - 1] if i else ""
        prediction_unit = prediction[j - 1] if j else ""
        here = table[i, j]
        diagonal = here - table[i - 1, j - 1] - 2 * rules.gap if i and j else None
        possible = {
            "hit": diagonal == 0 and reference_unit == prediction_unit,
            "substitution": diagonal == -rules.substitution and reference_unit != prediction_unit,
            "deletion": i and table[i - 1, j] == here,
            "insertion": j and table[i, j - 1] == here,
        }
        kind = next(filter(possible.get, rules.preference), None)
        if kind:
            takes_reference, takes_prediction = kind != "insertion", kind != "deletion"
            edits.append(Edit(kind, reference_unit * takes_reference, prediction_unit * takes_prediction))
            i, j = i - takes_reference, j - takes_prediction
            continue
        from_i, from_j = next(
            (i - move.rows, int(start))
            for move in compounds[i]
            for start in move.starts[move.ends == j]
            if table[i - move.rows, start] + rules.gap * (move.rows + j - start) == here
        )
        # Every reference unit is a hit, and the first stands opposite all the words of the prediction.
        edits += [Edit("hit", unit, "") for unit in reversed(reference[from_i + 1 : i])]
        edits.append(Edit("hit", reference[from_i], " ".join(prediction[from_j:j])))
        i, j = from_i, from_j
    return edits[::-1]


def _savings(
    reference: Sequence[str], prediction: Sequence[str], rules: Rules, compounds: Mapping[int, list[CompoundMove]]
) -> NDArray[np.int32]:
    reference_numbers, prediction_numbers = (np.array(side, np.int32) for side in numbered(reference, prediction))
    table = np.zeros((len(reference_numbers) + 1, len(prediction_numbers) + 1), np.int32)
    # Each cell starts as the saving of the diagonal move into it.
    np.multiply(reference_numbers[:, None] == prediction_numbers, np.int32(rules.substitution), out=table[1:, 1:])
    table[1:, 1:] += 2 * rules.gap - rules.substitution
    for i, (above, row) in enumerate(pairwise(table), 1):
        row[1:] += above[:-1]
        np.maximum(row, above, out=row)
        for rows, starts, ends in compounds.get(i, ()):
            row[ends] = np.maximum(row[ends], table[i - rows, starts] + rules.gap * (rows + ends - starts))
        np.maximum.accumulate(row, out=row)
    return table
